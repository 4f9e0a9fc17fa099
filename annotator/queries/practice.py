"""Answer keys, and how a new coder's practice compares with them. A key is the essay's final codes."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Any

from annotator.models import Change, Coding, Phrase, Project, Purpose
from annotator.queries.final_codes import TARGET, FinalCode, final_codes
from annotator.queries.hiding import shown_values
from annotator.queries.ledger import Entry
from annotator.queries.seats import Seat
from annotator.scheme import Scheme
from annotator.scheme.rules import missing_fields

State = dict[str, Any]  # see Coding.state


def feedback(seat: Seat, phrase: Phrase, coding: Coding) -> dict[str, Any] | None:
    """The key's answer, once the coder has given their own."""
    if coding.purpose != Purpose.PRACTICE or not coding.done:
        return None
    code = _key(seat.project, [phrase.essay_id]).get(phrase.pk)
    return {"is_target": code is not None, "values": shown_values(seat, code.values) if code else {}}


def _key(project: Project, essays: Collection[int]) -> dict[int, FinalCode]:
    return {code.phrase.pk: code for _, codes in final_codes(project, essays) for code in codes}


def key_obstacles(project: Project, entries: Sequence[Entry]) -> dict[int, str]:
    """For each essay, why it cannot be an answer key; empty if it can."""
    by_pk = {entry.pk: entry for entry in entries}
    obstacles = {}
    for essay, codes in final_codes(project, list(by_pk)):
        entry = by_pk[essay.pk]
        open_codes = sum(bool(c.unsettled or missing_fields(project.scheme, c.values)) for c in codes)
        if not (entry.is_codable and codes):
            obstacles[essay.pk] = "it has nothing to code"
        elif open_codes:
            obstacles[essay.pk] = (
                f"{open_codes:,} of its NPs {'is' if open_codes == 1 else 'are'} not settled"
            )
        else:
            is_finished = entry.assigned <= entry.finishers
            obstacles[essay.pk] = "" if is_finished else "someone has still to finish it"
    return obstacles


@dataclass
class Tally:
    """One field's answers against the key."""

    pairs: Counter[tuple[str, str]] = field(default_factory=Counter)  # (given, key): NPs

    @property
    def compared(self) -> int:
        return self.pairs.total()

    @property
    def right(self) -> int:
        return sum(count for (given, key), count in self.pairs.items() if given == key)

    @property
    def percent(self) -> float | None:
        return 100 * self.right / self.compared if self.compared else None


def practice_tallies(project: Project, coders: Collection[int]) -> dict[int, dict[str, Tally]]:
    """For each of `coders` who has practised, a tally per field id and one for TARGET."""
    scheme = project.scheme
    answers = _first_answers(project, coders)
    key = _key(project, {essay for _, essay, _ in answers})
    implied = {(rule.field, rule.level) for rule in scheme.dependencies}
    tallies: dict[int, dict[str, Tally]] = defaultdict(lambda: defaultdict(Tally))
    for (coder, _, phrase), answer in answers.items():
        code = key.get(phrase)
        if code is None or TARGET not in code.unsettled:
            tallies[coder][TARGET].pairs["yes" if answer["is_target"] else "no", "yes" if code else "no"] += 1
        if code and answer["is_target"]:
            for field_id, given in scheme.current_values(answer["values"]).items():
                right = code.values.get(field_id)
                # A level that follows from another field was nobody's choice.
                if right and implied.isdisjoint({(field_id, given), (field_id, right)}):
                    tallies[coder][field_id].pairs[given, right] += 1
    return tallies


def _first_answers(project: Project, coders: Collection[int]) -> dict[tuple[int, int, int], State]:
    """The answer that brought up the key is the one that counts, whatever the coder changed afterwards."""
    changes = Change.objects.filter(
        coding__phrase__essay__in=project.essays.filter(assignments__purpose=Purpose.PRACTICE),
        coding__purpose=Purpose.PRACTICE,
        coding__coder__in=coders,
        origin=Change.Origin.CODING,
    )
    schemes = project.scheme_changes.order_by("at").values_list("at", "earlier_scheme")
    ended = [(at, Scheme.from_data(data)) for at, data in schemes]
    firsts: dict[tuple[int, int, int], State] = {}
    rows = changes.order_by("revision").values_list(
        "coding__coder", "coding__phrase__essay", "coding__phrase", "stored_at", "state"
    )
    for coder, essay, phrase, stored_at, state in rows:
        if _is_complete(next((then for at, then in ended if stored_at < at), project.scheme), state):
            first = firsts.setdefault((coder, essay, phrase), state)
            first["values"] = (
                state["values"] | first["values"]
            )  # a field added since has its own first answer
    return firsts


def _is_complete(scheme: Scheme, state: State) -> bool:
    return not (state["is_target"] and missing_fields(scheme, state["values"]))
