"""Reports as plain data, rendered as one self-contained HTML page."""

from analysis.report.blocks import (
    Block,
    Chart,
    Findings,
    KeyFigure,
    KeyFigures,
    Note,
    Paragraph,
    Quotation,
    Quotations,
    Report,
    Section,
    Table,
)
from analysis.report.numbers import format_number, format_p
from analysis.report.page import render

__all__ = [
    "Block",
    "Chart",
    "Findings",
    "KeyFigure",
    "KeyFigures",
    "Note",
    "Paragraph",
    "Quotation",
    "Quotations",
    "Report",
    "Section",
    "Table",
    "format_number",
    "format_p",
    "render",
]
