"""What was edited in an exported sheet. The edits become decisions, and so final codes."""

from typing import Any

from annotator.queries.final_codes import FinalCode
from annotator.readers.records import CodedRecord, Warn
from annotator.readers.row_check import as_exported
from annotator.scheme import Scheme
from annotator.scheme.rules import with_dependencies


def was_coded_elsewhere(record: CodedRecord, code: FinalCode, judged: set[str]) -> bool:
    """The row was exported with somebody's answers, and this project has none for its phrase."""
    if code.codings or code.decision:
        return False
    return record.status != "unfinished" or not judged.isdisjoint(as_exported(record.check, record.values))


def edits_in(record: CodedRecord, code: FinalCode, scheme: Scheme, warn: Warn) -> dict[str, Any]:
    """An amendment for `record_decisions`; empty if the row says nothing new."""
    parsed = scheme.current_values(code.phrase.parsed)
    offered = {field: level for field, level in parsed.items() if field not in code.unsettled}
    if record.check:
        untouched = as_exported(record.check, record.values)
    else:  # an unfinished row shows the parser's values, which are nobody's choice
        shown = {"unfinished": parsed, "unsettled": offered}.get(record.status, {})
        untouched = {field for field, level in record.values.items() if shown.get(field) == level}
    edited = {
        f: level for f, level in record.values.items() if f not in untouched and level != code.values.get(f)
    }
    if not code.is_target:
        if edited:
            warn(record.place, "the phrase has been excluded since the export, so the row is not used.")
        return {}
    _mention_what_is_ignored(record, code, warn)
    if edited and record.check:
        edited = _without_overtaken(edited, record, code, scheme, warn)
    if not edited:
        return {}
    # Whoever fills in a row accepts the rest of it.
    rest = {f: level for f, level in record.values.items() if f not in (*code.values, *code.unsettled)}
    wanted = offered | code.values | rest | edited
    allowed = with_dependencies(scheme, wanted)
    for field in (scheme.by_id[name] for name in record.values if allowed.get(name) != wanted.get(name)):
        name = field.level_names.get(allowed.get(field.id, ""))
        outcome = f"is “{name}”" if name else "has to be chosen again"
        warn(record.place, f"{field.name} follows from another field, and {outcome}.")
    values = {field: level for field, level in (rest | edited).items() if allowed.get(field) == level}
    return {"values": values} if values.keys() & edited.keys() else {}


def _without_overtaken(
    edited: dict[str, str], record: CodedRecord, code: FinalCode, scheme: Scheme, warn: Warn
) -> dict[str, str]:
    """An edit must not overrule a code that its author never saw."""
    newer = code.values.keys() - as_exported(record.check, code.values)
    if record.status != "unsettled":
        newer.update(code.unsettled)
    for field in (field for field in edited if field in newer):
        warn(
            record.place,
            f"{scheme.by_id[field].name} was changed in npcoder after this sheet was exported, so this edit "
            "is not applied. Export again, and repeat it there.",
        )
    return {field: level for field, level in edited.items() if field not in newer}


def _mention_what_is_ignored(record: CodedRecord, code: FinalCode, warn: Warn) -> None:
    emptied = {field: code.values[field] for field in record.empty_fields if field in code.values}
    if emptied and (as_exported(record.check, emptied) if record.check else record.status == "final"):
        warn(record.place, "an emptied cell does not remove a code.")
    if record.start is not None and (record.start, record.end) != (code.start, code.end):
        warn(record.place, "its boundaries differ from npcoder’s, which are kept. Change them when coding.")
