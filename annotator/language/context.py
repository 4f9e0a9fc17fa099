"""A phrase between the words around it, as a concordance shows it."""

import re

WIDTH = 60
_SPACE = re.compile(r"\s+")


def in_context(text: str, start: int, end: int) -> tuple[str, str, str]:
    """Left context, phrase and right context, each on one line, cut between words."""
    reach = 4 * WIDTH  # room for white space that collapses
    left = _SPACE.sub(" ", text[max(0, start - reach) : start]).strip()
    right = _SPACE.sub(" ", text[end : end + reach]).strip()
    if len(left) > WIDTH:
        left = left[-WIDTH - 1 :].split(" ", 1)[-1]
    if len(right) > WIDTH:
        right = right[: WIDTH + 1].rsplit(" ", 1)[0]
    return left, _SPACE.sub(" ", text[start:end]), right
