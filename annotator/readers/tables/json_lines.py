"""JSON Lines: one object to a line."""

import json
import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from analysis.errors import Refusal
from annotator.readers import limits
from annotator.readers.decoding import open_text, unreadable
from annotator.readers.tables.cells import cell_text
from annotator.readers.tables.table import Header, Row, Table

_NOT_TEXT = re.compile("[\0\ud800-\udfff]")  # JSON can spell these, but no database stores them


def open_json_lines(path: Path, encoding: str) -> Table:
    names: dict[str, None] = {}  # any line may bring a new key, so all are read first
    for _, record in _records(path, encoding):
        names.update(dict.fromkeys(record))
        if len(names) > limits.COLUMNS:
            break

    def read_rows() -> Iterator[Row]:
        for number, record in _records(path, encoding):
            if "".join(record.values()).strip():
                yield number, [record.get(name, "") for name in names]

    return Table(path.name, "JSON Lines", Header(0, list(names), known=0), read_rows, encoding)


def _records(path: Path, encoding: str) -> Iterator[tuple[int, dict[str, str]]]:
    with open_text(path, encoding) as text:
        for number, line in enumerate(iter(partial(text.readline, limits.LINE_CHARACTERS), ""), start=1):
            if line.strip():
                yield number, _record(line, f"{path.name}, row {number}")


def _record(line: str, place: str) -> dict[str, str]:
    def without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
        if len(members := dict(pairs)) < len(pairs):
            raise Refusal(f"{place}: a key occurs twice. Remove one.", code="duplicate_column")
        return members

    try:
        members = json.loads(
            line, strict=False, object_pairs_hook=without_repeats, parse_constant=lambda _: None
        )
        record = {
            name: json.dumps(value, ensure_ascii=False)
            if isinstance(value, list | dict)
            else cell_text(value)
            for name, value in members.items()
        }
    except (ValueError, RecursionError, AttributeError) as error:
        raise Refusal(
            f"{place}: the line is not one whole JSON object. The file is cut short, or is not JSON Lines.",
            code="bad_json",
        ) from error
    if _NOT_TEXT.search("".join((*record, *record.values()))):
        raise unreadable(place)
    return record
