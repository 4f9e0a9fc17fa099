"""CSV, TSV and Excel's "Unicode text"."""

import csv
import re
from collections.abc import Iterator, Set
from contextlib import suppress
from functools import partial
from io import StringIO
from itertools import islice
from pathlib import Path

from analysis.errors import Refusal
from analysis.spreadsheets import unescape
from annotator.readers import limits
from annotator.readers.decoding import UNREADABLE, open_text, unreadable
from annotator.readers.tables.regular import regular_frame
from annotator.readers.tables.table import HEADER_SEARCH_ROWS, Header, Row, Table, find_header

SEPARATORS = ",\t;|"
_SAMPLE_CHARACTERS = 100_000
_SEPARATOR_LINE = re.compile(r'"?sep=([^"\n])"?[,;\t]*\n', re.IGNORECASE)
_TOEFL11_ROW = re.compile(r"\d+\.txt,P\d+,[A-Z]{3},")
_TOEFL11_HEADER = ["Filename", "Prompt", "Language", "Score Level"]

csv.field_size_limit(limits.CELL_CHARACTERS)


def open_delimited(path: Path, encoding: str, known: Set[str]) -> Table:
    with open_text(path, encoding) as text:
        sample = text.read(_SAMPLE_CHARACTERS)
    if _TOEFL11_ROW.match(sample):  # its training and development indexes have no header
        read_index = partial(_rows, path, encoding, 0, ",", False)
        return Table(path.name, "CSV", Header(0, _TOEFL11_HEADER, known=4), read_index, encoding)
    declared = _SEPARATOR_LINE.match(sample)
    skipped = declared.end() if declared else 0  # Excel hides that line, so it is no row
    sample = sample[skipped:]
    separator = declared[1] if declared else max(SEPARATORS, key=partial(_fit, sample, known))
    header = find_header(sample_rows(sample, separator), known)
    # Only a header typed as "id, text" shows that a space after the separator is no part of a text.
    spaced = bool(header and header.cells[1:] and all(cell[:1] == " " for cell in header.cells[1:]))
    read_rows = partial(_rows, path, encoding, skipped, separator, spaced)
    header = find_header(list(islice(read_rows(), HEADER_SEARCH_ROWS)), known)
    table = Table(path.name, "TSV" if separator == "\t" else "CSV", header, read_rows, encoding)
    if header and not (skipped or spaced) and len(table.header) == len(header.cells):
        table.read_regular = partial(regular_frame, path, encoding, separator, header)
    return table


def _fit(sample: str, known: Set[str], separator: str) -> tuple[int, bool, int]:
    """Essays are full of commas, so a separator is judged by the header that it gives."""
    rows = sample_rows(sample, separator)
    header = find_header(rows, known)
    if header is None:
        return 0, False, 0
    width = len(header.cells)
    return header.known, width > 1, sum(len(cells) == width for _, cells in rows)


def sample_rows(sample: str, separator: str) -> list[Row]:
    rows = enumerate(csv.reader(StringIO(sample), delimiter=separator), start=1)
    with suppress(csv.Error):
        return list(islice((row for row in rows if "".join(row[1]).strip()), HEADER_SEARCH_ROWS))
    return []


def _rows(path: Path, encoding: str, skipped: int, separator: str, spaced: bool) -> Iterator[Row]:
    number = 0
    with open_text(path, encoding) as text:
        text.read(skipped)
        lines = iter(partial(text.readline, limits.LINE_CHARACTERS), "")
        try:
            for cells in csv.reader(lines, delimiter=separator, skipinitialspace=spaced, strict=True):
                number += 1
                content = "".join(cells)
                if UNREADABLE in content:
                    raise unreadable(f"{path.name}, row {number}")
                if content.strip():
                    yield number, list(map(unescape, cells)) if "'" in content else cells
        except csv.Error as error:
            raise _malformed(f"{path.name}, row {number + 1}", str(error)) from error


def _malformed(place: str, cause: str) -> Refusal:
    if "field limit" in cause:
        return Refusal(
            f"{place}: a cell has over {limits.CELL_CHARACTERS:,} characters, which is the limit. "
            "A quotation mark may never be closed.",
            code="too_large",
        )
    if "end of data" in cause:
        advice = "a quotation mark opens a cell and is never closed. The file may be cut short."
    else:
        advice = 'a quoted cell is not closed, or holds a quotation mark that is not doubled ("").'
    return Refusal(f"{place}: {advice}", code="bad_quoting")
