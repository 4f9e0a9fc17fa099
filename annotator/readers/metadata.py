"""A table without texts that describes essays, their writers, or something that the essays refer to."""

import re
from collections.abc import Iterator
from dataclasses import replace
from unicodedata import normalize

from analysis.errors import Refusal
from annotator.readers import limits
from annotator.readers.columns import ESSAY_COLUMNS
from annotator.readers.essay_table import PELIC_LEVELS, essay_columns, essay_from_row
from annotator.readers.groups import FROM_NATIONALITY
from annotator.readers.reading import Reading
from annotator.readers.records import EssayRecord
from annotator.readers.tables import Table
from annotator.scheme.definition import fold

_SUFFIX = re.compile(r"\.(txt|docx|xml)$")


def _key(name: str) -> str:
    """`007.TXT` and `7` are one, since Excel drops leading zeros."""
    key = _SUFFIX.sub("", normalize("NFC", name).strip().casefold().replace("\\", "/"))
    return key.lstrip("0") or "0" if key.isdigit() else key


class MetadataTable(Reading):
    kind = "metadata"

    def __init__(self, table: Table) -> None:
        super().__init__(table.file_name, f"Metadata table ({table.format})")
        self._table = table
        self._names = essay_columns(table.header, table.header_place)
        self.columns = table.roles(self._names, ESSAY_COLUMNS)
        folded = {fold(name): name for name in self._names}
        candidates = (folded[name] for name in ("essayid", "writerid", "code") if name in folded)
        self._key_column = next(candidates, self._names[0])
        written = fold(table.header[self._names.index(self._key_column)])
        self._key_is_vague = written == "id" or self._key_column not in ESSAY_COLUMNS
        self._others = [name for name in self._names if name not in {*ESSAY_COLUMNS, self._key_column}]
        self._is_icle = "llanguage" in map(fold, table.written_header)
        self.corpus = "TOEFL11" if "scorelevel" in map(fold, table.written_header) else ""
        self._rows: dict[str, tuple[int, list[str]]] = {}
        self._used: set[str] = set()

    def essays(self) -> Iterator[EssayRecord]:
        raise self.lacks_text()

    def lacks_text(self) -> Refusal:
        columns = ", ".join(name[:40] for name in self._table.written_header[:20])
        return Refusal(
            f"{self._table.header_place}: there is no “text” column, and none of codes. The columns are: "
            f"{columns}. Name the essays' column “text” or, if the table describes files, add those files.",
            code="missing_column",
        )

    def load(self) -> None:
        position = self._names.index(self._key_column)
        for count, (number, cells) in enumerate(self._table.rows(self.warn)):
            if count == limits.METADATA_ROWS:
                raise Refusal(f"{self.file_name} has over {count:,} rows, the limit.", code="too_large")
            cells = ["" if self._is_icle and cell.strip() == "-1" else cell.strip() for cell in cells]
            first, known = self._rows.setdefault(_key(cells[position]), (number, cells))
            for column, name in enumerate(self._names):
                if cells[position] and column != position and known[column] != cells[column]:
                    self._disagree(name, cells[position], first, number)
                    known[column] = ""

    def _disagree(self, column: str, key: str, first: int, number: int) -> None:
        if column in ESSAY_COLUMNS:
            raise Refusal(
                f"{self._table.place(number)}: “{key[:60]}” is also in row {first}, with another {column}. "
                "Remove one of the rows.",
                code="repeated_key",
            )
        self.warn(self.file_name, f"where rows with one id differ in “{column[:60]}”, it is left empty.")

    def _key_for(self, essay: EssayRecord) -> str | None:
        if self._key_column in essay.metadata:
            names = [essay.metadata[self._key_column]]
        elif self._key_is_vague:
            names = [essay.essay_id, essay.writer_id]
        else:
            names = [getattr(essay, self._key_column)]
        keys = {key for name in names if (key := _key(name)) in self._rows}
        if len(keys) > 1:
            raise Refusal(
                f"{self._table.header_place}: the ids could be essays’ or writers’. Name their column "
                "“essay_id” or “writer_id”.",
                code="ambiguous_key",
            )
        return keys.pop() if keys else None

    def describe(self, essay: EssayRecord) -> EssayRecord:
        """Fill what the essay's own file left open."""
        if (key := self._key_for(essay)) is None:
            return essay
        self._used.add(key)
        number, cells = self._rows[key]
        row = dict(zip(self._names, cells, strict=True))
        told = essay_from_row(row, self._others, self._table.place(number))
        is_guess = "l1_basis" in essay.metadata
        takes_l1 = bool(told.l1) and (not essay.l1 or (is_guess and "l1_basis" not in told.metadata))
        metadata = told.metadata | essay.metadata
        if "l1_basis" not in (told if takes_l1 else essay).metadata:
            metadata = {name: value for name, value in metadata.items() if name not in FROM_NATIONALITY}
        # A learner corpus's writer who gives English as their L1 is still one of its learners.
        takes_group = bool(row.get("is_reference")) or (takes_l1 and not is_guess)
        has_writer = essay.writer_id != essay.essay_id or not row.get("writer_id")
        course_level = PELIC_LEVELS.get(row.get("level_id", ""), "") if "course_id" in row else ""
        return replace(
            essay,
            writer_id=essay.writer_id if has_writer or self._key_column == "writer_id" else told.writer_id,
            l1=told.l1 if takes_l1 else essay.l1,
            proficiency=essay.proficiency or told.proficiency or course_level,
            topic=essay.topic or told.topic,
            source=essay.source or told.source,
            is_reference=told.is_reference if takes_group else essay.is_reference,
            metadata=metadata,
        )

    @property
    def is_used(self) -> bool:
        return bool(self._used)

    def report_unused_rows(self) -> None:
        """A list of writers may well be longer than the essays at hand, but a list of essays should not."""
        if self._key_column == "essay_id":
            for key, (number, _) in self._rows.items():
                if key not in self._used:
                    self.warn(self._table.place(number), "no essay has this id or file name.")
