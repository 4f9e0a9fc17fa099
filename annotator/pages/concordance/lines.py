from contextlib import closing
from typing import Any

import numpy as np
from django.core.paginator import Paginator
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.urls import path, reverse
from django.utils.html import format_html, format_html_join

from analysis.spreadsheets import Sheet
from annotator.actions.bulk_changes import last_change
from annotator.actions.disclosure import disclose
from annotator.models import Role
from annotator.pages.access import project_page
from annotator.pages.concordance.controls import Controls
from annotator.pages.concordance.opening import Address, open_selection
from annotator.pages.downloads import sheets_download
from annotator.pages.rendering import project_response
from annotator.queries.concordance.nouns import MixedNouns
from annotator.queries.concordance.preview import settable_levels
from annotator.queries.concordance.query import SCOPES, parameter_for
from annotator.queries.concordance.rows import Reader, export_table
from annotator.queries.concordance.selection import Selection
from annotator.queries.seats import Seat
from annotator.queries.workload import essays_to_code

LINES_PER_PAGE = 50


def note_disclosure(selection: Selection, rows: np.ndarray) -> None:
    if selection.view.shows_others:
        disclose(selection.view.seat, set(selection.index.essay_keys(rows)))


@project_page(Role.CODER)
def concordance(request: HttpRequest, seat: Seat) -> HttpResponse:
    selection = open_selection(seat, request.GET)
    view, query, address = selection.view, selection.query, Address(selection.view, request.GET)
    page = Paginator(range(len(selection.ordered)), LINES_PER_PAGE).get_page(request.GET.get("page"))
    places = selection.ordered[list(page)]
    rows = list(Reader(selection).rows(places))
    note_disclosure(selection, places)
    controls = Controls(selection, address, rows)
    essays = {row.essay for row in rows if row.has_text}
    if view.shows_others:
        essays = set(essays_to_code(seat).filter(key__in=essays).values_list("key", flat=True))
    coding_pages = {essay: reverse("coding", args=[seat.project.slug, essay]) for essay in essays}
    is_short = query.words and query.scope == "phrase" and not page.has_other_pages()
    nearby = len(selection.searched("near")) if is_short else 0
    return _response(
        request,
        seat,
        "concordance/lines.html",
        controls,
        page=page,
        # Put together here, because a template is slow over so many small pieces.
        lines=[
            (
                row,
                format_html("{}<b>{}</b>{}", *row.around_head),
                coding_pages.get(row.essay),
                view.shows_others and reverse("phrase-history", args=[seat.project.slug, row.phrase]),
                format_html_join("", '<td class="{1}">{0}</td>', controls.cells(row)),
                view.statuses[row.status],
            )
            for row in rows
        ],
        more_nearby=max(0, nearby - len(selection.matching)),
        near_link=address.changed({"in": "near"}),
        settable=[] if view.name == "run" else settable_levels(selection),
        last_change=last_change(view),
    )


@project_page(Role.CODER)
def mixed_nouns(request: HttpRequest, seat: Seat) -> HttpResponse:
    selection = open_selection(seat, request.GET)
    address, fields = Address(selection.view, request.GET), selection.view.fields
    usual = next((field for field in fields if field.fill == "judged"), fields[0])
    field = next((field for field in fields if field.id == request.GET.get("field")), usual)
    nouns: Any = MixedNouns(selection, field)
    page = Paginator(nouns, LINES_PER_PAGE).get_page(request.GET.get("page"))

    def lines_of(noun: str, level: str | None) -> str:
        name = parameter_for(field)
        return address.changed({"field": None, "noun": noun, name: level, "sort": name})

    return _response(
        request,
        seat,
        "concordance/nouns.html",
        Controls(selection, address),
        page=page,
        field=field,
        field_links=[(other, address.changed({"field": other.id})) for other in fields],
        nouns=[
            (noun, lines_of(noun.noun, None), [(lv, n, lines_of(noun.noun, lv.id)) for lv, n in noun.levels])
            for noun in page
        ],
    )


def _response(
    request: HttpRequest, seat: Seat, template: str, controls: Controls, **own: Any
) -> HttpResponse:
    with closing(controls.selection) as selection:
        return project_response(
            request,
            seat,
            template,
            view=selection.view,
            query=selection.query,
            address=controls.address,
            controls=controls,
            scopes=SCOPES,
            total=len(selection.matching),
            withheld=len(selection.withheld),
            is_empty=not len(selection.index.lines),
            **own,
        )


@project_page(Role.CODER)
def export(request: HttpRequest, seat: Seat, extension: str) -> FileResponse:
    if extension not in ("csv", "xlsx"):
        raise Http404
    selection = open_selection(seat, request.GET)
    note_disclosure(selection, selection.matching)
    sheet = Sheet("Concordance", *export_table(selection))
    return sheets_download([sheet], f"{seat.project.slug}-concordance", extension)


project_urls = [
    path("concordance/", concordance, name="concordance"),
    path("concordance/nouns/", mixed_nouns, name="concordance-nouns"),
    path("concordance/lines.<str:extension>", export, name="concordance-export"),
]
