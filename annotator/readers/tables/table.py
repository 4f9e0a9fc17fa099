"""What the table formats share: finding the header, and fitting the rows to it."""

from collections.abc import Callable, Collection, Iterator, Sequence, Set
from dataclasses import dataclass
from itertools import dropwhile

lazy from pandas import DataFrame

from analysis.errors import Refusal
from annotator.readers import limits
from annotator.readers.columns import OTHER, duplicate_header
from annotator.readers.decoding import mention_guess
from annotator.readers.records import Warn
from annotator.scheme.definition import fold

Row = tuple[int, list[str]]  # its number as a spreadsheet shows it, and its cells

HEADER_SEARCH_ROWS = 30
_LONGEST_KNOWN_HEADER = 100


@dataclass(frozen=True)
class Header:
    number: int
    cells: list[str]
    known: int  # how many of its names were expected


def find_header(rows: Sequence[Row], known: Set[str]) -> Header | None:
    """The row with the most expected names or, without such, the first that is too full to be a title."""
    headers = [
        Header(
            number, cells, len(known & {fold(cell) for cell in cells if len(cell) < _LONGEST_KNOWN_HEADER})
        )
        for number, cells in rows
    ]
    if not headers:
        return None
    best = max(headers, key=lambda header: header.known)
    fullest = max(_filled(header) for header in headers)
    if best.known >= min(2, fullest):
        return best
    return next(header for header in headers if _filled(header) >= min(fullest, max(2, fullest * 0.6)))


def _filled(header: Header) -> int:
    return sum(bool(cell.strip()) for cell in header.cells)


class Table:
    """`read_rows` gives the rows that are not empty, from the top of the file, each time it is called."""

    def __init__(
        self,
        file_name: str,
        format_name: str,
        header: Header | None,
        read_rows: Callable[[], Iterator[Row]],
        encoding: str = "utf-8",
    ) -> None:
        if header is None:
            raise Refusal(f"{file_name} is empty.", code="empty_file")
        self.file_name = file_name
        self.format = format_name
        self.header_place = self.place(header.number) if header.number else file_name
        self._header_number, self._header_cells = header.number, header.cells
        self._read_rows = read_rows
        # All rows at once, or None unless every row is whole and filled.
        self.read_regular: Callable[[], DataFrame | None] = lambda: None
        self._encoding = encoding
        self._width = len(header.cells)
        if self._width > limits.COLUMNS:
            raise Refusal(
                f"{self.header_place}: there are over {limits.COLUMNS:,} columns.", code="too_large"
            )
        self._named = [position for position, name in enumerate(header.cells) if name.strip()]
        self._unnamed = [position for position, name in enumerate(header.cells) if not name.strip()]
        self.header = [header.cells[position].strip() for position in self._named]
        self.written_header = self.header  # `header` may take a person's choices
        if not self.header:
            raise Refusal(f"{file_name} has no named columns.", code="empty_file")
        seen = set()
        for name in self.header:
            if name in seen:
                raise duplicate_header(self.header_place, name[:60], name[:60])
            seen.add(name)

    def roles(self, names: Sequence[str], known: Collection[str]) -> dict[str, str]:
        """What each written header is taken for, given the product's name for each column."""
        pairs = zip(self.written_header, names, strict=True)
        return {written: name if name in known else OTHER for written, name in pairs}

    def place(self, number: int) -> str:
        return f"{self.file_name}, row {number}"

    def rows(self, warn: Warn = lambda place, message: None) -> Iterator[Row]:
        """The rows below the header, each with one cell for each name in it."""
        mention_guess(self._encoding, self.file_name, warn)
        width, unnamed = self._width, self._unnamed
        unreported = set(unnamed)
        row = None
        for row in dropwhile(lambda row: row[0] <= self._header_number, self._read_rows()):
            if row[1] == self._header_cells and width > 1:  # as where two tables were pasted together
                continue
            if len(row[1]) == width and not unnamed:
                yield row
                continue
            number, cells = row
            self._check_width(number, cells)
            for position in sorted(unreported):
                if position < len(cells) and cells[position].strip():
                    unreported.remove(position)
                    warn(self.place(number), f"column {position + 1} has no name, so it is left out.")
            yield number, [cells[position] for position in self._named]
        if row is None:
            raise Refusal(f"{self.header_place}: there are no rows below the header.", code="empty_file")

    def _check_width(self, number: int, cells: list[str]) -> None:
        if len(cells) <= self._named[-1]:
            advice = "The file may be cut short, or a text with a line break may lack its quotation marks."
        elif "".join(cells[self._width :]).strip():
            advice = "A text that holds the separator must stand in quotation marks."
        else:
            return
        count = "1 cell" if len(cells) == 1 else f"{len(cells)} cells"
        raise Refusal(
            f"{self.place(number)}: the row has {count}, but the header has {self._width}. {advice}",
            code="ragged_row",
        )
