"""A table with one coded noun phrase to a row, in the product's columns or the thesis's."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache, partial

lazy from pandas import DataFrame

from analysis.errors import Refusal
from annotator.readers.columns import ESSAY_COLUMNS, coded_columns, rename
from annotator.readers.essay_table import essay_from_row, stable_id
from annotator.readers.groups import language_name, proficiency_name
from annotator.readers.reading import Reading
from annotator.readers.records import CodedRecord, EssayRecord
from annotator.readers.tables import Table
from annotator.scheme import Field, Scheme
from annotator.scheme.definition import fold

_OFFSET = re.compile(r"(\d{1,9})(?:[.,]0+)?")
_IN_THOUSANDS = re.compile(r"(?!0)\d{1,3}[.,\s]\d{3}")
_PADDED_ESSAY_ID = re.compile(r"(?:^|/)(0[0-9]+)#")  # as it stands in an np_id
_EXPORT_COLUMNS = {"np_id", "status", "source"}
_EMPTY = ("", "NA")  # R writes NA for an empty cell


def holds_codes(header: Sequence[str], scheme: Scheme) -> bool:
    """A table of essays may have a column called "number" or "form" too, so one field is not enough."""
    fields = sum(scheme.field_spelled(name) is not None for name in header)
    names = set(map(fold, header))
    has_phrases = not names.isdisjoint({"npid", "phrase", "headstart"})
    has_texts = not names.isdisjoint({"text", "essay", "essaytext", "fulltext"})
    lists_files = not names.isdisjoint({"file", "filename"})
    return fields >= 3 or (fields > 0 and (has_phrases or not (has_texts or lists_files)))


class CodedTable(Reading):
    kind = "codes"

    def __init__(self, table: Table, scheme: Scheme) -> None:
        super().__init__(table.file_name, f"Coded table ({table.format})")
        self._table = table
        self._scheme = scheme
        known = coded_columns(scheme)
        names = {fold(name) for name in table.header}
        self._is_export = names >= set(map(fold, _EXPORT_COLUMNS))
        known = {**known, "status": ()} if self._is_export else known
        # Where a scheme groups levels, an export has the group under the field's name, and the level here.
        self._fine = {f.id: f"{f.name}_fine" for f in scheme.fields if fold(f"{f.name}_fine") in names}
        known = {**known, **dict.fromkeys(self._fine.values(), ())}
        self._columns = rename(table.header, known, table.header_place)
        self.columns = table.roles(self._columns, known)
        self._other_columns = [name for name in self._columns if name not in known]
        self._fields = [
            (field, lru_cache(maxsize=256)(partial(_level_id, field)))
            for field in scheme.fields
            if field.name in self._columns
        ]
        self._essay_columns = [name for name in self._columns if name in ESSAY_COLUMNS or name not in known]

    def essays(self) -> Iterator[EssayRecord]:
        """Each essay once, as its first row describes it."""
        seen = set()
        for record in self.codes():
            if (key := (record.essay.source, record.essay.essay_id)) not in seen:
                seen.add(key)
                yield record.essay

    def codes(self) -> Iterator[CodedRecord]:
        phrases_so_far: Counter[tuple[str, ...]] = Counter()
        described = None
        for number, cells in self._table.rows(self.warn):
            row = dict(zip(self._columns, cells, strict=True))
            place = self._table.place(number)
            values = self._values(row, place)
            if not (values or row.get("phrase", "").strip() or row.get("text", "").strip()):
                self.warn(place, "the row has no phrase and no codes, so it is left out.")
                continue
            if not row.get("essay_id", "").strip() and not row.get("text"):
                row["essay_id"] = _essay_id_without_text(row)
            _restore_zeros(row)
            # An essay's rows mostly follow one another, and then share one record.
            if (about := [row.get("essay_id"), *map(row.get, self._essay_columns)]) != described:
                described, essay = about, essay_from_row(row, self._other_columns, place)
            start, end = _span(row, "start", "end", place)
            head_start, head_end = _span(row, "head_start", "head_end", place)
            _check_head(start, end, head_start, head_end, place)
            coder = row.get("coder", "").strip()
            np_id = row.get("np_id", "").strip()
            if not np_id and head_start is not None:
                np_id = f"{essay.essay_id}:{head_start}"
            elif not np_id and start is not None and end is not None:
                np_id = f"{essay.essay_id}:{start}-{end}"
            elif not np_id:
                key = (essay.source, essay.essay_id, coder)
                phrases_so_far[key] += 1
                np_id = f"{essay.essay_id}#{phrases_so_far[key]}"
            status = row["status"].strip().lower() if self._is_export else ""
            if status == "suggested":
                raise Refusal(
                    f"{place}: this row of a trial dataset holds suggestions, which are nobody’s codes. "
                    "Edit and import an export instead.",
                    code="bad_value",
                )
            yield CodedRecord(
                essay=essay,
                np_id=np_id,
                start=start,
                end=end,
                head_start=head_start,
                head_end=head_end,
                left=row.get("left", ""),
                phrase=row.get("phrase", ""),
                right=row.get("right", ""),
                values=values,
                empty_fields=tuple([field.id for field, _ in self._fields if field.id not in values]),
                coder=coder,
                has_own_id=bool(row.get("np_id", "").strip()),
                status=status,
                check=row.get("row_check", "").strip(),
                place=place,
            )

    def _values(self, row: Mapping[str, str], place: str) -> dict[str, str]:
        values = {}
        for field, level_id_of in self._fields:
            cell = row[field.name]
            if field.id in self._fine:
                cell = _finer(field, cell, row[self._fine[field.id]], place)
            if level_id := level_id_of(cell):
                values[field.id] = level_id
            elif level_id is None:
                raise _unknown_level(field, cell, place)
        for rule in self._scheme.dependencies:
            level, cause = values.get(rule.field), values.get(rule.on_field)
            if level and cause and (level == rule.level) != (cause in rule.on_levels):
                field, other = self._scheme.by_id[rule.field], self._scheme.by_id[rule.on_field]
                self.warn(
                    place,
                    f"{field.name} “{field.level_names[level]}” does not go with "
                    f"{other.name} “{other.level_names[cause]}”."
                    + " Both are kept as given."
                    * (not self._is_export),
                )
        return values


def normalise_codes(frame: DataFrame, scheme: Scheme, file_name: str) -> DataFrame:
    """A table from `read_table`, with the scheme's names for its columns and levels."""
    frame = frame.set_axis(rename(list(frame.columns), coded_columns(scheme), file_name), axis="columns")
    spellers: dict[str, Callable[[str], str | None]] = {
        "l1": language_name,
        "proficiency": proficiency_name,
        **{field.name: partial(_level_name, field) for field in scheme.fields},
    }
    fields = {field.name: field for field in scheme.fields}
    for column in [name for name in frame.columns if name in spellers]:
        names = {spelling: spellers[column](spelling) for spelling in frame[column].unique()}
        for spelling, name in names.items():
            if name is None:
                row = (frame[column] == spelling).idxmax()
                raise _unknown_level(fields[column], spelling, f"{file_name}, row {row}")
        if any(spelling != name for spelling, name in names.items()):
            frame[column] = frame[column].map(names)
    return frame


def _level_id(field: Field, spelling: str) -> str | None:
    """Empty for an empty cell, and None for a spelling that is no level."""
    if spelling.strip() and (level := field.level_spelled(spelling)):
        return level.id
    return "" if spelling.strip() in _EMPTY else None


def _finer(field: Field, group: str, level: str, place: str) -> str:
    level_id = _level_id(field, level)
    if level_id and group.strip() and fold(group) not in (fold(field.coarse_names[level_id]), fold(level)):
        raise Refusal(
            f"{place}: {field.name}_fine is “{level[:60]}”, which is not in the group “{group[:60]}”. "
            f"Give the level in {field.name}_fine, and empty {field.name}.",
            code="unknown_level",
        )
    return level if level.strip() else group


def _level_name(field: Field, spelling: str) -> str | None:
    level_id = _level_id(field, spelling)
    return field.level_names[level_id] if level_id else level_id


def _unknown_level(field: Field, spelling: str, place: str) -> Refusal:
    return Refusal(
        f"{place}: “{' '.join(spelling.split())[:60]}” is not a level of {field.name}. "
        f"Use one of: {', '.join(field.level_names.values())}.",
        code="unknown_level",
    )


def _essay_id_without_text(row: Mapping[str, str]) -> str:
    """A writer's rows on one topic are one essay. With no writer either, nothing ties two rows together."""
    writer_id, topic = row.get("writer_id", "").strip(), row.get("topic", "").strip()
    if writer_id:
        return stable_id(writer_id, topic) if topic else writer_id
    return stable_id(np_id) if (np_id := row.get("np_id", "").strip()) else stable_id(*row.values())


def _restore_zeros(row: dict[str, str]) -> None:
    """Excel saves the essay id 007 of a CSV file as 7, but leaves the np_id “007#21” alone."""
    padded, given = _PADDED_ESSAY_ID.search(row.get("np_id", "")), row.get("essay_id", "")
    if padded and given.isdigit() and given.zfill(len(padded[1])) == padded[1]:
        row["essay_id"] = padded[1]
        if row.get("writer_id") == given:
            row["writer_id"] = padded[1]


def _span(row: Mapping[str, str], first: str, last: str, place: str) -> tuple[int | None, int | None]:
    start, end = _offset(row, first, place), _offset(row, last, place)
    if start is not None and end is not None and end <= start:
        raise Refusal(f"{place}: {last} ({end}) must be greater than {first} ({start}).", code="bad_value")
    return start, end


def _check_head(
    start: int | None, end: int | None, head_start: int | None, head_end: int | None, place: str
) -> None:
    given = [offset for offset in (start, head_start, head_end, end) if offset is not None]
    if given != sorted(given):
        raise Refusal(f"{place}: the head must lie between start and end.", code="bad_value")


def _offset(row: Mapping[str, str], column: str, place: str) -> int | None:
    cell = row.get(column, "").strip()
    if cell in (*_EMPTY, "NaN", "n/a"):
        return None
    match, in_thousands = _OFFSET.fullmatch(cell), _IN_THOUSANDS.fullmatch(cell)
    if match and in_thousands:
        raise Refusal(
            f"{place}: {column} is “{cell}”, which may be {match[1]} or {match[1]}000. "
            "Format the column without decimals or thousands separators.",
            code="bad_value",
        )
    if match or in_thousands:
        return int(match[1] if match else cell[:-4] + cell[-3:])
    raise Refusal(
        f"{place}: {column} is “{cell[:40]}”, but must be a whole number of characters, from 0.",
        code="bad_value",
    )
