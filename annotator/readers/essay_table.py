"""A table with one essay to a row."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from hashlib import sha256

from analysis.errors import Refusal
from annotator.readers import limits
from annotator.readers.columns import ESSAY_COLUMNS, rename
from annotator.readers.groups import (
    FROM_NATIONALITY,
    REFERENCE_LANGUAGE,
    language_name,
    language_of_country,
    proficiency_name,
)
from annotator.readers.reading import Reading
from annotator.readers.records import EssayRecord
from annotator.readers.tables import Table
from annotator.scheme.definition import fold

_YES_OR_NO = dict.fromkeys(("yes", "y", "true", "t", "1"), True) | dict.fromkeys(
    ("no", "n", "false", "f", "0"), False
)


PELIC_LEVELS = {"2": "A2/B1", "3": "B1", "4": "B1+/B2", "5": "B2+/C1"}
_PELIC_PARSES = ("tokens", "tok_lem_POS")
_COUNTRY_COLUMNS = ("nationality", "country")


class EssayTable(Reading):
    def __init__(self, table: Table) -> None:
        super().__init__(table.file_name, f"Table of essays ({table.format})")
        self._table = table
        self._columns = essay_columns(table.header, table.header_place)
        self.columns = table.roles(self._columns, ESSAY_COLUMNS)
        names = set(map(fold, table.written_header))
        if names >= {"answerid", "anonid", "courseid"}:
            self.corpus, self.format = "PELIC", f"PELIC ({table.format})"
        elif names >= {"writingid", "learnerid", "nationality", "cefr"}:
            self.corpus, self.format = "EFCAMDAT", f"EFCAMDAT, cleaned ({table.format})"

    def essays(self) -> Iterator[EssayRecord]:
        unwanted = {*ESSAY_COLUMNS, *(_PELIC_PARSES if self.corpus == "PELIC" else ())}
        other_columns = [name for name in self._columns if name not in unwanted]
        found = False
        for number, cells in self._table.rows(self.warn):
            row = dict(zip(self._columns, cells, strict=True))
            place = self._table.place(number)
            if not row["text"].strip():
                self.warn(place, "the text is empty, so the row is left out.")
                continue
            found = True
            yield self._as_published(essay_from_row(row, other_columns, place))
        if not found:
            raise Refusal(f"{self.file_name} has no essays: its text column is empty.", code="empty_file")

    def _as_published(self, essay: EssayRecord) -> EssayRecord:
        if self.corpus == "EFCAMDAT":  # its l1 column was made from the nationality
            return replace(essay, metadata=essay.metadata | FROM_NATIONALITY)
        if self.corpus != "PELIC":
            return essay
        if essay.metadata.get("version", "1") != "1":
            self.warn(
                self.file_name, "versions 2 and 3 revise a text. For first drafts, keep only version 1."
            )
        level = PELIC_LEVELS.get(essay.metadata.get("level_id", ""), "")
        return replace(essay, proficiency=essay.proficiency or level)


def essay_columns(header: Sequence[str], place: str) -> list[str]:
    """A bare "ID" is the essay's, unless the essay has another."""
    names = rename(header, ESSAY_COLUMNS, place)
    unnamed = [name for name in ("essay_id", "writer_id") if name not in names]
    return rename(names, dict.fromkeys(unnamed[:1], ("id",)), place)


def essay_from_row(row: Mapping[str, str], other_columns: Sequence[str], place: str) -> EssayRecord:
    text, corrected = row.get("text", ""), row.get("text_corrected", "")
    limits.check_essay(text, place)
    limits.check_essay(corrected, place)
    l1 = language_name(row.get("l1", ""))
    metadata = {name: value for name in other_columns if (value := row[name].strip())}
    if "l1" not in row:
        countries = (value for name, value in metadata.items() if name.lower() in _COUNTRY_COLUMNS)
        if l1 := language_of_country(next(countries, "")):
            metadata |= FROM_NATIONALITY
    writer_id = row.get("writer_id", "").strip()
    essay_id = row.get("essay_id", "").strip() or stable_id(writer_id, l1, text)
    return EssayRecord(
        essay_id=essay_id,
        writer_id=writer_id or essay_id,
        l1=l1,
        proficiency=proficiency_name(row.get("proficiency", "")),
        topic=row.get("topic", "").strip(),
        text=text,
        text_corrected=corrected if corrected.strip() else "",
        source=row.get("source", "").strip(),
        is_reference=_is_reference(row.get("is_reference", "").strip(), l1, place),
        metadata=metadata,
        place=place,
    )


def stable_id(*content: str) -> str:
    """An id that survives renaming, sorting and resaving the file."""
    return "e" + sha256("\0".join(content).encode()).hexdigest()[:12]


def _is_reference(cell: str, l1: str, place: str) -> bool:
    if not cell:
        return l1 == REFERENCE_LANGUAGE
    if cell.lower() not in _YES_OR_NO:
        raise Refusal(f"{place}: is_reference is “{cell[:40]}”. Use yes or no.", code="bad_value")
    return _YES_OR_NO[cell.lower()]
