import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.forms import BaseForm
from django.forms.renderers import TemplatesSetting
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import render

from analysis.errors import Refusal
from analysis.report_policy import content_security_policy
from annotator.pages.navigation import tabs_for
from annotator.queries.seats import Seat


class FormRenderer(TemplatesSetting):
    form_template_name = "parts/form.html"


def project_response(request: HttpRequest, seat: Seat, template: str, **context: Any) -> HttpResponse:
    frame = {"seat": seat, "project": seat.project, "tabs": tabs_for(seat, template)}
    return render(request, template, frame | context)


@contextmanager
def refusals_shown_on(form: BaseForm) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        form.add_error(None, refusal.message)


def report_response(html: str) -> HttpResponse:
    return HttpResponse(html, headers={"Content-Security-Policy": content_security_policy(html)})


def download(content: bytes, name: str) -> FileResponse:
    return FileResponse(io.BytesIO(content), as_attachment=True, filename=name)
