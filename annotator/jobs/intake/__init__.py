"""Reads an import's files through once and checks them against the project, before anything is stored."""

import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path

from analysis.errors import Refusal
from annotator.actions.coded_tables import CodePlan, coded_twice
from annotator.actions.late_texts import as_rows
from annotator.jobs.attempt import Progress
from annotator.jobs.intake import identities
from annotator.jobs.intake.census import Census
from annotator.jobs.intake.naming import name_corpora
from annotator.jobs.intake.spool import Spool
from annotator.models import Job, Phrase, Project
from annotator.models.uploads import PARSES
from annotator.readers import Corpus, Reading, limits, open_corpus
from annotator.readers.choices import Choices
from annotator.readers.english import looks_english
from annotator.readers.locating import locate
from annotator.readers.records import CodedRecord, EssayRecord, Problem

ROWS_PER_TRANSACTION = 300
_HAS_ROWS = "EXISTS (SELECT 1 FROM rows WHERE essay = n)"
_WRITTEN_BY_EXTRACT = {"lemma", "review"}


class Intake:
    def __init__(self, project: Project, corpus: Corpus, choices: Choices, spool: Spool) -> None:
        self.project, self.corpus, self.choices, self.spool = project, corpus, choices, spool
        self.census = Census(choices)
        self.has_codes = any(reading.kind == "codes" for reading in corpus.readings)
        self.admitted = 0
        self.remarks: Counter[str] = Counter()  # by kind
        self._problems: dict[Problem, None] = {}
        self._about_phrases: set[str] = set()  # other columns that differ between the rows of an essay

    def warn(self, place: str, message: str) -> None:
        if len(self._problems) <= limits.PROBLEMS_LISTED:
            self._problems[Problem(place, message)] = None

    def problems(self) -> list[str]:
        """Those of the import come first, since they concern the essays that were chosen."""
        problems = [str(problem) for problem in (*self._problems, *self.corpus.problems)]
        most = limits.PROBLEMS_LISTED
        return problems[:most] + [f"Only the first {most:,} problems are listed."] * (len(problems) > most)

    def read(self, progress: Progress) -> None:
        self._check_choices()
        for part, reading in self.corpus.parts():
            spool_all = self._spool_rows if reading.kind == "codes" else self._spool_essays
            for count, _ in enumerate(spool_all(part, reading)):
                if count % 200 == 0:
                    progress(self.census.essays, 0, "Reading the files")
        if not self.census.essays:
            raise self.corpus.nothing_found()
        self.census.check_filters()
        if not self.count():
            raise Refusal("No essay passes all the filters together. Widen them.", code="nothing_chosen")
        progress(0, 0, "Checking the essays")
        self._settle()

    def _check_choices(self) -> None:
        has_essays = any(reading.kind == "essays" for reading in self.corpus.readings)
        if self.has_codes and (
            self.choices.sample or self.choices.cap or (has_essays and self.choices.has_filters)
        ):
            raise Refusal(
                "A coded table cannot be sampled, capped, or filtered together with other files, since "
                "codes would be lost. Import it on its own, without those choices.",
                code="bad_value",
            )

    def _admit(self, essay: EssayRecord, part: str) -> int | None:
        self.census.add(essay)
        if not self.choices.admits(essay):
            return None
        self.admitted += 1
        number = self.spool.add_essay(essay, part, self.choices.source or essay.source)
        if essay.text and not looks_english(essay.text):
            self.spool.remark(
                number, "foreign", essay.place, f"essay {essay.essay_id} does not look like English."
            )
        return number

    def _spool_essays(self, part: str, reading: Reading) -> Iterator[object]:
        if self.choices.keep:
            reading.may_want = lambda essay: self.choices.admits(self.corpus.described(essay))
        return (self._admit(self.corpus.described(essay), part) for essay in reading.essays())

    def _spool_rows(self, part: str, reading: Reading) -> Iterator[object]:
        numbers: dict[tuple[str, str], int | None] = {}
        latest = number = None
        for row in reading.codes():
            if row.essay is not latest:
                latest, essay = row.essay, self.corpus.described(row.essay)
                if (key := (essay.source, essay.essay_id)) not in numbers:
                    numbers[key] = self._admit(essay, part)
                elif known := numbers[key]:
                    self._describe_again(known, essay)
                number = numbers[key]
            if number:
                self.spool.add_row(number, row)
            yield number

    def _describe_again(self, number: int, essay: EssayRecord) -> None:
        first = self.spool.essay(number)
        self._about_phrases |= {name for name, _ in first.metadata.items() ^ essay.metadata.items()}
        if (whole := identities.merged(first, essay)) != first:
            self.spool.revise_essay(number, whole)

    def _settle(self) -> None:
        spool = self.spool
        if self.has_codes:
            identities.load_phrase_ids(spool, self.project)
        name_corpora(spool, self.project.scheme.outcome)
        identities.merge_repeats(spool)
        identities.meet_project(spool, self.warn)
        identities.check_writers(spool)
        if not self.choices.source:
            identities.report_shared_writers(spool, self.warn)
        if self.has_codes:
            identities.make_phrase_ids_unique(spool)
        if not self.choices.sample:
            self.report_on_chosen()

    def report_on_chosen(self) -> None:
        """Once the spool holds no essay that will be left out."""
        spool = self.spool
        identities.remark_on_equal_texts(spool)
        remarks = "SELECT kind, r.place, message FROM remarks r JOIN essays ON n = essay ORDER BY r.rowid"
        for kind, place, message in spool.execute(remarks):
            self.remarks[kind] += 1
            self.warn(place, message)
        for (place,) in spool.execute("SELECT place FROM essays WHERE l1 = '' AND state = 'new' LIMIT 1"):
            lacking = self.count("l1 = '' AND state = 'new'")
            more = f", here and in {lacking - 1:,} more" if lacking > 1 else ""
            self.warn(place, f"the first language (l1) is not given{more}.")
        for number, pk in spool.execute("SELECT n, pk FROM essays WHERE state = 'gains_text'"):
            essay = self.essay(number)
            locate(essay.text, as_rows(Phrase.objects.filter(essay=pk).order_by("pk"), essay), self.warn)

    def count(self, condition: str = "1") -> int:
        return self.spool.value(f"SELECT count(*) FROM essays WHERE {condition}")

    def essay(self, number: int) -> EssayRecord:
        essay = self.spool.essay(number)
        if not self._about_phrases:
            return essay
        return replace(
            essay, metadata={k: v for k, v in essay.metadata.items() if k not in self._about_phrases}
        )

    def rows(self, number: int) -> list[CodedRecord]:
        """What a table says about single phrases in columns of its own becomes the coder's note."""
        noted = sorted(self._about_phrases - _WRITTEN_BY_EXTRACT)
        return [
            replace(row, note=note) if (note := _note(others, noted)) else row
            for row, others in self.spool.rows(number, self.spool.essay(number))
        ]

    def check_new_rows(self) -> None:
        """What can be known about the rows of essays that are not parsed yet."""
        for (number,) in self.spool.execute(f"SELECT n FROM essays WHERE state != 'present' AND {_HAS_ROWS}"):
            rows = self.rows(number)
            first: dict[tuple[str, str], CodedRecord] = {}
            for row in locate(rows[0].essay.text, rows, self.warn) if rows[0].essay.text else rows:
                if first.setdefault((row.coder.casefold(), row.np_id), row).values != row.values:
                    raise coded_twice(row)

    def code_plans(self, condition: str) -> Iterator[CodePlan]:
        """For the stored essays that meet the condition, each small enough for one short transaction."""
        numbers = self.spool.execute(f"SELECT n FROM essays WHERE {condition} AND {_HAS_ROWS}").fetchall()
        batch: dict[int, list[CodedRecord]] = {}
        size = 0
        for position, (number,) in enumerate(numbers, start=1):
            batch[number] = self.rows(number)
            size += len(batch[number])
            if size >= ROWS_PER_TRANSACTION or position == len(numbers):
                rows = {essay: batch[number] for number, essay in self.spool.stored_essays(batch).items()}
                yield CodePlan(self.project, rows, self.choices.coder, self.warn)
                batch, size = {}, 0


def _note(cells: dict[str, str], columns: Sequence[str]) -> str:
    return "; ".join(f"{name}: {cells[name]}" for name in columns if name in cells) if columns else ""


@contextmanager
def open_intake(
    project: Project, paths: Sequence[Path], choices: Choices, job: Job | None = None
) -> Iterator[Intake]:
    """The project may be unsaved. `job` is an import, whose earlier attempts may have staged essays."""
    with open_corpus(paths, project.scheme, choices.columns) as corpus, closing(Spool(project, job)) as spool:
        yield Intake(project, corpus, choices, spool)


@contextmanager
def input_files(job: Job) -> Iterator[list[Path]]:
    with tempfile.TemporaryDirectory(prefix="npcoder-") as folder:
        paths = [Path(path) for path in job.arguments.get("paths", [])]
        for number, upload in enumerate(job.uploads.exclude(name=PARSES).order_by("pk"), start=1):
            paths.append(path := Path(folder, str(number), upload.name))
            path.parent.mkdir()
            with path.open("wb") as file:
                file.writelines(upload.read())
        yield paths
