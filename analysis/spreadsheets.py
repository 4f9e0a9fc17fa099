"""Writes every table that npcoder exports, a row at a time, so that memory stays flat.

The workbook's XML is written here because XlsxWriter takes several seconds over a project's codes.
"""

import codecs
import csv
import math
import re
import shutil
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from html import escape as escape_xml
from itertools import count
from numbers import Integral, Real
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, Self
from zipfile import ZIP_DEFLATED, ZipFile

from analysis.errors import Refusal

if TYPE_CHECKING:
    import pandas as pd

Destination = Path | IO[bytes]

EXCEL_MAX_ROWS = 1_048_576
EXCEL_MAX_COLUMNS = 16_384
EXCEL_MAX_CHARACTERS = 32_767
EXCEL_MAX_NAME = 31

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_SUSPECT_STARTS = frozenset((*FORMULA_STARTS, "'"))


@dataclass(frozen=True)
class Sheet:
    name: str
    columns: Sequence[str]
    rows: Iterable[Iterable[Any]]

    @classmethod
    def from_frame(cls, name: str, frame: "pd.DataFrame") -> Self:
        return cls(name, [str(column) for column in frame.columns], frame.itertuples(index=False, name=None))


def escape(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run, or that `unescape` would shorten."""
    return f"'{text}" if text.lstrip("'").startswith(FORMULA_STARTS) else text


def unescape(cell: str) -> str:
    """Undo `escape`. Only CSV cells are escaped; a workbook's cells have a type."""
    return cell[1:] if cell.startswith("'") and cell.lstrip("'").startswith(FORMULA_STARTS) else cell


def write_csv(file: Destination, columns: Sequence[str], rows: Iterable[Iterable[Any]]) -> None:
    with _opened(file) as stream:
        writer = csv.writer(codecs.getwriter("utf-8")(stream))
        writer.writerow(map(_csv_cell, columns))
        writer.writerows(
            [
                cell if type(cell) is str and cell[:1] not in _SUSPECT_STARTS else _csv_cell(cell)
                for cell in row
            ]
            for row in rows
        )


def write_xlsx(file: Destination, sheets: Iterable[Sheet]) -> None:
    names: list[str] = []
    with _opened(file) as stream, ZipFile(stream, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for number, sheet in enumerate(sheets, 1):
            names.append(_sheet_name(sheet.name, taken=names))
            with archive.open(f"xl/worksheets/sheet{number}.xml", "w") as part:
                part.writelines(chunk.encode() for chunk in _worksheet(sheet))
        for path, xml in _workbook_parts(names).items():
            archive.writestr(path, _DECLARATION + xml)


def write_table(path: Path, sheet: Sheet) -> None:
    """Write a workbook if the name ends in .xlsx, else CSV."""
    if path.suffix.lower() == ".xlsx":
        write_xlsx(path, [sheet])
    else:
        write_csv(path, sheet.columns, sheet.rows)


def write_frame(file: Destination, frame: "pd.DataFrame") -> None:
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
    return escape(plain) if isinstance(plain, str) else plain


_DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN = f"{_SCHEMAS}/spreadsheetml/2006/main"
_RELATIONS = f"{_SCHEMAS}/officeDocument/2006/relationships"
_HEADING_STYLE, _QUOTED_STYLE = ' s="1"', ' s="2"'  # positions in cellXfs
_STYLES = (
    f'<styleSheet xmlns="{_MAIN}"><fonts count="2"><font><sz val="11"/><name val="Calibri"/></font>'
    '<font><b/><sz val="11"/><name val="Calibri"/></font></fonts><fills count="2">'
    '<fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>'
    '<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>'
    '<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>'
    '<cellXfs count="3"><xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0"/>'
    '<xf numFmtId="0" fontId="1" fillId="0" borderId="0" xfId="0" applyFont="1"/>'
    '<xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0" quotePrefix="1"/></cellXfs>'
    '<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>'
)
# Excel spells characters that XML cannot hold as _x000B_, so text of that shape is escaped too.
_NOT_XML = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")


def _text_cell(text: str, style: str = "") -> str:
    if len(text) > EXCEL_MAX_CHARACTERS // 2 and len(text.encode("utf-16-le")) > 2 * EXCEL_MAX_CHARACTERS:
        raise _too_large(f"{EXCEL_MAX_CHARACTERS:,} characters in a cell (“{text[:40]}…”)")
    if not style and text.startswith(FORMULA_STARTS):
        style = _QUOTED_STYLE  # stays text even after someone edits the cell
    xml = _NOT_XML.sub(lambda match: f"_x{ord(match[0]):04X}_", escape_xml(text, quote=False))
    space = ' xml:space="preserve"' if text != text.strip() else ""
    return f'<c t="inlineStr"{style}><is><t{space}>{xml}</t></is></c>'


def _xlsx_cell(value: Any) -> str:
    plain = _plain(value)
    if plain is None or plain == "":
        return "<c/>"
    if isinstance(plain, str) or math.isinf(plain):
        return _text_cell(str(plain))
    return f"<c><v>{plain!r}</v></c>"


def _worksheet(sheet: Sheet) -> Iterator[str]:
    if len(sheet.columns) > EXCEL_MAX_COLUMNS:
        raise _too_large(f"{EXCEL_MAX_COLUMNS:,} columns")
    recent_text = lru_cache(maxsize=1024)(_xlsx_cell)  # most cells repeat a few codes
    headings = "".join(_text_cell(str(column), _HEADING_STYLE) for column in sheet.columns)
    yield (
        f'{_DECLARATION}<worksheet xmlns="{_MAIN}"><sheetViews><sheetView workbookViewId="0">'
        '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>'
        f'<sheetFormatPr defaultColWidth="16" defaultRowHeight="15"/><sheetData><row r="1">{headings}</row>'
    )
    for number, row in enumerate(sheet.rows, 2):
        if number > EXCEL_MAX_ROWS:
            raise _too_large(f"{EXCEL_MAX_ROWS:,} rows")
        cells = "".join([recent_text(cell) if type(cell) is str else _xlsx_cell(cell) for cell in row])
        yield f'<row r="{number}">{cells}</row>'
    yield "</sheetData></worksheet>"


def _too_large(limit: str) -> Refusal:
    return Refusal(f"Excel holds at most {limit}. Export this table as CSV.", code="too_large_for_excel")


def _sheet_name(wanted: str, *, taken: Sequence[str]) -> str:
    """The nearest name that Excel allows: short, unique, and free of its reserved characters."""
    allowed = re.sub(r"[\[\]:*?/\\\x00-\x1f]", " ", wanted)
    used = {"history", *(name.casefold() for name in taken)}  # Excel keeps “History” for itself
    suffixes = (f" {number}" if number > 1 else "" for number in count(1))
    names = ((allowed[: EXCEL_MAX_NAME - len(suffix)].strip("' ") or "Sheet") + suffix for suffix in suffixes)
    return next(name for name in names if name.casefold() not in used)


def _relationships(targets: Iterable[tuple[str, str]]) -> str:
    links = "".join(
        f'<Relationship Id="rId{number}" Type="{_RELATIONS}/{kind}" Target="{target}"/>'
        for number, (kind, target) in enumerate(targets, 1)
    )
    return f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">{links}</Relationships>'


def _workbook_parts(names: Sequence[str]) -> dict[str, str]:
    parts = [("worksheet", f"worksheets/sheet{number}.xml") for number in range(1, len(names) + 1)]
    parts.append(("styles", "styles.xml"))
    content_types = "".join(
        f'<Override PartName="/xl/{path}" '
        f'ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.{kind}+xml"/>'
        for kind, path in [("sheet.main", "workbook.xml"), *parts]
    )
    sheets = "".join(
        f'<sheet name="{escape_xml(name)}" sheetId="{number}" r:id="rId{number}"/>'
        for number, name in enumerate(names, 1)
    )
    return {
        "[Content_Types].xml": (
            f'<Types xmlns="{_SCHEMAS}/package/2006/content-types">'
            '<Default Extension="rels" '
            'ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
            f'<Default Extension="xml" ContentType="application/xml"/>{content_types}</Types>'
        ),
        "_rels/.rels": _relationships([("officeDocument", "xl/workbook.xml")]),
        "xl/_rels/workbook.xml.rels": _relationships(parts),
        "xl/workbook.xml": (
            f'<workbook xmlns="{_MAIN}" xmlns:r="{_RELATIONS}"><bookViews><workbookView/></bookViews>'
            f"<sheets>{sheets}</sheets></workbook>"
        ),
        "xl/styles.xml": _STYLES,
    }
