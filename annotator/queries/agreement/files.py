"""Agreement as a workbook, and as a Word file to paste into a manuscript."""

from collections.abc import Iterator
from typing import IO, Any

import pandas as pd

from analysis import agreement
from analysis.documents import Heading, JournalTable, write_docx
from analysis.spreadsheets import Sheet
from annotator.queries.agreement import wording
from annotator.queries.agreement.tables import Tables, by_pair
from annotator.queries.blindness import describe_withheld


def main_sheet(tables: Tables) -> Sheet:
    return _sheet("Agreement", tables.fields)


def _sheet(name: str, frame: pd.DataFrame) -> Sheet:
    """No figure should be read without its basis, so that comes straight after the field."""
    leading = [column for column in ("field", "basis") if column in frame]
    return Sheet.from_frame(name, frame[[*leading, *frame.columns.drop(leading)]])


def all_sheets(tables: Tables) -> list[Sheet]:
    frames = {
        "Pairs": tables.on_each_basis(by_pair),
        "Levels": tables.on_each_basis(agreement.level_table),
        "Confusions": tables.on_each_basis(agreement.confusion_table),
        "Candidates": tables.candidates,
    }
    about = [
        *(("Caution", caution) for caution in _cautions(tables)),
        *((f"Basis “{basis}”", wording.explanation_of(basis)) for basis in tables.fields.basis.unique()),
        ("Methods", wording.methods(tables)),
    ]
    return [
        main_sheet(tables),
        *(_sheet(name, frame) for name, frame in frames.items()),
        Sheet("About", ["about", "this file"], about, {"about": 22.0, "this file": 160.0}),
    ]


def write_word(file: IO[bytes], tables: Tables) -> None:
    kind = "Intra-rater agreement" if tables.codes.recoder else "Inter-rater agreement"
    parts: list[str | Heading | JournalTable] = [
        *_cautions(tables),
        Heading("Method"),
        wording.methods(tables),
    ]
    for basis, rows in tables.fields.groupby("basis", sort=False):
        parts.append(_journal_table(str(basis), list(rows.itertuples()), tables))
    write_docx(file, f"{kind}: {tables.codes.project.name}", parts)


def _cautions(tables: Tables) -> Iterator[str]:
    if tables.codes.project.is_demo:
        yield wording.DEMO
    if tables.codes.withheld:
        yield f"These figures are incomplete. {describe_withheld(tables.codes.withheld)}"


def _journal_table(basis: str, rows: list[Any], tables: Tables) -> JournalTable:
    codes, with_share = tables.codes, basis == "assisted"
    columns = ["Field", "n", *["Accepted (%)"] * with_share, "Agreement (%)", *wording.FIGURES.values()]
    cells = [
        [
            wording.label_of(row, codes),
            f"{row.n:,}",
            *([wording.percent(row.percent_accepted)] if with_share else []),
            wording.percent(row.percent),
            *(" ".join(wording.coefficient(row, name)).strip() for name in wording.FIGURES),
        ]
        for row in rows
    ]
    notes = [
        wording.explanation_of(basis),
        "n = noun phrases with at least two codes. Brackets hold 95% intervals.",
        *wording.notes_on(rows, codes),
    ]
    return JournalTable(
        wording.title_of(basis, codes), columns, cells, " ".join(notes), range(1, len(columns))
    )
