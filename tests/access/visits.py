"""Sends a request, takes back whatever it changed, and checks what every response owes."""

import copy
import csv
import io
import json
import re
from contextlib import contextmanager
from dataclasses import dataclass
from urllib.parse import urlencode
from zipfile import ZipFile

import lxml.html
from django.db import connection, transaction
from django.test import Client

SITE_POLICY = (
    "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)
METHODS = ("GET", "HEAD", "OPTIONS", "POST", "PUT", "PATCH", "DELETE")


@contextmanager
def undone():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


@dataclass
class Visit:
    request: str
    status: int
    headers: dict
    content: bytes
    wrote: bool

    def __str__(self):
        return f"{self.request[:300]} gave {self.status}"

    @property
    def is_page(self):
        return self.headers.get("Content-Type", "").startswith("text/html") and bool(self.content)

    @property
    def is_turned_away(self):
        """Django's admin sends people to its front page for what it will not show them."""
        target = self.headers.get("Location", "").partition("?")[0]
        return self.status in (401, 403, 404) or target in ("/sign-in/", "/admin/login/", "/admin/")

    def files(self):
        """Name and text of the body, or of each file that is packed in it."""
        name = self.headers.get("Content-Disposition", "").rstrip('"')
        return _unpacked("page.html" if self.is_page else name, self.content)

    @property
    def text(self):
        return "\n".join([*self.headers.values(), *(text for _, text in self.files())])


def _unpacked(name, content):
    if not content.startswith(b"PK\3\4"):
        return [(name, content.decode(errors="replace"))]
    archive = ZipFile(io.BytesIO(content))
    return [file for inner in archive.namelist() for file in _unpacked(inner, archive.read(inner))]


class Visitor:
    """One client for all, as each would load the middleware anew."""

    def __init__(self, world):
        self.world, self.client = world, Client(raise_request_exception=False)

    def __call__(self, who, method, url, body=None, **options):
        self.client.cookies = copy.deepcopy(self.world.people[who].cookies)
        statements = []

        def note(execute, sql, *details):
            if "django_session" not in sql:
                statements.append(sql.split(None, 1)[0])
            return execute(sql, *details)

        if url.startswith("/api/"):
            sent, kind = json.dumps(body), "application/json"
        else:
            sent, kind = urlencode(body or {}, doseq=True), "application/x-www-form-urlencoded"
        options = {"data": "" if method in METHODS[:3] else sent, "content_type": kind} | options
        with undone(), connection.execute_wrapper(note):
            response = self.client.generic(method, url, **options)
            content = response.getvalue()
        request = f"{who}: {method} {url} {options['data']!r}"
        wrote = bool({"INSERT", "UPDATE", "DELETE"} & set(statements))
        return Visit(request, response.status_code, dict(response.headers), content, wrote)


def faults_in(visit):
    if visit.status >= 500:
        yield "a server error"
    if not _is_strict(visit.headers.get("Content-Security-Policy", "")):
        yield "no strict Content-Security-Policy"
    if visit.headers.get("X-Content-Type-Options") != "nosniff":
        yield "a type that browsers may guess"
    if any("<planted" in value.lower() for value in visit.headers.values()):
        yield "markup in a header"
    for name, text in visit.files():
        if name.endswith((".html", ".xml", ".svg")) and _has_live_markup(text):
            yield f"markup in {name}"
        if ("worksheets/" in name and "<f>" in text) or (name.endswith(".csv") and _has_formula(text)):
            yield f"a formula in {name}"


def _is_strict(policy):
    """A report stands alone, so it has a policy of its own, which names its script by a hash."""
    is_loose = re.search(r"unsafe-|\*|https?:", policy)
    return policy == SITE_POLICY or (policy.startswith("default-src 'none'") and not is_loose)


def _has_live_markup(text):
    if "planted" not in (text := text.lower()):
        return False
    return "<planted" in text or bool(lxml.html.fromstring(text.encode()).xpath("//*[@planted]"))


def _has_formula(text):
    return any(cell.startswith("=") for row in csv.reader(io.StringIO(text)) for cell in row)
