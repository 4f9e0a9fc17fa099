"""What a report may load and run. It is apart from `analysis.report`, so that serving one needs no pandas."""

import re

NOTHING_ALLOWED = "default-src 'none'; base-uri 'none'; form-action 'none'"
_OWN_POLICY = re.compile(r'<meta http-equiv="Content-Security-Policy" content="([\w \'+/=;:-]+)">', re.ASCII)


def content_security_policy(html: str) -> str:
    """The header under which to serve a stored report, whichever version of npcoder rendered it."""
    found = _OWN_POLICY.search(html)
    return f"{found[1] if found else NOTHING_ALLOWED}; frame-ancestors 'self'"
