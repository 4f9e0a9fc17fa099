from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin

from analysis.errors import Refusal
from annotator.errors import Conflict

Handler = Callable[[HttpRequest], HttpResponse]

CONTENT_SECURITY_POLICY = (
    "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)


def private_page_headers(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response.headers.setdefault("Content-Security-Policy", CONTENT_SECURITY_POLICY)
        # Essays must not stay in the cache of a shared lab computer.
        response.headers.setdefault("Cache-Control", "no-store")
        return response

    return middleware


class RefusalMiddleware(MiddlewareMixin):
    """Shows the sentence of a refusal that a page did not place beside a form."""

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        if not isinstance(exception, Refusal):
            return None
        status = 409 if isinstance(exception, Conflict) else 400
        return render(request, "refusal.html", {"refusal": exception}, status=status)
