"""A table with one essay to a row."""

from collections.abc import Iterator, Mapping, Sequence
from hashlib import sha256

from analysis.errors import Refusal
from annotator.readers import limits
from annotator.readers.columns import ESSAY_COLUMNS, rename
from annotator.readers.groups import REFERENCE_LANGUAGE, language_name, proficiency_name
from annotator.readers.reading import Reading
from annotator.readers.records import EssayRecord
from annotator.readers.tables import Table

_YES_OR_NO = dict.fromkeys(("yes", "y", "true", "t", "1"), True) | dict.fromkeys(
    ("no", "n", "false", "f", "0"), False
)


class EssayTable(Reading):
    def __init__(self, table: Table) -> None:
        super().__init__(table.file_name, table.format)
        self._table = table
        self._columns = _essay_columns(table.header, table.header_place)
        if "text" not in self._columns:
            raise Refusal(
                f"{table.header_place}: there is no “text” column, and none of codes. The columns are: "
                f"{', '.join(name[:40] for name in table.header[:20])}. Name the essays' column “text”.",
                code="missing_column",
            )
        if "l1" not in self._columns:
            self.warn(table.header_place, "there is no “l1” column, so the writers have no first language.")

    def essays(self) -> Iterator[EssayRecord]:
        other_columns = [name for name in self._columns if name not in ESSAY_COLUMNS]
        found = False
        for number, cells in self._table.rows(self.warn):
            row = dict(zip(self._columns, cells, strict=True))
            place = self._table.place(number)
            if not row["text"].strip():
                self.warn(place, "the text is empty, so the row is left out.")
                continue
            essay = essay_from_row(row, other_columns, place)
            if "l1" in row and not essay.l1:
                self.warn(place, "the first language (l1) is empty.")
            found = True
            yield essay
        if not found:
            raise Refusal(f"{self.file_name} has no essays: its text column is empty.", code="empty_file")


def _essay_columns(header: Sequence[str], place: str) -> list[str]:
    """A bare "ID" is the essay's, unless the essay has another."""
    names = rename(header, ESSAY_COLUMNS, place)
    unnamed = [name for name in ("essay_id", "writer_id") if name not in names]
    return rename(names, dict.fromkeys(unnamed[:1], ("id",)), place)


def essay_from_row(row: Mapping[str, str], other_columns: Sequence[str], place: str) -> EssayRecord:
    text, corrected = row.get("text", ""), row.get("text_corrected", "")
    limits.check_essay(text, place)
    limits.check_essay(corrected, place)
    l1 = language_name(row.get("l1", ""))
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
        metadata={name: value for name in other_columns if (value := row[name].strip())},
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
