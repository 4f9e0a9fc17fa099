"""python-calamine holds a sheet as a full rectangle, so one far cell would cost gigabytes."""

import re
from collections.abc import Iterator
from functools import partial, reduce
from zipfile import ZipFile

from analysis.errors import Refusal

HARMLESS_CELLS = 5_000_000
MOST_CELLS_PER_VALUE = 50
_SHEET = re.compile(r"xl/worksheets/[^/]+\.xml")
_DIMENSION = re.compile(rb'<dimension ref="(?:\w+:)?([A-Z]{1,3})(\d{1,7})"')
_FILLED_CELL = re.compile(rb'<c r="([A-Z]{1,3})(\d{1,7})"[^>/]*>')
_ODS_PART = re.compile(rb"<table:(table|table-row|table-cell|covered-table-cell)(\s[^>]*)?>")
_ODS_REPEATS = re.compile(rb'-repeated="(\d{1,9})"')

Extent = tuple[int, int, int]  # last row, last column, cells with a value


def refuse_stray_cells(package: ZipFile, file_name: str) -> None:
    for part in package.namelist():
        if part == "content.xml":
            extents = list(_ods_extents(package))
        else:
            extents = [_xlsx_extent(package, part)] if _SHEET.fullmatch(part) else []
        for rows, columns, values in extents:
            if rows * columns > max(HARMLESS_CELLS, MOST_CELLS_PER_VALUE * values):
                raise Refusal(
                    f"{file_name} has a stray cell far from its table: the sheet reaches row {rows:,} and "
                    f"column {columns:,}. Press Ctrl+End to find it and delete it, or save the table as CSV.",
                    code="too_large",
                )


def _blocks(package: ZipFile, part: str) -> Iterator[bytes]:
    """Cut between tags."""
    rest = b""
    with package.open(part) as xml:
        for block in iter(partial(xml.read, 1 << 20), b""):
            whole, end, tail = block.rpartition(b">")
            yield rest + whole + end
            rest = tail


def _column_number(letters: bytes) -> int:
    return reduce(lambda number, letter: number * 26 + letter - 64, letters, 0)


def _xlsx_extent(package: ZipFile, part: str) -> Extent:
    rows = columns = values = 0
    for block in _blocks(package, part):
        # The declared size also counts cells that are only formatted, so it can clear a sheet but no more.
        declared = _DIMENSION.search(block, 0, 5000)
        if declared and _column_number(declared[1]) * int(declared[2]) <= HARMLESS_CELLS:
            break
        if cells := _FILLED_CELL.findall(block):
            rows = max(rows, int(cells[-1][1]))
            columns = max(columns, *map(_column_number, {letters for letters, _ in cells}))
            values += len(cells)
    return rows, columns, values


def _ods_extents(package: ZipFile) -> Iterator[Extent]:
    row = column = rows = columns = values = 0
    for block in _blocks(package, "content.xml"):
        for tag, attributes in _ODS_PART.findall(block):
            repeats = int(found[1]) if (found := _ODS_REPEATS.search(attributes)) else 1
            if tag == b"table":
                yield rows, columns, values
                row = rows = columns = values = 0
            elif tag == b"table-row":
                row, column = row + repeats, 0
            else:
                column += repeats
                if b"value-type" in attributes:
                    rows, columns, values = row, max(columns, column), values + 1
    yield rows, columns, values
