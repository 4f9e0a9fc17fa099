"""A decided phrase needs another look when a coder's answer has changed since."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import batched, pairwise
from typing import Any

from annotator.models import Change
from annotator.queries.final_codes import BOUNDARIES, TARGET, CodingRow, FinalCode

CODINGS_PER_QUERY = 500


def changed_since_decided(codes: Iterable[FinalCode]) -> dict[int, dict[int, set[str]]]:
    """By phrase and then coder, the parts that they have changed: field ids, TARGET or BOUNDARIES.

    Notes, flags and changes of scheme do not count, nor does a first answer that agrees with the decision.
    """
    changed: dict[int, dict[int, set[str]]] = defaultdict(dict)
    revised: list[tuple[FinalCode, CodingRow, int]] = []
    for code in codes:
        if code.decision is None or not is_decided(code.decision):
            continue
        for coding in code.codings:
            seen = code.decision.seen.get(str(coding.coder_id))
            if seen is None and (parts := _against(code, coding)):
                changed[code.phrase.pk][coding.coder_id] = parts
            elif seen is not None and seen != coding.revision:
                revised.append((code, coding, seen))
    for batch in batched(revised, CODINGS_PER_QUERY):
        histories = defaultdict(list)
        changes = Change.objects.filter(coding__in=[coding.pk for _, coding, _ in batch]).order_by("revision")
        for change in changes.values_list("coding", "revision", "origin", "state", named=True):
            histories[change.coding].append(change)
        for code, coding, seen in batch:
            history = [change for change in histories[coding.pk] if change.revision >= seen]
            answered = _parts(history[0].state).keys() if history else set()
            if parts := _changed_parts(history) | (_against(code, coding) - answered):
                changed[coding.phrase_id][coding.coder_id] = parts
    return dict(changed)


def is_decided(decision: Any) -> bool:
    """An undone decision keeps its row, for the history's sake."""
    return bool(decision.values) or decision.is_target is not None or decision.start is not None


def _against(code: FinalCode, coding: CodingRow) -> set[str]:
    if coding.is_target != code.is_target:
        return {TARGET}
    if not coding.is_target:
        return set()
    decision: Any = code.decision
    parts = {field for field, level in decision.values.items() if coding.values.get(field, level) != level}
    moved = decision.start is not None and (coding.start, coding.end) != (code.start, code.end)
    return parts | {BOUNDARIES} if moved else parts


def _changed_parts(history: list[Any]) -> set[str]:
    """What the coder altered and did not put back. Filling in a field that was empty alters nothing."""
    was: dict[str, Any] = {}
    for earlier, later in pairwise(history):
        if later.origin != Change.Origin.SCHEME:
            before, after = _parts(earlier.state), _parts(later.state)
            was = {part: value for part, value in before.items() if after.get(part) != value} | was
    now = _parts(history[-1].state) if history else {}
    return {part for part, value in was.items() if now.get(part) != value}


def _parts(state: Mapping[str, Any]) -> dict[str, Any]:
    return {TARGET: state["is_target"], BOUNDARIES: (state["start"], state["end"]), **state["values"]}
