import pkgutil
from importlib import import_module
from typing import Any

from django.contrib import admin
from django.contrib.auth.decorators import login_not_required
from django.db import connection
from django.http import Http404, HttpRequest, HttpResponse
from django.urls import include, path
from django.views.generic import RedirectView
from drf_spectacular.views import SpectacularAPIView

from annotator.site import failures

handler400, handler404, handler500 = failures.bad_request, failures.not_found, failures.server_error


def urls_of(package: str) -> list[Any]:
    """Each view module lists its own addresses: `site_urls`, and `project_urls` within a project."""
    found = pkgutil.walk_packages(import_module(package).__path__, f"{package}.")
    modules = [import_module(module.name) for module in found]
    within_project = [url for module in modules for url in getattr(module, "project_urls", [])]
    elsewhere = [url for module in modules for url in getattr(module, "site_urls", [])]
    return [*elsewhere, path("projects/<str:slug>/", include(within_project))]


@login_not_required
def healthz(request: HttpRequest) -> HttpResponse:
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1")
    return HttpResponse("ok\n", content_type="text/plain")


def nowhere(request: HttpRequest, rest: str) -> HttpResponse:
    raise Http404


urlpatterns = [
    path("healthz", healthz),
    # One sign-in form, so that there is one place to guard.
    path("admin/login/", login_not_required(RedirectView.as_view(pattern_name="sign-in", query_string=True))),
    # The admin's own form would allow any number of guesses at the old password.
    path("admin/password_change/", RedirectView.as_view(pattern_name="account")),
    # The admin's "View on site" would give staff the address of any project.
    path("admin/r/<path:rest>", nowhere),
    path("admin/", admin.site.urls),
    path("api/schema/", SpectacularAPIView.as_view(), name="api-schema"),
    path("api/", include(urls_of("api"))),
    path("", include(urls_of("annotator.pages"))),
]
