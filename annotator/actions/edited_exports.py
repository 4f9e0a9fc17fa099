"""What was edited in an exported sheet. The edits become decisions, and so final codes."""

from collections.abc import Callable
from typing import Any

from annotator.queries.final_codes import FinalCode
from annotator.readers.coded import row_check
from annotator.readers.records import CodedRecord
from annotator.scheme import Scheme
from annotator.scheme.rules import with_dependencies


def edits_in(
    record: CodedRecord, code: FinalCode, scheme: Scheme, warn: Callable[[str, str], None]
) -> dict[str, Any]:
    """An amendment for `record_decisions`; empty if the row says nothing new."""
    parsed = scheme.current_values(code.phrase.parsed)
    offered = {field: level for field, level in parsed.items() if field not in code.unsettled}
    exported_now = offered | code.values
    if record.values in (exported_now, code.values) and (record.start, record.end) == (code.start, code.end):
        return {}
    if record.check and record.check == row_check(record.values):  # only npcoder's side has changed
        return {}
    if not code.is_target:
        warn(record.place, "the phrase has been excluded since the export, so the row is not used.")
        return {}
    # An unfinished row shows the parser's values, which are nobody's choice.
    shown = {"unfinished": parsed, "unsettled": offered}.get(record.status, {})
    edited = {
        f: level for f, level in record.values.items() if level not in (code.values.get(f), shown.get(f))
    }
    allowed = with_dependencies(scheme, exported_now | edited)
    edited = {field: level for field, level in edited.items() if allowed.get(field) == level}
    if edited and record.check and record.check not in map(row_check, (exported_now, code.values)):
        warn(
            record.place,
            "the phrase was changed in npcoder after this sheet was exported, so the edit is not applied. "
            "Export again, and repeat it there.",
        )
        return {}
    if record.status == "final" and code.values.keys() & set(record.empty_fields):
        warn(record.place, "an emptied cell does not remove a code.")
    amendment: dict[str, Any] = {}
    if edited:  # whoever fills in a row accepts the rest of it
        accepted = {f: level for f, level in record.values.items() if f not in code.values}
        amendment["values"] = {f: level for f, level in accepted.items() if allowed.get(f) == level} | edited
    if record.start is not None and (record.start, record.end) != (code.start, code.end):
        warn(record.place, "its boundaries differ from npcoder’s, which are kept. Change them when coding.")
    return amendment
