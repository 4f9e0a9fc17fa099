import re
from collections.abc import Callable
from typing import Any

from django.db.models import BigIntegerField
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin

from analysis.errors import Refusal
from annotator.errors import Conflict
from annotator.faults import BAD_CHARACTER, fault_behind
from annotator.site.failures import failure

Handler = Callable[[HttpRequest], HttpResponse]

_ESCAPED_NULL = re.compile(rb"(?<!\\)(?:\\\\)*\\u0000")


def keep_out_of_caches(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        # Essays must not stay in the cache of a shared lab computer.
        response.headers.setdefault("Cache-Control", "no-store")
        return response

    return middleware


def refuse_null_characters(get_response: Handler) -> Handler:
    """PostgreSQL cannot store one, so it must not get into SQLite either, from where a project may move."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if "\0" in request.path or "%00" in request.META.get("QUERY_STRING", ""):
            return failure(request, *BAD_CHARACTER)
        if request.content_type == "application/json" and _ESCAPED_NULL.search(request.body):
            return failure(request, *BAD_CHARACTER)
        return get_response(request)

    return middleware


class RefusalMiddleware(MiddlewareMixin):
    """Shows the sentence of a refusal that a page did not place beside a form, or of a fault."""

    def process_view(self, request: HttpRequest, view: Handler, args: Any, parts: dict[str, Any]) -> None:
        if any(isinstance(part, int) and part > BigIntegerField.MAX_BIGINT for part in parts.values()):
            raise Http404

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        if isinstance(exception, Refusal):
            status = 409 if isinstance(exception, Conflict) else 400
            return render(request, "refusal.html", {"refusal": exception}, status=status)
        fault = fault_behind(exception)
        return failure(request, *fault) if fault else None


def repeat_after_race(get_response: Handler) -> Handler:
    """PostgreSQL lets two saves run at once, and one then fails on what the other has just stored.

    A PUT is safe to repeat. The second time it sees that row, and gets the answer that SQLite would give.
    """

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if response.status_code == 409 and (request.method, request.content_type) == (
            "PUT",
            "application/json",
        ):
            return get_response(request)  # refuse_null_characters has kept the body
        return response

    return middleware
