"""Word files of paragraphs and journal-style tables, ready to paste into a manuscript."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import docx
from docx.document import Document
from docx.enum.section import WD_ORIENT
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Pt, RGBColor
from docx.table import _Cell

MAX_UPRIGHT_COLUMNS = 6
MAX_UNBROKEN_ROWS = 20
_NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class JournalTable:
    caption: str
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]  # already formatted
    note: str = ""
    right_aligned: Collection[int] = ()  # positions of the columns of figures


def write_docx(file: Path | IO[bytes], title: str, parts: Iterable[str | Heading | JournalTable]) -> None:
    """Write the parts in order; a string is a paragraph, and tables are numbered."""
    document = _blank_document(_legal(title))
    tables = 0
    for part in parts:
        if isinstance(part, JournalTable):
            tables += 1
            _add_table(document, part, tables)
        elif isinstance(part, Heading):
            document.add_heading(_legal(part.text), 2)
        else:
            document.add_paragraph(_legal(part))
    document.save(str(file) if isinstance(file, Path) else file)


def _legal(text: str) -> str:
    return _NOT_XML.sub(" ", text)


def _blank_document(title: str) -> Document:
    document = docx.Document()
    properties = document.core_properties
    properties.title, properties.author, properties.comments = title[:255], "", ""
    document.styles["Normal"].font.name = "Times New Roman"
    for name in ("Heading 1", "Heading 2"):
        document.styles[name].font.color.rgb = RGBColor(0, 0, 0)
    cells = document.styles.add_style("Table Text", document.styles["Normal"].type)
    cells.base_style = document.styles["Normal"]
    cells.font.size = Pt(9)
    cells.paragraph_format.space_before = cells.paragraph_format.space_after = Pt(2)
    document.add_heading(title, 1)
    return document


def _add_table(document: Document, table: JournalTable, number: int) -> None:
    page = document.sections[0]
    if len(table.columns) > MAX_UPRIGHT_COLUMNS and page.orientation != WD_ORIENT.LANDSCAPE:
        page.orientation = WD_ORIENT.LANDSCAPE
        page.page_width, page.page_height = page.page_height, page.page_width

    caption = document.add_paragraph()
    caption.paragraph_format.keep_with_next = True
    caption.add_run(f"Table {number}\n").bold = True
    caption.add_run(_legal(table.caption)).italic = True

    grid = document.add_table(rows=0, cols=len(table.columns))
    style_id = document.styles["Table Text"].style_id
    for position, texts in enumerate([table.columns, *table.rows]):
        row = grid.add_row()
        if position == 0:
            row._tr.get_or_add_trPr().append(OxmlElement("w:tblHeader"))  # repeats on each page
        rules = ["top", "bottom"] if position == 0 else ["bottom"] if position == len(table.rows) else []
        for column, (cell, text) in enumerate(zip(row.cells, texts, strict=True)):
            paragraph = cell.paragraphs[0]
            paragraph._p.style = style_id  # by name, python-docx searches all styles for each cell
            paragraph.add_run(_legal(text))
            if len(table.rows) <= MAX_UNBROKEN_ROWS:
                paragraph.paragraph_format.keep_with_next = True  # on one page, with its note
            if column in table.right_aligned:
                paragraph.alignment = WD_ALIGN_PARAGRAPH.RIGHT
            if rules:
                _rule(cell, rules)

    note = document.add_paragraph(style="Table Text")
    note.paragraph_format.space_after = Pt(14)
    if table.note:
        note.add_run("Note. ").italic = True
        note.add_run(_legal(table.note))


def _rule(cell: _Cell, edges: Sequence[str]) -> None:
    borders = OxmlElement("w:tcBorders")
    for edge in edges:
        borders.append(OxmlElement(f"w:{edge}", {qn("w:val"): "single", qn("w:sz"): "6"}))
    cell._tc.get_or_add_tcPr().append(borders)
