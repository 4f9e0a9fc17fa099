"""waitress stores a whole request before Django sees it, so its size is judged here, from the headers."""

from copy import copy
from types import SimpleNamespace
from typing import Any

from django.conf import settings
from django.contrib.auth import get_user
from django.contrib.sessions.backends.db import SessionStore
from django.core.exceptions import PermissionDenied
from django.db import DatabaseError, close_old_connections
from django.http import Http404, parse_cookie
from django.urls import resolve
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.utilities import RequestEntityTooLarge

from annotator.models import Role
from annotator.queries.seats import find_seat
from annotator.readers.limits import FILE_BYTES, MEGABYTE

REQUEST_BYTES = 3 * MEGABYTE  # just above what Django accepts of a form or of JSON
UPLOAD_BYTES = FILE_BYTES + 10 * MEGABYTE  # with room for the form around the files
TOO_LARGE = (
    f"The request is too large. A project’s lead, while signed in, can import {FILE_BYTES // MEGABYTE:,} MB "
    f"at a time. The limit for anything else is {REQUEST_BYTES // MEGABYTE} MB."
)


class _Parser(HTTPRequestParser):
    path: str

    def parse_header(self, header_plus: bytes) -> None:
        super().parse_header(header_plus)
        self.adj = copy(self.adj)
        is_upload = self.content_length >= REQUEST_BYTES and _is_leads_upload(self.path, self.headers)
        self.adj.max_request_body_size = UPLOAD_BYTES if is_upload else REQUEST_BYTES

    def received(self, data: bytes) -> int:
        consumed = super().received(data)
        if isinstance(self.error, RequestEntityTooLarge):
            self.error.body = TOO_LARGE
            self.expect_continue = False  # or waitress would ask for the body all the same
        return consumed


class LimitedChannel(HTTPChannel):
    parser_class = _Parser

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        # waitress would send a download in pieces of megabytes, which each thread's allocator then keeps.
        self.sendbuf_len = 64 * 1024


def _is_leads_upload(path: str, headers: Any) -> bool:
    close_old_connections()
    session = SessionStore(parse_cookie(headers.get("COOKIE", "")).get(settings.SESSION_COOKIE_NAME))
    request: Any = SimpleNamespace(session=session)
    try:
        page = resolve(path.encode("latin-1").decode(errors="replace"))
        if page.url_name != "import" or not (user := get_user(request)).is_authenticated:
            return False
        find_seat(user, page.kwargs["slug"], at_least=Role.LEAD)
    except Http404, PermissionDenied, DatabaseError:
        return False
    return True
