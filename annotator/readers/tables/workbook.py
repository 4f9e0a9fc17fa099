"""Excel and OpenDocument workbooks."""

from collections.abc import Iterator, Set
from functools import partial
from itertools import islice
from pathlib import Path
from zipfile import ZipFile

lazy from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from analysis.errors import Refusal
from annotator.readers import limits
from annotator.readers.decoding import UNREADABLE, unreadable
from annotator.readers.files import ZIP_ERRORS
from annotator.readers.tables.cells import cell_text
from annotator.readers.tables.extent import refuse_stray_cells
from annotator.readers.tables.table import HEADER_SEARCH_ROWS, Header, Row, Table, find_header

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
WORKBOOK_SIGNATURES = (_ZIP, _OLD_EXCEL)


def open_workbook(path: Path, known: Set[str]) -> Table:
    """The table is on the visible sheet with the most expected names; others may hold notes or a codebook."""
    format_name = _check_package(path)
    found: list[tuple[Header, CalamineSheet]] = []
    for sheet in _visible_sheets(path):
        if header := find_header(list(islice(_rows(path, sheet), HEADER_SEARCH_ROWS)), known):
            found.append((header, sheet))
    if not found:
        raise Refusal(f"{path.name} is empty.", code="empty_file")
    header, sheet = max(found, key=lambda candidate: candidate[0].known)
    rivals = [f"“{other.name}”" for its_header, other in found if its_header.known == header.known]
    if len(rivals) > 1 and header.known:
        raise Refusal(
            f"{path.name} has such a table on several sheets: {', '.join(rivals)}. "
            "Put the rows on one sheet, or save each sheet as its own file.",
            code="several_sheets",
        )
    return Table(path.name, format_name, header, partial(_rows, path, sheet))


def _check_package(path: Path) -> str:
    with path.open("rb") as file:
        if file.read(4) == _OLD_EXCEL:
            return "XLS"
    try:
        with ZipFile(path) as package:
            if sum(part.file_size for part in package.infolist()) > limits.UNPACKED_WORKBOOK_BYTES:
                raise Refusal(
                    f"{path.name} unpacks to over {limits.UNPACKED_WORKBOOK_BYTES // limits.MEGABYTE:,} MB, "
                    "which is the limit for a workbook. Save it as CSV.",
                    code="too_large",
                )
            refuse_stray_cells(package, path.name)
            return "ODS" if "content.xml" in package.namelist() else "XLSX"
    except ZIP_ERRORS as error:
        raise _damaged(path) from error


def _visible_sheets(path: Path) -> Iterator[CalamineSheet]:
    try:
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as workbook:
            for about in workbook.sheets_metadata:
                if about.visible == SheetVisibleEnum.Visible and about.typ == SheetTypeEnum.WorkSheet:
                    yield workbook.get_sheet_by_name(about.name, load_merged_cells=False)
    except PasswordError as error:
        raise Refusal(f"{path.name} has a password. Save a copy without one.", code="bad_workbook") from error
    except (CalamineError, OSError) as error:
        if "Cell limit" in str(error):
            raise Refusal(
                f"{path.name} has a sheet that spans over {limits.SHEET_CELLS:,} cells, which is the limit. "
                "Look for a stray cell far below or beside the table.",
                code="too_large",
            ) from error
        raise _damaged(path) from error


def _rows(path: Path, sheet: CalamineSheet) -> Iterator[Row]:
    if sheet.start is None:
        return
    for number, values in enumerate(sheet.iter_rows(), start=1):
        cells = list(map(cell_text, values))
        content = "".join(cells)
        if UNREADABLE in content:
            raise unreadable(f"{path.name}, row {number}")
        if content.strip():
            yield number, cells


def _damaged(path: Path) -> Refusal:
    return Refusal(
        f"{path.name} is not a whole workbook: it is cut short, damaged or another kind of file. "
        "Save the table again as XLSX or CSV.",
        code="bad_workbook",
    )
