"""What an import has read, in a temporary database on disk, so that memory does not grow with the files."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from dataclasses import fields, replace
from hashlib import sha256
from operator import attrgetter
from typing import Any

from annotator.actions.staging import text_hash
from annotator.models import Essay, Job, Project
from annotator.readers.records import CodedRecord, Correction, EssayRecord

_TABLES = """
PRAGMA journal_mode = OFF;
-- `part` is the suggested corpus name; `source` is null until it is settled.
-- `state` is new, present, gains_text (the project has its codes only) or staged (by an earlier attempt).
CREATE TABLE essays (n INTEGER PRIMARY KEY, part, source, id, writer, l1, level, digest, words, place,
                     state DEFAULT 'new', pk, targets);
CREATE TABLE records (n INTEGER PRIMARY KEY, record);
CREATE TABLE rows (essay INTEGER, np_id, record);
CREATE INDEX rows_of_essay ON rows (essay);
-- What to point out about an essay, if it is chosen in the end.
CREATE TABLE remarks (essay INTEGER, kind, place, message);
-- What the parser found in the essays that were drawn for a sample, here or by the preview.
CREATE TABLE parses (key PRIMARY KEY, found);
-- The project's own.
CREATE TABLE stored (pk INTEGER PRIMARY KEY, source, id, writer, l1, level, digest, targets, is_staged);
CREATE INDEX stored_by_id ON stored (id, source);
"""
_essay_cells = attrgetter(*(field.name for field in fields(EssayRecord)))
_row_cells = attrgetter(*(field.name for field in fields(CodedRecord) if field.name != "essay"))


class Spool:
    def __init__(self, project: Project, job: Job | None) -> None:
        self._database = sqlite3.connect("")
        self._database.executescript(_TABLES)
        self._database.create_function("draw", 2, _draw, deterministic=True)
        self.execute = self._database.execute
        self.executemany = self._database.executemany
        self.close = self._database.close
        if project.pk:
            self._load(project.essays.all(), is_staged=False)
        if job:
            self._load(job.staged_essays.all(), is_staged=True)

    def _load(self, essays: Any, *, is_staged: bool) -> None:
        columns = ("source", "given_id", "writer__given_id", "writer__l1", "proficiency", "text_hash")
        rows = essays.values_list("pk", *columns, "target_count").iterator()
        self.executemany(f"INSERT INTO stored VALUES (?, ?, ?, ?, ?, ?, ?, ?, {is_staged:d})", rows)

    def add_essay(self, essay: EssayRecord, part: str, source: str) -> int:
        cells = (essay.essay_id, essay.writer_id, essay.l1, essay.proficiency, text_hash(essay.text))
        number = self.execute(
            "INSERT INTO essays (part, source, id, writer, l1, level, digest, words, place) "
            "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (part, source or None, *cells, len(essay.text.split()), essay.place),
        ).lastrowid
        assert number is not None
        self._put(number, essay)
        return number

    def _put(self, number: int, essay: EssayRecord) -> None:
        self.execute("REPLACE INTO records VALUES (?, ?)", (number, json.dumps(_essay_cells(essay))))

    def revise_essay(self, number: int, essay: EssayRecord) -> None:
        self._put(number, essay)
        self.execute(
            "UPDATE essays SET id = ?, writer = ?, l1 = ?, level = ?, digest = ?, words = ? WHERE n = ?",
            (
                *(essay.essay_id, essay.writer_id, essay.l1, essay.proficiency),
                *(text_hash(essay.text), len(essay.text.split()), number),
            ),
        )

    def essay(self, number: int) -> EssayRecord:
        query = "SELECT record, source, id FROM records JOIN essays USING (n) WHERE n = ?"
        record, source, essay_id = self.execute(query, (number,)).fetchone()
        essay = EssayRecord(*json.loads(record))
        corrections = tuple(Correction(*cells) for cells in essay.corrections)
        writer_id = essay_id if essay.writer_id == essay.essay_id else essay.writer_id
        return replace(
            essay, essay_id=essay_id, writer_id=writer_id, source=source or "", corrections=corrections
        )

    def add_row(self, essay: int, row: CodedRecord) -> None:
        record = json.dumps([row.essay.metadata, *_row_cells(row)])
        self.execute("INSERT INTO rows VALUES (?, ?, ?)", (essay, row.np_id, record))

    def rows(self, number: int, essay: EssayRecord) -> Iterator[tuple[CodedRecord, dict[str, str]]]:
        """An essay's coded rows, each with its cells in the table's other columns."""
        query = "SELECT np_id, record FROM rows WHERE essay = ? ORDER BY rowid"
        for np_id, record in self.execute(query, (number,)).fetchall():
            others, _, *cells = json.loads(record)
            yield CodedRecord(essay, np_id, *cells), others

    def remark(self, essay: int, kind: str, place: str, message: str) -> None:
        self.execute("INSERT INTO remarks VALUES (?, ?, ?, ?)", (essay, kind, place, message))

    def value(self, query: str, *parameters: object) -> Any:
        row = self.execute(query, parameters).fetchone()
        return row[0] if row else None

    def stored_essays(self, numbers: Iterable[int]) -> dict[int, Essay]:
        keys = {number: self.value("SELECT pk FROM essays WHERE n = ?", number) for number in numbers}
        essays = Essay.objects.in_bulk(keys.values())
        return {number: essays[pk] for number, pk in keys.items() if pk in essays}


def _draw(seed: int, name: str) -> bytes:
    """An essay's place in the random order. It depends on neither the files' order nor the other essays."""
    return sha256(f"{seed}:{name}".encode()).digest()[:8]
