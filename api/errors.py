from typing import Any

from rest_framework import serializers, status
from rest_framework.exceptions import ValidationError
from rest_framework.response import Response
from rest_framework.views import exception_handler

from analysis.errors import Refusal
from annotator.errors import Conflict


class ErrorSerializer(serializers.Serializer):
    code = serializers.CharField(help_text="Stable; for programs.")
    detail = serializers.CharField(help_text="A sentence; for people.")


def describe_error(error: Exception, context: dict[str, Any]) -> Response | None:
    """Every error has a stable `code` and a sentence in `detail`."""
    if isinstance(error, Refusal):
        number = status.HTTP_409_CONFLICT if isinstance(error, Conflict) else status.HTTP_400_BAD_REQUEST
        return Response({"code": error.code, "detail": error.message}, status=number)
    response = exception_handler(error, context)
    if response is None:
        return None
    if isinstance(error, ValidationError):
        response.data = {"code": "invalid", "detail": " ".join(_sentences(error.detail))}
    else:
        detail = response.data["detail"]
        response.data = {"code": getattr(detail, "code", "error"), "detail": detail}
    return response


def _sentences(detail: Any, place: str = "") -> list[str]:
    if isinstance(detail, dict):
        return [line for key, inner in detail.items() for line in _sentences(inner, f"{place}{key}: ")]
    if isinstance(detail, list):
        return [line for inner in detail for line in _sentences(inner, place)]
    return [f"{place}{detail}"]
