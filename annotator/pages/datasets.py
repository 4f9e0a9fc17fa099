from dataclasses import replace

from django import forms
from django.contrib import messages
from django.http import FileResponse, HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import path
from django.utils.http import content_disposition_header

from annotator.actions.datasets import freeze_dataset
from annotator.actions.disclosure import disclose, open_dataset
from annotator.models import Role
from annotator.pages.access import project_page
from annotator.pages.downloads import sheets_download, without_withheld
from annotator.pages.heavy import heavy
from annotator.pages.rendering import project_response, refusals_shown_on
from annotator.queries.blindness import describe_withheld, withheld_ids
from annotator.queries.history import history_sheet
from annotator.queries.phrase_table import PhraseTable
from annotator.queries.readiness import readiness
from annotator.queries.seats import Seat
from annotator.queries.snapshot import snapshot
from annotator.queries.workbooks import codebook, frozen_sheets, live_sheets

CHUNK_BYTES = 1 << 16


class FreezeForm(forms.Form):
    with_suggestions = forms.BooleanField(
        label="Trial run: let suggestions stand in for missing codes",
        required=False,
        help_text="For a first look before coding is done. The dataset and its report will say so.",
    )


@heavy
@project_page(Role.LEAD)
def datasets(request: HttpRequest, seat: Seat) -> HttpResponse:
    form = FreezeForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        with refusals_shown_on(form):
            dataset = freeze_dataset(seat.project, by=seat.user, **form.cleaned_data)
            messages.success(request, f"Dataset {dataset.number} is frozen. Noun phrases: {dataset.rows:,}.")
            return redirect("datasets", seat.project.slug)
    ready, withheld = readiness(seat.project), withheld_ids(seat)
    frozen = [
        (dataset, bool(withheld) and not withheld.isdisjoint(dataset.coded_essay_ids))
        for dataset in seat.project.datasets.select_related("created_by")
    ]
    return project_response(
        request,
        seat,
        "datasets/list.html",
        form=form,
        ready=ready,
        total=ready.total,
        by_l1=sorted(ready.by_l1.items()),
        lacking=ready.lacking.most_common(),
        caveats=list(ready.caveats()),
        withheld=describe_withheld(len(withheld)),
        frozen=frozen,
    )


@heavy
@project_page(Role.LEAD)
def dataset_file(request: HttpRequest, seat: Seat, number: int) -> StreamingHttpResponse:
    """The very bytes of which the checksum was taken."""
    dataset = get_object_or_404(seat.project.datasets, number=number)
    open_dataset(seat, dataset)
    file, name = dataset.open_csv(), f"{seat.project.slug}-dataset-{number}.csv"
    headers = {"Content-Type": "text/csv", "Content-Disposition": content_disposition_header(True, name)}
    return StreamingHttpResponse(iter(lambda: file.read(CHUNK_BYTES), b""), headers=headers)


@heavy
@project_page(Role.LEAD)
def dataset_workbook(request: HttpRequest, seat: Seat, number: int) -> FileResponse:
    dataset = get_object_or_404(seat.project.datasets, number=number)
    open_dataset(seat, dataset)
    return sheets_download(frozen_sheets(dataset), f"{seat.project.slug}-dataset-{number}", "xlsx")


@project_page(Role.LEAD)
def dataset_codebook(request: HttpRequest, seat: Seat, number: int, extension: str) -> FileResponse:
    dataset = get_object_or_404(seat.project.datasets, number=number)
    sheet = codebook(dataset.scheme, next(dataset.read_rows()))
    return sheets_download([sheet], f"{seat.project.slug}-dataset-{number}-codebook", extension)


@heavy
@project_page(Role.LEAD)
def codes_export(request: HttpRequest, seat: Seat, extension: str) -> FileResponse:
    with snapshot(seat.project) as project:
        withheld = withheld_ids(replace(seat, project=project))
        table = PhraseTable(project, project.essays.exclude(pk__in=withheld))
        sheets = live_sheets(
            table, everything="all" in request.GET, withheld=describe_withheld(len(withheld))
        )
        response = sheets_download(
            sheets, without_withheld(f"{project.slug}-codes", len(withheld)), extension
        )
    disclose(seat, table.coded_essay_ids)
    return response


@project_page(Role.LEAD)
def live_codebook(request: HttpRequest, seat: Seat, extension: str) -> FileResponse:
    sheet = codebook(seat.project.scheme, PhraseTable(seat.project).columns)
    return sheets_download([sheet], f"{seat.project.slug}-codebook", extension)


@heavy
@project_page(Role.LEAD)
def history_export(request: HttpRequest, seat: Seat, extension: str) -> FileResponse:
    with snapshot(seat.project) as project:
        withheld = withheld_ids(replace(seat, project=project))
        shown = project.essays.exclude(pk__in=withheld)
        stem = without_withheld(f"{project.slug}-history", len(withheld))
        response = sheets_download([history_sheet(project, shown)], stem, extension)
    disclose(seat, shown)
    return response


project_urls = [
    path("datasets/", datasets, name="datasets"),
    path("datasets/<int:number>.csv", dataset_file, name="dataset-file"),
    path("datasets/<int:number>.xlsx", dataset_workbook, name="dataset-workbook"),
    path("datasets/<int:number>/codebook.<str:extension>", dataset_codebook, name="dataset-codebook"),
    path("codes.<str:extension>", codes_export, name="codes-export"),
    path("codebook.<str:extension>", live_codebook, name="codebook"),
    path("history.<str:extension>", history_export, name="history-export"),
]
