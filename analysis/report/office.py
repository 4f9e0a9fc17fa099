"""A report's tables for Excel and Word, numbered as on the page."""

from collections.abc import Iterator
from io import BytesIO

from analysis.documents import Heading, JournalTable, write_docx
from analysis.report.blocks import Findings, Note, Paragraph, Report, Section, Table, walk
from analysis.spreadsheets import Sheet, write_xlsx

MAX_WORD_ROWS, MAX_WORD_COLUMNS = 60, 12  # larger tables suit no page


def workbook(report: Report) -> bytes:
    """A list of contents, then one sheet per table, at full precision."""
    tables = list(enumerate((block for block in walk(report.sections) if isinstance(block, Table)), 1))
    contents = [(f"Table {number}", table.caption, table.note) for number, table in tables]
    caveat = [("Note", report.banner, "")] if report.banner else []
    sheets = [Sheet("Contents", ["Sheet", report.title, "Note"], [*caveat, *contents])]
    for number, table in tables:
        rows = table.data.itertuples(index=False, name=None)
        sheets.append(Sheet(f"Table {number}", table.shown_headings, rows))
    write_xlsx(file := BytesIO(), sheets)
    return file.getvalue()


def word_document(report: Report) -> bytes:
    """The text and the tables, as a journal prints them."""
    write_docx(file := BytesIO(), report.title, _parts(report))
    return file.getvalue()


def _fits_a_page(table: Table) -> bool:
    return len(table.data) <= MAX_WORD_ROWS and len(table.data.columns) <= MAX_WORD_COLUMNS


def _parts(report: Report) -> Iterator[str | Heading | JournalTable]:
    yield from filter(None, [report.banner, report.subtitle])
    for block in walk(report.sections):
        if isinstance(block, Section):
            yield Heading(block.title)
        elif isinstance(block, Findings):
            yield from block.items
        elif isinstance(block, Paragraph | Note):
            yield block.text
        elif isinstance(block, Table) and _fits_a_page(block):
            rows = block.shown_rows()
            yield JournalTable(block.caption, block.shown_headings, rows, block.note, block.number_columns)
        elif isinstance(block, Table):
            note = f"This table has {len(block.data):,} rows and {len(block.data.columns)} columns."
            yield JournalTable(block.caption, ["See the Excel workbook"], [], note)
