"""Every value's history: who set it, when, and from what."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime
from itertools import batched, groupby
from typing import Any, NamedTuple

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.utils import timezone

from analysis.spreadsheets import Sheet
from annotator.models import Change, Essay, Phrase, Project
from annotator.models.decisions import DecisionChange
from annotator.queries.final_codes import BOUNDARIES, TARGET
from annotator.queries.seats import display_name
from annotator.scheme import Scheme

ESSAYS_PER_QUERY = 25
DECISION = "decision"  # beside the purposes of codings
COMMAND_LINE = "command line"
FLAG, NOTE = "flag", "note"
COLUMNS = (
    *("np_id", "essay_id", "source", "at", "by", "record", "coder", "revision", "origin"),
    *("field", "before", "after", "accepted"),
)


class Step(NamedTuple):
    part: str  # a field's id, TARGET, BOUNDARIES, FLAG or NOTE
    before: str
    after: str
    accepted: bool  # from a suggestion or the parser, and not chosen


class Event(NamedTuple):
    """One revision of a coding or a decision."""

    at: datetime
    by: int | None
    record: str  # a coding's purpose, or DECISION
    coder: int | None
    revision: int
    origin: str
    steps: list[Step]


class Names(dict[int | None, str]):
    """People's names by their keys, each fetched once."""

    def __missing__(self, user: int | None) -> str:
        self[user] = COMMAND_LINE if user is None else display_name(User.objects.get(pk=user))
        return self[user]


def histories(scheme: Scheme, phrases: QuerySet[Phrase]) -> dict[int, list[Event]]:
    """Each phrase's events, the oldest first."""
    starts: dict[int, dict[str, Any]] = {
        pk: {"is_target": is_target, "reason": reason, "start": start, "end": end, "values": {}}
        for pk, is_target, reason, start, end in phrases.values_list(
            "pk", "is_target", "reason", "start", "end"
        )
    }
    events: dict[int, list[Event]] = defaultdict(list)
    shared = ("at", "by", "revision", "origin", "state")
    changes = Change.objects.filter(coding__phrase__in=phrases).order_by("coding", "revision")
    rows = changes.values_list("coding__phrase", "coding__purpose", "coding__coder", *shared)
    for (phrase, purpose, coder), revisions in groupby(rows, key=lambda row: row[:3]):
        before = _spelled(scheme, starts[phrase])
        events[phrase] += _events(scheme, before, purpose, coder, (row[3:] for row in revisions))
    decided = DecisionChange.objects.filter(decision__phrase__in=phrases).order_by("decision", "revision")
    for phrase, decisions in groupby(decided.values_list("decision", *shared), key=lambda row: row[0]):
        events[phrase] += _events(scheme, {}, DECISION, None, (row[1:] for row in decisions))
    return {phrase: sorted(listed, key=lambda event: event.at) for phrase, listed in events.items()}


def _events(
    scheme: Scheme, before: dict[str, str], record: str, coder: int | None, revisions: Iterable[Any]
) -> Iterator[Event]:
    was_accepted: set[str] = set()
    for at, by, revision, origin, state in revisions:
        after, accepted = _spelled(scheme, state), set(state.get("accepted", ()))
        steps = [
            Step(part, before.get(part, ""), after.get(part, ""), part in accepted)
            for part in after | before
            if before.get(part) != after.get(part) or (part in accepted) != (part in was_accepted)
        ]
        yield Event(at, by, record, coder, revision, origin, steps)
        before, was_accepted = after, accepted


def _spelled(scheme: Scheme, state: Mapping[str, Any]) -> dict[str, str]:
    """A level that the scheme no longer has is shown by its id."""
    parts = {}
    if state["is_target"] is not None:
        parts[TARGET] = "yes" if state["is_target"] else f"no ({state['reason']})".removesuffix(" ()")
    if state["start"] is not None:
        parts[BOUNDARIES] = f"{state['start']}:{state['end']}"
    values = state["values"]
    parts |= {f.id: f.level_names.get(values[f.id], values[f.id]) for f in scheme.fields if f.id in values}
    if state.get("flagged"):
        parts[FLAG] = "yes"
    if state.get("note"):
        parts[NOTE] = state["note"]
    return parts


def history_sheet(project: Project, essays: QuerySet[Essay]) -> Sheet:
    return Sheet("History", COLUMNS, _rows(project.scheme, essays), {"at": 26.0})


def _rows(scheme: Scheme, essays: QuerySet[Essay]) -> Iterator[tuple[Any, ...]]:
    names, fields = Names(), {field.id: field.name for field in scheme.fields}
    keys = list(essays.order_by("pk").values_list("pk", flat=True))
    for batch in batched(keys, ESSAYS_PER_QUERY):
        phrases = Phrase.objects.filter(essay__in=batch)
        events = histories(scheme, phrases)
        in_order = phrases.order_by("essay", "head_start", "pk")
        for phrase, *ids in in_order.values_list("pk", "np_id", "essay__given_id", "essay__source"):
            for event in events.get(phrase, ()):
                at = timezone.localtime(event.at).isoformat(timespec="seconds")
                coder = names[event.coder] if event.coder else ""
                head = (*ids, at, names[event.by], event.record, coder, event.revision, event.origin)
                for part, before, after, accepted in event.steps:
                    yield (*head, fields.get(part, part), before, after, "yes" if accepted else "no")
