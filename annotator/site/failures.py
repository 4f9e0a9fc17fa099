"""What a failed request is told: JSON under /api/, a page elsewhere."""

import sys

from django.core.exceptions import DisallowedHost, RequestDataTooBig
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.views import defaults

from annotator.faults import fault_behind


def _is_api(request: HttpRequest) -> bool:
    return request.path.startswith("/api/")


def failure(request: HttpRequest, status: int, code: str, message: str) -> HttpResponse:
    if _is_api(request):
        return JsonResponse({"code": code, "detail": message}, status=status)
    # Without the request, so without the account's menu: the database may be what failed.
    return HttpResponse(render_to_string("refusal.html", {"refusal": {"message": message}}), status=status)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, RequestDataTooBig):
        return failure(request, 413, "too_large", "The request is too large. Send less at a time.")
    if isinstance(exception, DisallowedHost):
        message = "npcoder does not answer to this name. Whoever runs it can add it to NPCODER_ALLOWED_HOSTS."
        return failure(request, 400, "unknown_host", message)
    return failure(request, 400, "bad_request", "The request is malformed, or has too many files or fields.")


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    if _is_api(request):
        return failure(request, 404, "not_found", "There is nothing at this address.")
    return defaults.page_not_found(request, exception)


def server_error(request: HttpRequest) -> HttpResponse:
    """Also meets the faults of middleware, such as a session that cannot be read or stored."""
    if fault := fault_behind(sys.exception()):
        return failure(request, *fault)
    if _is_api(request):
        return failure(
            request, 500, "server_error", "The fault is ours. Its details are in the server’s output."
        )
    return defaults.server_error(request)
