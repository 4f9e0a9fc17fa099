from django import forms
from django.http import FileResponse, HttpRequest
from django.shortcuts import get_object_or_404
from django.urls import path

from analysis.spreadsheets import Sheet
from annotator.models import Role
from annotator.pages.access import project_page
from annotator.pages.rendering import download, table_download
from annotator.queries.phrase_table import PhraseTable
from annotator.queries.seats import Seat


class FreezeForm(forms.Form):
    with_suggestions = forms.BooleanField(
        label="Trial run: let suggestions stand in for missing codes",
        required=False,
        help_text="For a first look before coding is done. The dataset and its report will say so.",
    )


@project_page(Role.LEAD)
def dataset_file(request: HttpRequest, seat: Seat, number: int) -> FileResponse:
    dataset = get_object_or_404(seat.project.datasets, number=number)
    return download(dataset.read_csv(), f"{seat.project.slug}-dataset-{number}.csv")


@project_page(Role.LEAD)
def codes_export(request: HttpRequest, seat: Seat, extension: str) -> FileResponse:
    table = PhraseTable(seat.project)
    sheet = Sheet("Codes", table.columns, table.export_rows(everything="all" in request.GET))
    return table_download(sheet, f"{seat.project.slug}-codes", extension)


project_urls = [
    path("datasets/<int:number>.csv", dataset_file, name="dataset-file"),
    path("codes.<str:extension>", codes_export, name="codes-export"),
]
