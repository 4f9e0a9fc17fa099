import re
from collections import Counter

import numpy as np
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path, reverse
from django.views.decorators.http import require_POST

from annotator.actions.bulk_changes import apply_change, undo_change
from annotator.actions.concordance_index import current_index
from annotator.models import Phrase, Role
from annotator.pages.access import project_page
from annotator.pages.concordance.lines import note_disclosure
from annotator.pages.concordance.opening import Address, open_selection, open_view
from annotator.pages.rendering import project_response
from annotator.queries.concordance.index import DISPUTED
from annotator.queries.concordance.preview import MOST_PHRASES, Preview, preview
from annotator.queries.concordance.query import Query, checked_keys
from annotator.queries.concordance.rows import Reader, level_name
from annotator.queries.concordance.selection import Selection
from annotator.queries.seats import Seat
from annotator.scheme import Field

LINES_PREVIEWED = 100


def _back(request: HttpRequest, seat: Seat) -> HttpResponse:
    return redirect(f"{reverse('concordance', args=[seat.project.slug])}?{request.GET.urlencode()}")


def _planned(request: HttpRequest, selection: Selection) -> Preview:
    field, _, level = request.POST.get("setting", "").partition("=")
    return preview(selection, field, level)


def _former(field: Field, code: int) -> str:
    name = "coders differ" if code == DISPUTED else level_name(field, code) or "no value"
    return name + " (from the parser)" * (DISPUTED < code < 0)


@require_POST
@project_page(Role.CODER)
def preview_change(request: HttpRequest, seat: Seat) -> HttpResponse:
    if "all" in request.POST:
        selection = open_selection(seat, request.GET)
    elif ticked := checked_keys("line", request.POST.getlist("line")):
        view = open_view(seat, request.GET)
        selection = Selection(view, current_index(view), Query(phrases=ticked))
    else:
        messages.warning(request, "Tick the noun phrases to change first.")
        return _back(request, seat)
    planned, scheme = _planned(request, selection), selection.view.scheme
    field, steps = planned.scheme_field, planned.steps
    note_disclosure(selection, selection.matching)
    shown = Reader(selection).rows(np.array([step.row for step in steps[:LINES_PREVIEWED]], int))
    keys = dict(Phrase.objects.filter(pk__in=[step.phrase for step in steps]).values_list("pk", "key"))
    column = selection.view.fields.index(field)
    return project_response(
        request,
        seat,
        "concordance/preview.html",
        view=selection.view,
        address=Address(selection.view, request.GET),
        here=request.GET.urlencode(),
        planned=planned,
        formerly=Counter(_former(field, step.code) for step in steps).most_common(),
        side_effects=[
            (scheme.by_id[other].label, scheme.by_id[other].level_names.get(level or ""), count)
            for (other, level), count in planned.side_effects.items()
        ],
        lines=[(row, _former(field, row.codes[column])) for row in shown],
        seen=" ".join(f"{keys[step.phrase]}:{step.fingerprint}" for step in steps if step.phrase in keys),
    )


@require_POST
@project_page(Role.CODER)
def change(request: HttpRequest, seat: Seat) -> HttpResponse:
    seen = dict(re.findall(r"\b([0-9A-Z]+):([0-9]{1,10})\b", request.POST.get("seen", ""))[:MOST_PHRASES])
    phrases = Phrase.objects.filter(key__in=seen).values_list("pk", "key")
    fingerprints = {pk: int(seen[key]) for pk, key in phrases}
    view = open_view(seat, request.GET)
    selection = Selection(view, current_index(view), Query(phrases=[*seen] or [""]))
    if left := len(seen) - apply_change(view, _planned(request, selection), fingerprints):
        messages.warning(
            request, f"{left:,} of {len(seen):,} had changed since the preview, and stay as they are."
        )
    return _back(request, seat)


@require_POST
@project_page(Role.CODER)
def undo(request: HttpRequest, seat: Seat, change_id: int) -> HttpResponse:
    restored, left = undo_change(open_view(seat, request.GET), change_id)
    later = f" {left:,} had been worked on since, and stay{'s' * (left == 1)} as changed." * bool(left)
    messages.success(request, f"Undone in {restored:,} noun phrase{'s' * (restored != 1)}.{later}")
    return _back(request, seat)


project_urls = [
    path("concordance/preview/", preview_change, name="concordance-preview"),
    path("concordance/change/", change, name="concordance-change"),
    path("concordance/changes/<int:change_id>/undo/", undo, name="concordance-undo"),
]
