from collections.abc import Callable
from functools import wraps
from typing import Any, cast

from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponseBase

from annotator.models import Role
from annotator.queries.seats import find_seat

View = Callable[..., HttpResponseBase]


def signed_in(request: HttpRequest) -> User:
    return cast(User, request.user)  # LoginRequiredMiddleware has turned everyone else away


def project_page(at_least: Role) -> Callable[[View], View]:
    """Give the view the person's seat in the project, in place of the URL's `slug`."""

    def decorate(view: View) -> View:
        @wraps(view)
        def checked(request: HttpRequest, slug: str, **parts: Any) -> HttpResponseBase:
            return view(request, find_seat(signed_in(request), slug, at_least=at_least), **parts)

        return checked

    return decorate
