from collections import Counter
from collections.abc import Sequence
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path

from analysis.spreadsheets import Sheet
from annotator.actions.assignments import apply_plan
from annotator.models import Purpose, Role
from annotator.pages.access import project_page
from annotator.pages.assignment_forms import FORMS, ByHandForm, PlanForm
from annotator.pages.downloads import sheets_download
from annotator.pages.rendering import project_response, refusals_shown_on
from annotator.queries.ledger import Entry, ledger
from annotator.queries.plans import Plan
from annotator.queries.progress import Person, people
from annotator.queries.seats import Seat


def _state(entries: Sequence[Entry]) -> dict[str, Any]:
    sample = [entry for entry in entries if entry.in_sample]
    return {
        "is_open": not any(entry.assigned for entry in entries),
        "essays": sum(entry.is_assignable or entry.in_sample for entry in entries),
        "waiting": sum(entry.is_waiting for entry in entries),
        "sample": len(sample),
        "sample_targets": sum(entry.targets for entry in sample),
        "single": sum(len(entry.assigned | entry.finishers) < 2 for entry in sample),
    }


@project_page(Role.LEAD)
def assignments(request: HttpRequest, seat: Seat) -> HttpResponse:
    entries = ledger(seat.project)
    everyone, state = people(seat, entries), _state(entries)
    is_solo = sum(not person.standing for person in everyone) == 1
    offered = {
        "sample": not is_solo or len(everyone) > 1,
        "deal": not (is_solo and state["is_open"]),
        "reassign": not state["is_open"] and any(person.study.left for person in everyone),
        "recode": any(entry.finishers for entry in entries),
        "end-recoding": any(entry.recoding for entry in entries),
        "clear": not state["is_open"],
    }
    return project_response(
        request,
        seat,
        "team/assignments.html",
        state=state,
        is_solo=is_solo,
        people=everyone,
        draws=seat.project.draws.order_by("pk"),
        forms={kind: FORMS[kind](people=everyone) for kind, wanted in offered.items() if wanted},
    )


@project_page(Role.LEAD)
def change(request: HttpRequest, seat: Seat, kind: str) -> HttpResponse:
    """Previews a change. It is made only when sent back with the fingerprint of that very preview."""
    if kind not in FORMS:
        raise Http404
    plan = Plan(seat)
    before, sample_before = people(seat, plan.entries), plan.sample
    form: PlanForm = FORMS[kind](request.POST if request.method == "POST" else None, people=before)
    preview = None
    if form.is_valid():
        with refusals_shown_on(form):
            form.work_out(plan)
            if request.POST.get("fingerprint") == plan.fingerprint:
                apply_plan(plan)
                messages.success(request, "The assignments are changed.")
                return redirect("team-assignments", seat.project.slug)
            preview = _preview(seat, plan) | {"is_outdated": "fingerprint" in request.POST}
            preview["changes_nothing"] = not (plan.added or plan.removed) and plan.sample == sample_before
    return project_response(request, seat, "team/plan.html", form=form, preview=preview)


def _preview(seat: Seat, plan: Plan) -> dict[str, Any]:
    gained, lost = (Counter(share.coder for share in shares) for shares in (plan.added, plan.removed))
    whole = Counter(entry.stratum for entry in plan.entries if entry.is_assignable or entry.in_sample)
    drawn = Counter(entry.stratum for entry in plan.drawn)
    everyone = people(seat, plan.entries)
    return {
        "fingerprint": plan.fingerprint,
        "people": [(person, gained[person.pk], lost[person.pk]) for person in everyone],
        "not_blind": [(_names(everyone)[coder], count) for coder, count in _already_seen(plan).items()],
        "strata": [(*stratum, whole[stratum], drawn[stratum]) for stratum in sorted(drawn)],
        "keeps_begun": plan.was_open and any(entry.assigned & entry.done.keys() for entry in plan.entries),
        "drawn": len(plan.drawn),
        "state": _state(plan.entries),
    }


def _already_seen(plan: Plan) -> Counter[int]:
    """By person, the essays that they would be given to code after being shown codes for them."""
    entries = {entry.pk: entry for entry in plan.entries}
    return Counter(
        coder
        for essay, coder, purpose in plan.added
        if coder in entries[essay].has_seen_answers
        and (purpose == Purpose.RECODE or entries[essay].left_for(coder))
    )


def _holders(entry: Entry, names: dict[int, str]) -> list[tuple[str, int, bool]]:
    """Name, targets finished and whether it is assigned, for each person who has or has begun the essay."""
    coders = sorted(entry.assigned | entry.done.keys())
    return [(names[coder], entry.done.get(coder, 0), coder in entry.assigned) for coder in coders]


def _names(everyone: Sequence[Person]) -> dict[int, str]:
    return {person.pk: person.name for person in everyone}


@project_page(Role.LEAD)
def by_essay(request: HttpRequest, seat: Seat) -> HttpResponse:
    entries = ledger(seat.project)
    everyone = people(seat, entries)
    show, words = request.GET.get("show", ""), request.GET.get("q", "").strip().casefold()
    matching = [
        entry
        for entry in entries
        if words in f"{entry.given_id} {entry.l1}".casefold()
        and {"": True, "sample": entry.in_sample, "waiting": entry.is_waiting}.get(
            show, show in map(str, entry.assigned)
        )
    ]
    page = Paginator(matching, 100).get_page(request.GET.get("page"))
    return project_response(
        request,
        seat,
        "team/by_essay.html",
        page=page,
        rows=[(entry, _holders(entry, _names(everyone))) for entry in page],
        people=everyone,
        form=ByHandForm(people=everyone),
    )


@project_page(Role.LEAD)
def export(request: HttpRequest, seat: Seat, extension: str) -> FileResponse:
    entries = ledger(seat.project)
    names = _names(people(seat, entries))
    columns = [
        "source",
        "essay_id",
        "l1",
        "proficiency",
        "targets",
        "reliability_sample",
        "coder",
        "assigned",
        "coded",
    ]
    rows = (
        (e.source, e.given_id, e.l1, e.level, e.targets, _yes(e.in_sample), name, _yes(assigned), coded)
        for e in entries
        for name, coded, assigned in _holders(e, names) or [("", 0, False)]
    )
    return sheets_download(
        [Sheet("Assignments", columns, rows)], f"{seat.project.slug}-assignments", extension
    )


def _yes(flag: bool) -> str:
    return "yes" if flag else "no"


project_urls = [
    path("team/assignments/", assignments, name="team-assignments"),
    path("team/assignments/essays/", by_essay, name="team-assignments-essays"),
    path("team/assignments/change/<slug:kind>/", change, name="team-assignments-change"),
    path("team/assignments.<str:extension>", export, name="team-assignments-export"),
]
