"""Writes every table that npcoder exports, a row at a time, so that memory stays flat."""

import codecs
import csv
import math
import re
import shutil
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import chain, count, islice
from numbers import Integral, Real
from pathlib import Path
from typing import IO, Any, Self

lazy import pandas as pd
lazy from rustpy_xlsxwriter import Format, write_worksheets

from analysis.errors import Refusal

Destination = Path | IO[bytes]

EXCEL_MAX_ROWS = 1_048_576
EXCEL_MAX_COLUMNS = 16_384
EXCEL_MAX_CHARACTERS = 32_767
EXCEL_MAX_NAME = 31
COLUMN_WIDTH = 16.0

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_READY = frozenset((str, int, type(None)))  # the types that need no converting
_SUSPECT_STARTS = frozenset((*FORMULA_STARTS, "'"))
_NEGATIVE_NUMBER = re.compile(r"-[0-9]+(\.[0-9]+)?")


class _Numeral(str):
    pass


def maybe_number(cell: str | None) -> str | None:
    """For text that may spell a measurement: a negative one is written to CSV without an apostrophe."""
    return _Numeral(cell) if cell and cell[0] == "-" and _NEGATIVE_NUMBER.fullmatch(cell) else cell


@dataclass(frozen=True)
class Sheet:
    name: str
    columns: Sequence[str]
    rows: Iterable[Iterable[Any]]
    widths: Mapping[str, float] = field(default_factory=dict)  # in characters, for columns of long text

    @classmethod
    def from_frame(cls, name: str, frame: pd.DataFrame) -> Self:
        return cls(name, [str(column) for column in frame.columns], frame.itertuples(index=False, name=None))


def escape(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run, or that `unescape` would shorten."""
    return f"'{text}" if text.lstrip("'").startswith(FORMULA_STARTS) else text


def unescape(cell: str) -> str:
    """Undo `escape`. Only CSV cells are escaped; a workbook's cells have a type."""
    return cell[1:] if cell.startswith("'") and cell.lstrip("'").startswith(FORMULA_STARTS) else cell


def write_csv(
    file: Destination, columns: Sequence[str], rows: Iterable[Iterable[Any]], separator: str = ","
) -> None:
    with _opened(file) as stream:
        writer = csv.writer(codecs.getwriter("utf-8")(stream), delimiter=separator)
        writer.writerow(map(_csv_cell, columns))
        writer.writerows(
            [
                cell if type(cell) is str and cell[:1] not in _SUSPECT_STARTS else _csv_cell(cell)
                for cell in row
            ]
            for row in rows
        )


def write_xlsx(file: Destination, sheets: Iterable[Sheet]) -> None:
    named: dict[str, Sheet] = {}
    for sheet in sheets:
        named[_sheet_name(sheet.name, taken=list(named))] = sheet
    # In a cell formatted as text, “=1” and “007” stay text even when somebody edits it. Only the first sheet
    # is looked into, since a later one may describe it.
    formats: dict[str, Any] = {}
    for name, sheet in list(named.items())[:1]:
        rows = iter(sheet.rows)
        opening = [list(row) for row in islice(rows, 1)]
        named[name] = replace(sheet, rows=chain(opening, rows))
        as_text = Format().set_num_format_index(49)  # Excel’s built-in “Text”
        formats[name] = [as_text if isinstance(cell, str) else None for cell in chain(*opening)]
    with tempfile.TemporaryDirectory(prefix="npcoder-") as folder:
        draft = Path(folder, "draft.xlsx")  # given a stream, the library builds the whole file in memory
        with _excel_limits():
            write_worksheets(
                [(name, _records(sheet)) for name, sheet in named.items()],
                str(draft),
                bold_headers=True,
                column_formats=formats,
                freeze_panes={"general": {"row": 1}},
                column_width=dict.fromkeys(named, COLUMN_WIDTH),
                column_widths={name: dict(sheet.widths) for name, sheet in named.items()},
            )
        with draft.open("rb") as source, _opened(file) as stream:
            shutil.copyfileobj(source, stream)


def write_table(path: Path, sheet: Sheet, *more: Sheet) -> None:
    """Write a workbook if the name ends in .xlsx, else the first sheet as CSV or TSV."""
    suffix = path.suffix.lower()
    if suffix in (".xls", ".ods"):
        raise Refusal(f"{path.name}: end the name in .xlsx, .csv or .tsv.", code="unknown_format")
    if suffix == ".xlsx":
        write_xlsx(path, [sheet, *more])
    else:
        write_csv(path, sheet.columns, sheet.rows, "\t" if suffix == ".tsv" else ",")


def write_frame(file: Destination, frame: pd.DataFrame) -> None:
    """Write a DataFrame without its index, as CSV unless the name ends in .xlsx."""
    if isinstance(file, Path):
        write_table(file, Sheet.from_frame(file.stem, frame))
    else:
        sheet = Sheet.from_frame("", frame)
        write_csv(file, sheet.columns, sheet.rows)


@contextmanager
def _opened(file: Destination) -> Iterator[IO[bytes]]:
    if not isinstance(file, Path):
        yield file
        return
    # An export that fails half-way must neither replace the last one nor look complete.
    with tempfile.TemporaryFile() as draft:
        yield draft
        draft.seek(0)
        with file.open("wb") as target:
            shutil.copyfileobj(draft, target)


def _plain(value: Any) -> str | int | float | None:
    """The built-in value for a cell, with None for every kind of missing."""
    if value is None or type(value) in (str, int):
        return value
    if isinstance(value, float):
        return None if math.isnan(value) else float(value)
    if isinstance(value, bool):
        return str(value)
    if isinstance(value, Integral):
        return int(value)
    if isinstance(value, Real):
        return _plain(float(value))
    return None if type(value).__name__ in ("NAType", "NaTType") else str(value)


def _csv_cell(value: Any) -> str | int | float | None:
    plain = _plain(value)
    return escape(plain) if isinstance(plain, str) and not isinstance(value, _Numeral) else plain


def _xlsx_cell(value: Any) -> str | int | float | None:
    plain = _plain(value)
    return str(plain) if isinstance(plain, float) and math.isinf(plain) else plain


def _records(sheet: Sheet) -> Iterator[dict[str, Any]]:
    if len(sheet.columns) > EXCEL_MAX_COLUMNS:
        raise _too_large(f"{EXCEL_MAX_COLUMNS:,} columns")
    # The library takes its headings from the first record's keys, so they must differ, and a record exist.
    headings: dict[str, None] = {}
    for heading in map(str, sheet.columns):
        while heading in headings:
            heading += " "
        headings[heading] = None
    number = 1
    for number, row in enumerate(sheet.rows, 2):
        if number > EXCEL_MAX_ROWS:
            raise _too_large(f"{EXCEL_MAX_ROWS:,} rows")
        record = dict(zip(headings, row, strict=True))
        if not _READY.issuperset(map(type, record.values())):
            record = {heading: _xlsx_cell(cell) for heading, cell in record.items()}
        yield record
    if number == 1:
        yield headings


@contextmanager
def _excel_limits() -> Iterator[None]:
    try:
        yield
    except RuntimeError as error:
        if f"{EXCEL_MAX_CHARACTERS:,} characters" not in str(error):
            raise
        raise _too_large(f"{EXCEL_MAX_CHARACTERS:,} characters in a cell") from error


def _too_large(limit: str) -> Refusal:
    return Refusal(f"Excel holds at most {limit}. Export this table as CSV.", code="too_large_for_excel")


def _sheet_name(wanted: str, *, taken: Sequence[str]) -> str:
    """The nearest name that Excel allows: short, unique, and free of its reserved characters."""
    allowed = re.sub(r"[\[\]:*?/\\\x00-\x1f]", " ", wanted)
    used = {"history", *(name.casefold() for name in taken)}  # Excel keeps “History” for itself
    suffixes = (f" {number}" if number > 1 else "" for number in count(1))
    names = ((allowed[: EXCEL_MAX_NAME - len(suffix)].strip("' ") or "Sheet") + suffix for suffix in suffixes)
    return next(name for name in names if name.casefold() not in used)
