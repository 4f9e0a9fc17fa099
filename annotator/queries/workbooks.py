"""The sheets of an export: the codes, a codebook, and what the file is."""

from collections.abc import Iterator, Sequence
from typing import Any

from django.utils import timezone

from analysis.spreadsheets import Sheet, maybe_number
from annotator.models import Dataset
from annotator.queries.phrase_table import (
    LEADING_COLUMNS,
    OFFSET_COLUMNS,
    TRAILING_COLUMNS,
    PhraseTable,
    fine_column,
    own_columns,
)
from annotator.scheme import Field, Scheme

CONTEXT_WIDTHS = {"left": 55.0, "phrase": 28.0, "right": 55.0}
MEANINGS = {
    "np_id": "Identifies the noun phrase (NP) within its corpus.",
    "essay_id": "The essay’s id, as it was imported.",
    "writer_id": "The writer’s id, as it was imported. It is unique within a source.",
    "l1": "The writer’s first language.",
    "proficiency": "The writer’s level when writing the essay.",
    "start": "Where the NP starts in the essay’s text, in Unicode code points from 0.",
    "end": "The position just after the NP’s last character.",
    "head_start": "Where the head noun starts.",
    "head_end": "The position just after the head noun.",
    "left": "The words before the NP.",
    "phrase": "The NP as it was written.",
    "right": "The words after the NP.",
    "status": "How far the row’s codes can be trusted.",
    "source": "The corpus that the essay came from.",
    "row_check": "Lets npcoder tell your edits from its own later changes when the sheet is imported.",
    "is_reference": "Whether the writer is in the reference group, the “natives”: yes or no.",
    "topic": "The essay’s topic.",
}
STATUSES = {
    "final": "Each value was adjudicated, or is that of the sole coder or of all coders.",
    "suggested": "In a trial dataset: suggestions stand in for some codes.",
    "unsettled": "Coders differ. The fields on which they differ are empty.",
    "unfinished": "Some fields are not coded yet. What the parser filled stands in where it can.",
}
FILLS = {
    "auto": "Filled by the parser; coders could correct it.",
    "prefilled": "Offered by the parser for coders to confirm.",
    "judged": "Judged by coders.",
}


def live_sheets(table: PhraseTable, *, everything: bool, withheld: str = "") -> list[Sheet]:
    def about() -> Iterator[tuple[str, str]]:  # runs after the codes are written, and so knows their counts
        yield "Project", table.project.name
        yield "Exported", f"{timezone.localtime():%Y-%m-%d %H:%M %Z}"
        yield "Contents", table.describe(everything=everything)
        if withheld:
            yield "Withheld", withheld

    codes = Sheet("Codes", table.columns, table.export_rows(everything=everything), CONTEXT_WIDTHS)
    return [codes, codebook(table.project.scheme, table.columns), _about(about())]


def frozen_sheets(dataset: Dataset) -> list[Sheet]:
    rows = dataset.read_rows()
    columns = next(rows)
    offsets = [columns.index(column) for column in OFFSET_COLUMNS]
    metadata = len(own_columns(dataset.scheme))

    def with_numbers(row: list[Any]) -> list[Any]:
        for position in offsets:
            row[position] = int(row[position]) if row[position] else None
        row[metadata:] = map(maybe_number, row[metadata:])
        return row

    about = [
        ("Project", dataset.project.name),
        ("Dataset", f"{dataset.number}{', a trial with suggestions' * dataset.with_suggestions}"),
        ("Frozen", f"{timezone.localtime(dataset.created_at):%Y-%m-%d %H:%M %Z}"),
        ("Contents", f"{dataset.rows:,} noun phrases."),
        *(("Note", note) for note in dataset.notes),
        ("SHA-256 of the CSV", dataset.checksum),
    ]
    codes = Sheet("Codes", columns, map(with_numbers, rows), CONTEXT_WIDTHS)
    return [codes, codebook(dataset.scheme, columns), _about(iter(about))]


def codebook(scheme: Scheme, columns: Sequence[str]) -> Sheet:
    """A row for each column, and under it one for each value that it can take."""
    coded = {field.name: _field_rows(field, scheme) for field in scheme.fields}
    coded |= {fine_column(field): _fine_rows(field) for field in scheme.fields if field.has_groups}
    rows: list[tuple[str, ...]] = []
    for column in columns:
        if column in (*LEADING_COLUMNS, *TRAILING_COLUMNS):
            entries = [("", MEANINGS[column], "")]
            entries += [(status, meaning, "") for status, meaning in STATUSES.items() if column == "status"]
        else:
            entries = coded.get(column, [("", "Came with the essay when it was imported.", "")])
        rows += [(column, *entry) for entry in entries]
    widths = {"column": 20.0, "value": 24.0, "meaning": 90.0, "example": 50.0}
    return Sheet("Codebook", list(widths), rows, widths)


def _field_rows(field: Field, scheme: Scheme) -> list[tuple[str, str, str]]:
    sentences = [f"{field.label}.", field.gloss, FILLS[field.fill]]
    for rule in scheme.dependencies:
        if rule.field == field.id:
            cause = scheme.by_id[rule.on_field]
            levels = " or ".join(cause.level_names[level] for level in rule.on_levels)
            sentences.append(f"It is {field.level_names[rule.level]} exactly when {cause.name} is {levels}.")
    rows = [("", " ".join(filter(None, sentences)), "")]
    for name in dict.fromkeys(field.coarse_names.values()):
        members = [level for level in field.levels if field.coarse_names[level.id] == name]
        if members[0].group:
            rows.append((name, f"Coded as {' or '.join(level.name for level in members)}.", ""))
        else:
            rows.append((name, members[0].gloss, members[0].example))
    return rows


def _fine_rows(field: Field) -> list[tuple[str, str, str]]:
    heading = ("", f"{field.label}, at the finer levels at which it was coded.", "")
    return [heading, *((level.name, level.gloss, level.example) for level in field.levels)]


def _about(facts: Iterator[tuple[str, str]]) -> Sheet:
    return Sheet("About", ["about", "this file"], facts, {"about": 22.0, "this file": 120.0})
