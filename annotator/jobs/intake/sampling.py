"""Parses the chosen essays: all of them, or a seeded sample with about as many noun phrases for each L1."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import tee
from typing import NamedTuple

from annotator.actions.staging import Arrival, prepare
from annotator.jobs.intake import Intake
from annotator.jobs.intake.parses import recall, remember
from annotator.language.extraction import extract
from annotator.readers.records import EssayRecord

PHRASES_WORTH_PROCESSES = 15_000  # processes read far ahead, which a small sample would waste

Row = tuple[int, str, str, int]  # the start of a Chosen


class Chosen(NamedTuple):
    number: int
    state: str
    l1: str
    targets: int
    arrival: Arrival | None  # None if it is already stored


def chosen_essays(intake: Intake, condition: str = "1") -> Iterator[Chosen]:
    rows = intake.spool.execute(f"SELECT n, state, l1, targets FROM essays WHERE {condition} ORDER BY n")
    return _parsed(intake, rows, processes=None)


def sampled_essays(intake: Intake, goal: int) -> Iterator[Chosen]:
    """Essays that the project has take their place in the draw, so the same seed adds nothing twice.

    Afterwards the spool holds only those that were drawn.
    """
    drawn = []
    totals: Counter[str] = Counter()
    unfilled = {l1 for (l1,) in intake.spool.execute("SELECT DISTINCT l1 FROM essays")}
    order = "SELECT n, state, l1, targets FROM essays ORDER BY draw(?, id || digest), n"
    wanted = (row for row in intake.spool.execute(order, (intake.choices.seed,)) if row[2] in unfilled)
    processes = None if goal * len(unfilled) >= PHRASES_WORTH_PROCESSES else 1
    for chosen in _parsed(intake, wanted, processes):
        if chosen.l1 not in unfilled:
            continue
        before, after = totals[chosen.l1], totals[chosen.l1] + chosen.targets
        if not before or after - goal <= goal - before:
            totals[chosen.l1] = after
            drawn.append((chosen.targets, chosen.number))
            yield chosen
        if after >= goal:
            unfilled.remove(chosen.l1)
    intake.spool.execute("UPDATE essays SET targets = NULL")
    intake.spool.executemany("UPDATE essays SET targets = ? WHERE n = ?", drawn)
    intake.spool.execute("DELETE FROM essays WHERE targets IS NULL")
    intake.report_on_chosen()
    for l1 in sorted(unfilled):
        message = f"all its essays together have {totals[l1]:,} noun phrases, short of {goal:,}."
        intake.warn(l1 or "No L1", message)


def _parsed(intake: Intake, rows: Iterable[Row], processes: int | None) -> Iterator[Chosen]:
    def with_arrival(row: Row) -> tuple[Row, Arrival | None]:
        if row[1] not in ("new", "gains_text"):
            return row, None
        record = intake.essay(row[0])
        known = recall(intake, record, _id_prefix(intake, record)) if is_sampled else None
        return row, known or Arrival(record)

    def is_unparsed(arrival: Arrival) -> bool:
        return bool(arrival.record.text) and not arrival.parse

    is_sampled = bool(intake.choices.sample)
    entries: Iterable[tuple[Row, Arrival | None]] = map(with_arrival, rows)
    if intake.count("digest != '' AND state IN ('new', 'gains_text')"):
        entries, ahead = tee(entries)
        extractions = extract((a.record.text for _, a in ahead if a and is_unparsed(a)), processes=processes)
    for (number, state, l1, targets), arrival in entries:
        if arrival and is_unparsed(arrival):
            prefix = _id_prefix(intake, arrival.record)
            arrival = prepare(arrival.record, next(extractions), id_prefix=prefix, cap=intake.choices.cap)
            if is_sampled:
                remember(intake, arrival)
        yield Chosen(number, state, l1, arrival.target_count if arrival else targets, arrival)


def _id_prefix(intake: Intake, essay: EssayRecord) -> str:
    """Phrase ids name the corpus only where two corpora share an essay id."""
    is_shared = intake.spool.value(
        "SELECT 1 FROM stored WHERE id = ?1 AND source != ?2 UNION ALL "
        "SELECT 1 FROM essays WHERE id = ?1 AND source != ?2",
        essay.essay_id,
        essay.source,
    )
    return f"{essay.source}/{essay.essay_id}" if is_shared else essay.essay_id
