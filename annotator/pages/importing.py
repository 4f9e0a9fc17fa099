from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path

from annotator.actions.imports import start_import
from annotator.models import Role
from annotator.pages.access import project_page
from annotator.pages.rendering import project_response
from annotator.queries.seats import Seat


class UploadForm(forms.Form):
    file = forms.FileField(
        label="Table of essays or of codes", help_text="CSV, TSV, XLSX, ODS or JSON Lines."
    )
    source = forms.CharField(
        label="Corpus name",
        required=False,
        max_length=100,
        help_text="Files of one corpus share writers. If empty: the source column, else the file's name.",
    )


@project_page(Role.LEAD)
def upload(request: HttpRequest, seat: Seat) -> HttpResponse:
    form = UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()
    if form.is_valid():
        data = form.cleaned_data
        return redirect(start_import(seat.project, [data["file"]], source=data["source"], by=seat.user))
    return project_response(request, seat, "importing/upload.html", form=form)


project_urls = [
    path("import/", upload, name="import"),
]
