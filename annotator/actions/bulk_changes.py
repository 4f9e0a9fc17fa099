"""Gives one level to many phrases: as the person's own codes or, among the final codes, as decisions."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, TypedDict

from django.db import transaction

from analysis.errors import Refusal
from annotator.actions.codings import blank_coding, revise, store_revisions
from annotator.actions.decisions import record_decisions
from annotator.actions.locks import hold_same_scheme
from annotator.models import Change, Coding, Phrase
from annotator.models.concordance import BulkChange
from annotator.models.decisions import Decision, DecisionChange
from annotator.queries.concordance.own import OwnCodes
from annotator.queries.concordance.preview import Preview, Step, with_setting
from annotator.queries.concordance.view import View
from annotator.scheme import Scheme
from annotator.scheme.rules import with_dependencies


class Entry(TypedDict):
    key: int  # of the coding or decision
    revision: int  # that the change made
    before: dict[str, str | None]  # the fields that it touched
    after: dict[str, str | None]
    accepted: list[str]  # those of them that had been accepted suggestions


def last_change(view: View) -> BulkChange | None:
    """The one that the person may undo."""
    own = view.project.bulk_changes.filter(by=view.seat.user, view=view.name).defer("entries")
    last = own.order_by("-pk").first()
    return last if last and not last.undone else None


@transaction.atomic
def apply_change(view: View, planned: Preview, seen: Mapping[int, int]) -> int:
    """Change the phrases whose codes are still as `seen` in the preview, and say how many."""
    hold_same_scheme(view.project, "Nothing was changed. Preview your change again.")
    steps = [step for step in planned.steps if seen.get(step.phrase) == step.fingerprint]
    setting = {planned.scheme_field.id: planned.level.id}
    entries = _recode(view, steps, setting) if isinstance(view, OwnCodes) else _decide(view, steps, setting)
    if entries:
        count = f"{len(entries):,} noun phrase{'s' * (len(entries) != 1)}"
        summary = f"{planned.scheme_field.label} set to {planned.level.name} in {count}"
        view.project.bulk_changes.create(by=view.seat.user, view=view.name, summary=summary, entries=entries)
    return len(entries)


@transaction.atomic
def undo_change(view: View, change_id: int) -> tuple[int, int]:
    """Returns how many phrases were put back, and how many were left because of later work."""
    hold_same_scheme(view.project, "Nothing was undone. Try again.")
    change = last_change(view)
    claimed = BulkChange.objects.filter(pk=change_id, undone=False)
    if change is None or change.pk != change_id or not claimed.update(undone=True):
        raise Refusal("That change has been undone, or is no longer your latest.", code="not_undoable")
    entries = {entry["key"]: entry for entry in change.entries}
    restored = _restore_codings(view, entries) if isinstance(view, OwnCodes) else _undecide(view, entries)
    return restored, len(entries) - restored


def _entry(key: int, revision: int, before: Mapping[str, Any], after: Mapping[str, str]) -> Entry:
    old = before.get("values", {})
    touched = [field for field in {*old, *after} if old.get(field) != after.get(field)]
    return Entry(
        key=key,
        revision=revision,
        before={field: old.get(field) for field in touched},
        after={field: after.get(field) for field in touched},
        accepted=[field for field in before.get("accepted", ()) if field in touched],
    )


def _recode(view: OwnCodes, steps: Sequence[Step], setting: dict[str, str]) -> list[Entry]:
    user, scheme, keys = view.seat.user, view.scheme, [step.phrase for step in steps]
    phrases = Phrase.objects.in_bulk(keys)
    stored = {(c.phrase_id, c.coder_id, c.purpose): c for c in Coding.objects.filter(phrase__in=keys)}
    revised = []
    for step in steps:
        purpose = view.purposes[step.essay]
        coding = stored.get((step.phrase, user.pk, purpose)) or blank_coding(phrases[step.phrase], user)
        coding.purpose = purpose
        if not coding.is_target or any(coding.values.get(f.id) != step.values.get(f.id) for f in view.fields):
            continue  # saved in another tab a moment ago
        before, values = coding.state(), with_setting(scheme, coding.values, setting)
        accepted = [field for field in coding.accepted if values.get(field) == coding.values[field]]
        if revise(coding, scheme, {"values": values, "accepted": accepted}):
            revised.append((coding, before))
    store_revisions([coding for coding, _ in revised], origin=Change.Origin.BULK, by=user)
    return [_entry(coding.pk, coding.revision, before, coding.values) for coding, before in revised]


def _decide(view: View, steps: Sequence[Step], setting: dict[str, str]) -> list[Entry]:
    decisions = Decision.objects.filter(phrase__in=[step.phrase for step in steps])
    before = {decision.pk: decision.state() for decision in decisions.all()}
    decided = {step.phrase: {"values": dict(setting)} for step in steps}
    record_decisions(view.project, decided, origin=DecisionChange.Origin.BULK, by=view.seat.user)
    return [_entry(d.pk, d.revision, before.get(d.pk, {}), d.values) for d in decisions.all()]


def _untouched(entries: Mapping[int, Entry], history: Any) -> dict[int, bool]:
    """The entries whose fields nobody has changed since, each with whether anything else was."""
    later = defaultdict(list)
    for key, revision, state in history:
        if revision > entries[key]["revision"]:
            later[key].append(state["values"])
    return {
        key: bool(later[key])
        for key, entry in entries.items()
        if all(values.get(field) == level for values in later[key] for field, level in entry["after"].items())
    }


def _former_levels(scheme: Scheme, entry: Entry) -> dict[str, str | None]:
    return {field: level and scheme.current_level(field, level) for field, level in entry["before"].items()}


def _restore_codings(view: OwnCodes, entries: Mapping[int, Entry]) -> int:
    # The codings are read first, so that a save after that fails their revision check.
    codings = list(Coding.objects.filter(pk__in=entries).select_related("phrase"))
    history = Change.objects.filter(coding__in=entries).values_list("coding", "revision", "state")
    untouched, restored = _untouched(entries, history), []
    for coding in codings:
        if coding.pk not in untouched or view.purposes.get(coding.phrase.essay_id) != coding.purpose:
            continue
        entry = entries[coding.pk]
        merged = coding.values | _former_levels(view.scheme, entry)
        values = {field: level for field, level in merged.items() if level}
        # Whoever finished the phrase afterwards has confirmed the value, and a blank would reopen it.
        reopens = coding.done and values.keys() < coding.values.keys()
        if untouched[coding.pk] and (reopens or with_dependencies(view.scheme, values) != values):
            continue
        if revise(
            coding, view.scheme, {"values": values, "accepted": [*coding.accepted, *entry["accepted"]]}
        ):
            restored.append(coding)
    store_revisions(restored, origin=Change.Origin.BULK, by=view.seat.user)
    return len(restored)


def _undecide(view: View, entries: Mapping[int, Entry]) -> int:
    decisions = Decision.objects.filter(pk__in=entries)
    present = list(decisions.select_for_update().values_list("pk", flat=True))
    history = DecisionChange.objects.filter(decision__in=present).values_list("decision", "revision", "state")
    untouched = _untouched(entries, history)
    decided = {
        key: {"values": _former_levels(view.scheme, entries[key])} for key in present if key in untouched
    }
    return record_decisions(view.project, decided, origin=DecisionChange.Origin.UNDO, by=view.seat.user)
