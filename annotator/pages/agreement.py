"""The agreement pages. They import the statistics inside each view, as most requests do without pandas."""

import io
from collections.abc import Sequence
from typing import Any

from django.core.paginator import Paginator
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import path
from django.views.decorators.clickjacking import xframe_options_sameorigin

from analysis.errors import Refusal
from annotator.actions.disclosure import disclose
from annotator.models import Phrase, Role
from annotator.pages.access import project_page
from annotator.pages.downloads import sheets_download, without_withheld
from annotator.pages.heavy import heavy
from annotator.pages.rendering import download, project_response, report_response
from annotator.queries.agreement.recoding import recoders
from annotator.queries.blindness import describe_withheld, withheld_ids
from annotator.queries.final_codes import final_codes
from annotator.queries.seats import Seat, display_name
lazy from analysis.report import render
lazy from annotator.queries.agreement import files, wording
lazy from annotator.queries.agreement.codes import Codes
lazy from annotator.queries.agreement.confusions import FieldDetail
lazy from annotator.queries.agreement.drift import drift_report
lazy from annotator.queries.agreement.tables import Tables, by_pair
lazy from annotator.queries.agreement.wording import coefficient, percent

CASES_PER_PAGE = 50


def _codes(request: HttpRequest, seat: Seat) -> Codes:
    """Between coders; or with `?recoder=`, between that person's two passes."""
    recoder = None
    if key := request.GET.get("recoder"):
        recoder = get_object_or_404(
            recoders(seat.project), pk=int(key) if key.isdecimal() and len(key) < 19 else 0
        )
    return Codes(seat.project, recoder=recoder, without=withheld_ids(seat))


def _respond(
    request: HttpRequest, seat: Seat, view: str, codes: Codes | None, **context: Any
) -> HttpResponse:
    people = {str(user.pk): display_name(user) for user in recoders(seat.project)}
    recoder = request.GET.get("recoder", "")
    return project_response(
        request,
        seat,
        f"agreement/{view}.html",
        view=view,
        recoders=people,
        recoder=recoder,
        scope=f"?recoder={recoder}" if recoder in people else "",
        withheld=describe_withheld(codes.withheld) if codes else "",
        revised_later=codes.revised_later if codes else 0,
        **context,
    )


def _figures(rows: Sequence[Any], names: Sequence[str]) -> list[dict[str, Any]]:
    return [
        {"of": row, "percent": percent(row.percent), "figures": [coefficient(row, name) for name in names]}
        for row in rows
    ]


@heavy
@project_page(Role.LEAD)
def agreement(request: HttpRequest, seat: Seat) -> HttpResponse:
    tables = Tables(codes := _codes(request, seat))
    if tables.is_empty:
        return _respond(request, seat, "fields", codes)
    groups = []
    for basis, part in tables.fields.groupby("basis", sort=False):
        rows = list(part.itertuples())
        shown = [
            row | {"label": wording.label_of(row["of"], codes)} for row in _figures(rows, [*wording.FIGURES])
        ]
        about = {
            "title": wording.title_of(str(basis), codes),
            "explanation": wording.explanation_of(str(basis)),
        }
        groups.append({"basis": basis, "rows": shown, "notes": wording.notes_on(rows, codes), **about})
    return _respond(
        request,
        seat,
        "fields",
        codes,
        groups=groups,
        headings=wording.FIGURES.values(),
        candidates=list(tables.candidates.itertuples(index=False)),
        methods=wording.methods(tables),
    )


@heavy
@project_page(Role.LEAD)
def pairs(request: HttpRequest, seat: Seat) -> HttpResponse:
    codes, groups = _codes(request, seat), []
    for basis, part in Tables(codes).on_each_basis(by_pair).groupby("basis", sort=False):
        figures = _figures(list(part.itertuples()), ["cohen_kappa"])
        cells = {(cell["of"].field, cell["of"].coder_a, cell["of"].coder_b): cell for cell in figures}
        coders = sorted({key[1:] for key in cells})
        rows = [
            (codes.columns[field].label, [cells.get((field, *pair)) for pair in coders])
            for field in part.field.unique()
        ]
        about = {
            "title": wording.title_of(str(basis), codes),
            "explanation": wording.explanation_of(str(basis)),
        }
        groups.append({"basis": basis, "pairs": coders, "rows": rows, **about})
    return _respond(request, seat, "pairs", codes, groups=groups)


@project_page(Role.LEAD)
def over_time(request: HttpRequest, seat: Seat) -> HttpResponse:
    return _respond(request, seat, "time", None)


@heavy
@xframe_options_sameorigin
@project_page(Role.LEAD)
def over_time_report(request: HttpRequest, seat: Seat) -> HttpResponse:
    return report_response(render(drift_report(Tables(_codes(request, seat)))))


def _detail(request: HttpRequest, codes: Codes) -> FieldDetail:
    detail = FieldDetail.find(codes, request.GET.get("field", ""), request.GET.get("basis", "people"))
    if detail is None:
        raise Http404
    return detail


@heavy
@project_page(Role.LEAD)
def field(request: HttpRequest, seat: Seat) -> HttpResponse:
    detail = _detail(request, codes := _codes(request, seat))
    compared = detail.by_pair()
    coders = {side: request.GET.get(side, "") for side in ("coder_a", "coder_b")}
    if len(compared) == 1:
        coders = {side: getattr(compared[0], side) for side in coders}
    [overall] = _figures([detail.overall()], ["alpha"])
    return _respond(
        request,
        seat,
        "field",
        codes,
        detail=detail,
        title=wording.title_of(detail.basis, codes),
        explanation=wording.explanation_of(detail.basis),
        overall=overall,
        pairs=_figures(compared, ["cohen_kappa"]),
        levels=_figures(detail.by_level(), ["alpha"]),
        matrix=list(detail.matrix(**coders).items()),
        **coders,
    )


@heavy
@project_page(Role.LEAD)
def cases(request: HttpRequest, seat: Seat) -> HttpResponse:
    """The phrases behind a cell of a confusion matrix."""
    detail = _detail(request, codes := _codes(request, seat))
    cell = {name: request.GET.get(name, "") for name in ("coder_a", "coder_b", "level_a", "level_b")}
    paired = detail.paired(**cell).astype({"np_id": int}).sort_values("np_id", kind="stable")
    page = Paginator(list(paired.itertuples()), CASES_PER_PAGE).get_page(request.GET.get("page"))
    rows: list[Any] = list(page)
    phrases = Phrase.objects.select_related("essay").in_bulk([row.np_id for row in rows])
    essays = {phrase.essay_id for phrase in phrases.values()}
    settled = final_codes(seat.project, essays, with_excluded=True, details=())
    finals = {code.phrase.pk: code for _, listed in settled for code in listed}
    disclose(seat, essays)
    shown = [(row, phrases[row.np_id], detail.final_of(finals[row.np_id])) for row in rows]
    return _respond(request, seat, "cases", codes, detail=detail, page=page, cases=shown, **cell)


@heavy
@project_page(Role.LEAD)
def agreement_export(request: HttpRequest, seat: Seat, extension: str) -> FileResponse:
    if extension not in ("csv", "xlsx", "docx"):
        raise Http404
    tables = Tables(codes := _codes(request, seat))
    if tables.is_empty:
        nothing = "No noun phrase has been coded twice yet."
        raise Refusal(describe_withheld(codes.withheld) or nothing, code="no_overlap")
    stem = without_withheld(
        f"{seat.project.slug}-{'intra-rater-' * bool(codes.recoder)}agreement", codes.withheld
    )
    if extension == "docx":
        files.write_word(content := io.BytesIO(), tables)
        return download(content.getvalue(), f"{stem}.docx")
    sheets = files.all_sheets(tables) if extension == "xlsx" else [files.main_sheet(tables)]
    return sheets_download(sheets, stem, extension)


project_urls = [
    path("agreement/", agreement, name="agreement"),
    path("agreement/pairs/", pairs, name="agreement-pairs"),
    path("agreement/time/", over_time, name="agreement-time"),
    path("agreement/time/report/", over_time_report, name="agreement-time-report"),
    path("agreement/field/", field, name="agreement-field"),
    path("agreement/cases/", cases, name="agreement-cases"),
    path("agreement.<str:extension>", agreement_export, name="agreement-export"),
]
