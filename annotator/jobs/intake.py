"""Reads an import's files through once, to learn which of their essays a project lacks."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from analysis.errors import Refusal
from annotator.actions.staging import text_hash
from annotator.models import Job
from annotator.readers import open_file
from annotator.readers.records import CodedRecord, EssayRecord

Key = tuple[str, str]  # source, essay id
MOST_WARNINGS = 200


class Intake:
    def __init__(self, job: Job, paths: Sequence[Path]) -> None:
        self.job = job
        self.readings = {path: open_file(path, job.project.scheme) for path in paths}
        stored = list(job.project.essays.values_list("source", "given_id", "text_hash"))
        self._hashes = {(source, given_id): digest for source, given_id, digest in stored}
        self._source_of_text = {(given_id, digest): source for source, given_id, digest in stored if digest}
        self.new: set[Key] = set()
        self.present = 0
        self.has_texts = False
        for record in self._essays():
            self._note(record)

    def _key(self, record: EssayRecord, path: Path) -> Key:
        source = self.job.arguments.get("source") or record.source
        # Where nobody names the corpus, a renamed copy of a file is still the same file.
        source = source or self._source_of_text.get((record.essay_id, text_hash(record.text)))
        return source or path.stem, record.essay_id

    def _essays(self) -> Iterator[EssayRecord]:
        for path, reading in self.readings.items():
            for record in reading.essays():
                yield replace(record, source=self._key(record, path)[0])

    def _note(self, record: EssayRecord) -> None:
        key, digest = (record.source, record.essay_id), text_hash(record.text)
        if key not in self._hashes:
            self._hashes[key] = digest
            self.new.add(key)
            self.has_texts |= bool(digest)
        elif digest and digest != self._hashes[key]:
            raise Refusal(
                f"{record.place}: the corpus “{record.source}” already has an essay {record.essay_id} with "
                "another text. Change the id, or import the file under another corpus name.",
                code="id_taken",
            )
        elif key not in self.new:
            self.present += 1

    def unstaged_essays(self) -> Iterator[EssayRecord]:
        """The new essays, without those that an interrupted attempt has stored."""
        wanted = self.new - set(self.job.staged_essays.values_list("source", "given_id"))
        for record in self._essays():
            if (key := (record.source, record.essay_id)) in wanted:
                wanted.remove(key)
                yield record

    def codes(self) -> Iterator[tuple[Key, CodedRecord]]:
        for path, reading in self.readings.items():
            if reading.kind == "codes":
                yield from ((self._key(record.essay, path), record) for record in reading.codes())

    def warnings(self) -> list[str]:
        problems = [str(problem) for reading in self.readings.values() for problem in reading.problems]
        rest = len(problems) - MOST_WARNINGS
        return problems[:MOST_WARNINGS] + [f"There are {rest:,} more warnings."] * (rest > 0)
