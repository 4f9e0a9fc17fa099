"""Tables as people save them, read as rows of text."""

import re
from collections.abc import Sequence, Set
from pathlib import Path

lazy import numpy as np
lazy import pandas as pd
lazy from pandas import DataFrame

from analysis.errors import Refusal
from annotator.readers import limits
from annotator.readers.columns import known_headers, rename
from annotator.readers.decoding import encoding_of, open_text
from annotator.readers.tables.delimited import open_delimited
from annotator.readers.tables.json_lines import open_json_lines
from annotator.readers.tables.table import Table
from annotator.readers.tables.workbook import WORKBOOK_SIGNATURES, open_workbook
from annotator.scheme import default_scheme
from annotator.scheme.definition import fold

__all__ = ["Table", "open_table", "read_table"]


def open_table(path: Path, known: Set[str]) -> Table:
    """The content decides the format, since a file's ending is often wrong. `known` holds folded headers."""
    try:
        limits.check_file(path)
        with path.open("rb") as file:
            if file.read(4) in WORKBOOK_SIGNATURES:
                return open_workbook(path, known)
    except OSError as error:
        raise Refusal(f"{path.name} cannot be read: {error.strerror}.", code="no_file") from error
    encoding = encoding_of(path)
    with open_text(path, encoding) as text:
        opening = text.read(1000).lstrip()
    if opening.startswith("version https://git-lfs"):
        raise Refusal(
            f"{path.name} is a Git LFS pointer, not the data. Fetch the real file with “git lfs pull”.",
            code="lfs_pointer",
        )
    if re.match(r"\{|\[\s*\{", opening):
        return open_json_lines(path, encoding)
    return open_delimited(path, encoding, known)


def read_table(path: Path, expected: Sequence[str] = ()) -> DataFrame:
    """Cells as text without the spaces around them, indexed by row number as a spreadsheet shows it."""
    table = open_table(path, known_headers(default_scheme()) | set(map(fold, expected)))
    columns = rename(table.header, dict.fromkeys(expected, ()), table.header_place)
    if (frame := table.read_regular()) is not None:
        return frame.set_axis(columns, axis="columns")
    numbers, cells = _row_by_row(table)
    grid = np.fromiter(cells, dtype=object, count=len(cells)).reshape(len(numbers), len(columns))
    return pd.DataFrame(grid, index=np.array(numbers), columns=columns, dtype="str")


def _row_by_row(table: Table) -> tuple[list[int], list[str]]:
    numbers: list[int] = []
    cells: list[str] = []
    stripped = _Stripped().__getitem__
    for number, row in table.rows():
        numbers.append(number)
        cells.extend(map(stripped, row))
    return numbers, cells


class _Stripped(dict[str, str]):
    """Equal cells share one string, which makes a table of codes a tenth of the size."""

    def __missing__(self, cell: str) -> str:
        self[cell] = stripped = cell.strip()
        return stripped
