"""An adjudicator's steps on one phrase."""

from collections.abc import Mapping
from typing import Any

from django.db import transaction

from analysis.errors import Refusal
from annotator.actions.decisions import Origin, amend, current_revisions, decided_meanwhile, store_decisions
from annotator.actions.locks import hold_scheme
from annotator.errors import Conflict
from annotator.models import Phrase, Purpose
from annotator.models.decisions import Decision
from annotator.queries.blindness import refuse_if_owed
from annotator.queries.disputes import DECIDED, PARSER
from annotator.queries.final_codes import FinalCode, final_codes
from annotator.queries.seats import Seat
from annotator.queries.second_looks import changed_since_decided
from annotator.scheme import Scheme
from annotator.scheme.rules import check_values, with_dependencies


def adjudicate(
    seat: Seat,
    phrase: Phrase,
    decided: Mapping[str, Any],
    *,
    revision: int,
    seen: Mapping[str, int],
    confirm: bool = False,
) -> None:
    """Amend a decision, as of the `revision` and the coders' revisions that were `seen`.

    `decided` may hold `is_target`, `reason`, `values`, `note` and `boundaries` (the key of a span).
    A phrase that needs another look keeps that mark until `confirm` is given.
    """
    refuse_if_owed(seat, phrase.essay_id)
    with transaction.atomic():
        project = seat.project
        hold_scheme(project)
        decision = _as_seen(phrase, revision)
        if dict(seen) != current_revisions([phrase.pk])[phrase.pk]:
            raise Conflict("A coder has just changed this phrase. Look at it again.", code="stale_answers")
        [(_, codes)] = final_codes(project, [phrase.essay_id], with_excluded=True, details=())
        code = next(code for code in codes if code.phrase.pk == phrase.pk)
        amendment = dict(decided)
        if "boundaries" in amendment:
            amendment["start"], amendment["end"] = _span(phrase, decision, amendment.pop("boundaries"))
        changed = amend(decision, amendment)
        _check(project.scheme, code, decision, amendment)
        needs_look = bool(changed_since_decided([code]))
        if changed or (needs_look and confirm):
            if confirm or not needs_look:
                decision.seen = dict(seen)
            store_decisions([decision], origin=Origin.ADJUDICATION, by=seat.user)


def undo(seat: Seat, phrase: Phrase, *, revision: int) -> None:
    """Take back the latest step that still stands. The history keeps both."""
    refuse_if_owed(seat, phrase.essay_id)
    with transaction.atomic():
        hold_scheme(seat.project)
        decision = _as_seen(phrase, revision)
        standing: list[tuple[dict[str, Any], dict[str, int]]] = [(Decision().state(), {})]
        for change in decision.changes.exclude(origin=Origin.SCHEME).order_by("revision"):
            if change.origin == Origin.UNDO:
                standing.pop()
            else:
                standing.append((change.state, change.seen))
        if len(standing) == 1:
            raise Refusal("There is no decision on this phrase to undo.", code="nothing_to_undo")
        state, decision.seen = standing[-2]
        for name, value in state.items():
            setattr(decision, name, value)
        decision.values = seat.project.scheme.current_values(decision.values)
        store_decisions([decision], origin=Origin.UNDO, by=seat.user)


def _as_seen(phrase: Phrase, revision: int) -> Decision:
    decision = Decision.objects.filter(phrase=phrase).first() or Decision(phrase=phrase)
    if decision.revision != revision:
        raise decided_meanwhile()
    return decision


def _span(phrase: Phrase, decision: Decision, key: str | None) -> tuple[int | None, int | None]:
    held = phrase.codings.filter(purpose=Purpose.STUDY, is_target=True).values_list("coder", "start", "end")
    spans: dict[str | None, tuple[int | None, int | None]] = {
        str(coder): (start, end) for coder, start, end in held
    }
    spans |= {None: (None, None), PARSER: (phrase.start, phrase.end), DECIDED: (decision.start, decision.end)}
    if key not in spans:
        raise Refusal(f"This phrase has no boundaries with the key “{key}”.", code="unknown_boundaries")
    return spans[key]


def _check(scheme: Scheme, code: FinalCode, decision: Decision, amendment: Mapping[str, Any]) -> None:
    chosen = {field: level for field, level in amendment.get("values", {}).items() if level}
    check_values(scheme, chosen)
    excluding = decision.is_target is False and amendment.keys() & {"is_target", "reason"}
    if excluding and decision.reason not in scheme.exclusion_reasons:
        reasons = ", ".join(scheme.exclusion_reasons)
        raise Refusal(f"An excluded phrase needs one of these reasons: {reasons}.", code="unknown_reason")
    ruled = with_dependencies(scheme, code.values | chosen)
    for rule in scheme.dependencies:
        if rule.field in chosen and ruled.get(rule.field) != chosen[rule.field]:
            field, cause = scheme.by_id[rule.field], scheme.by_id[rule.on_field]
            levels = " or ".join(cause.level_names[level] for level in rule.on_levels)
            raise Refusal(
                f"{field.label} is {field.level_names[rule.level]} exactly when {cause.label} is {levels}. "
                f"Change {cause.label} first.",
                code="set_by_rule",
            )
