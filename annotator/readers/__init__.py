"""Files in, records out. Each format is a module with a `Reading`, which `open_file` chooses."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from analysis.errors import Refusal
from annotator.readers.coded import CodedTable, holds_codes
from annotator.readers.columns import known_headers
from annotator.readers.essay_table import EssayTable
from annotator.readers.reading import Reading
from annotator.readers.records import EssayRecord
from annotator.readers.tables import open_table
from annotator.scheme import Scheme, default_scheme

__all__ = ["Reading", "open_file", "read_essays"]


def open_file(path: Path, scheme: Scheme) -> Reading:
    table = open_table(path, known_headers(scheme))
    return CodedTable(table, scheme) if holds_codes(table.header, scheme) else EssayTable(table)


def read_essays(paths: Iterable[Path]) -> Iterator[EssayRecord]:
    """The essays of several files, each with a text."""
    for path in paths:
        for essay in open_file(path, default_scheme()).essays():
            if not essay.text.strip():
                raise Refusal(
                    f"{essay.place}: the row has codes but no text. Give a table of essays.",
                    code="no_text",
                )
            yield essay
