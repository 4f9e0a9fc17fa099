"""Codings as they stood before their coder was shown anyone else's answer, or a decision."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from itertools import batched
from typing import Any

from django.db.models import Exists, F, OuterRef, QuerySet, Subquery

from annotator.models import Change, Coding, Purpose
from annotator.models.decisions import DecisionChange, Disclosure
from annotator.queries.final_codes import TARGET
from annotator.scheme import Scheme

State = Mapping[str, Any]
History = list[tuple[datetime, State]]
CODINGS_PER_QUERY = 500


def blind_states(scheme: Scheme, codings: QuerySet[Coding], essays: Iterable[int]) -> dict[int, State | None]:
    """By their keys, those of the codings whose answers are no longer the blind ones. None: it had none."""
    disclosures = Disclosure.objects.filter(essay__in=essays).order_by("at")
    shown: dict[tuple[int, int], list[datetime]] = defaultdict(list)
    for user, essay, at in disclosures.values_list("user", "essay", "at"):
        shown[user, essay].append(at)
    if not shown:
        return {}
    first = Disclosure.objects.filter(user=OuterRef("coder"), essay=OuterRef("phrase__essay")).order_by("at")
    later = Change.objects.filter(coding=OuterRef("pk"), stored_at__gt=OuterRef("first_shown"))
    late = list(
        codings.filter(coder__in={user for user, _ in shown})
        .annotate(first_shown=Subquery(first.values("at")[:1]))
        .filter(Exists(later.exclude(origin=Change.Origin.SCHEME)), updated_at__gt=F("first_shown"))
        .values_list("pk", "phrase", "phrase__essay", "coder")
    )
    states: dict[int, State | None] = {}
    for batch in batched(late, CODINGS_PER_QUERY):
        own, visible = _histories(scheme, {phrase for _, phrase, _, _ in batch})
        for coding, phrase, essay, coder in batch:
            others = [history for author, history in visible[phrase].items() if author != coder]
            state = _blind_state(own[coding], others, shown[coder, essay])
            if state is None or _answers(state) != _answers(own[coding][-1][1]):
                states[coding] = state
    return states


def _histories(
    scheme: Scheme, phrases: set[int]
) -> tuple[dict[int, History], dict[int, dict[int | None, History]]]:
    """Each coding's history; and by phrase and author (None: the decision), those that get shown."""
    own: dict[int, History] = defaultdict(list)
    visible: dict[int, dict[int | None, History]] = defaultdict(lambda: defaultdict(list))
    changes = Change.objects.filter(coding__phrase__in=phrases).order_by("revision")
    columns = ("coding", "coding__phrase", "coding__coder", "coding__purpose", "stored_at", "state")
    for coding, phrase, coder, purpose, at, state in changes.values_list(*columns):
        state["values"] = scheme.current_values(state["values"])
        own[coding].append((at, state))
        if purpose == Purpose.STUDY:
            visible[phrase][coder] = own[coding]
    decided = DecisionChange.objects.filter(decision__in=phrases).order_by("revision")
    for phrase, at, state in decided.values_list("decision", "at", "state"):
        visible[phrase][None].append((at, state | {"values": scheme.current_values(state["values"])}))
    return own, visible


def _blind_state(own: History, others: Sequence[History], shown: Sequence[datetime]) -> State | None:
    """Each field has its own moment, as a disclosure gives away only what others had answered by then."""
    answered: dict[str, datetime] = {}
    for at, state in (entry for history in others for entry in history):
        for part in (TARGET, *state["values"]):
            answered[part] = min(at, answered.get(part, at))

    def before_seeing(part: str) -> State | None:
        position = bisect_left(shown, answered[part]) if part in answered else len(shown)
        if position == len(shown):
            return own[-1][1]
        return next((state for at, state in reversed(own) if at <= shown[position]), None)

    whole = before_seeing(TARGET)
    if whole is None:
        return None
    values, accepted = {}, []
    for field in {field for _, state in own for field in state["values"]}:
        then = before_seeing(field)
        if then and field in then["values"]:
            values[field] = then["values"][field]
            accepted += [field] * (field in then["accepted"])
    return {**whole, "values": values, "accepted": accepted}


def _answers(state: State) -> tuple[Any, ...]:
    return state["is_target"], state["start"], state["end"], state["values"], set(state["accepted"])
