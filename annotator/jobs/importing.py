"""From files to stored essays, phrases and codes. A failed import stores nothing."""

import os
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice, tee
from pathlib import Path
from typing import TypeVar

from annotator.actions.coded_tables import store_codes
from annotator.actions.staging import discard_staged, publish_essays, stage_essays
from annotator.jobs.attempt import Attempt
from annotator.jobs.intake import Intake
from annotator.language.extraction import extract
from annotator.models import Essay, Job
from annotator.readers.records import CodedRecord

ESSAYS_PER_TRANSACTION = 20
Item = TypeVar("Item")


def run(attempt: Attempt) -> None:
    job = attempt.job
    with _input_files(job) as paths:
        attempt.progress(0, 0, "Checking the files")
        intake = Intake(job, paths)
        _stage(attempt, intake)
        rows = _coded_rows(job, intake)
    staged = [essay for essay in rows if essay.staged_by_id]
    codings = 0
    for number, batch in enumerate(_batches(staged)):
        attempt.progress(number * ESSAYS_PER_TRANSACTION, len(staged), "Storing codes")
        with attempt.writing():
            codings += store_codes(job, {essay: rows.pop(essay) for essay in batch})
    with attempt.writing():
        for batch in _batches(rows):  # essays that people can already see change last, all together
            codings += store_codes(job, {essay: rows[essay] for essay in batch})
        targets = sum(job.staged_essays.values_list("target_count", flat=True))
        essays = publish_essays(job)
        sentences = [f"Added {essays:,} essays with {targets:,} target noun phrases."]
        sentences += [f"Stored codes for {codings:,} noun phrases."] * bool(codings)
        sentences += [f"{intake.present:,} essays were already in the project."] * bool(intake.present)
        attempt.finish(" ".join(sentences), {"warnings": intake.warnings()})


def clean_up(job: Job) -> None:
    discard_staged(job)
    job.uploads.all().delete()


@contextmanager
def _input_files(job: Job) -> Iterator[list[Path]]:
    with tempfile.TemporaryDirectory(prefix="npcoder-") as folder:
        paths = [Path(path) for path in job.arguments.get("paths", [])]
        for upload in job.uploads.order_by("pk"):
            paths.append(path := Path(folder, str(upload.pk), upload.name))
            path.parent.mkdir()
            with path.open("wb") as file:
                file.writelines(upload.chunks.order_by("pk").values_list("data", flat=True).iterator(1))
        yield paths


def _batches(items: Iterable[Item]) -> Iterator[list[Item]]:
    remaining = iter(items)
    while batch := list(islice(remaining, ESSAYS_PER_TRANSACTION)):
        yield batch


def _stage(attempt: Attempt, intake: Intake) -> None:
    records, for_parser = tee(intake.unstaged_essays())
    if intake.has_texts:
        extractions = extract((record.text for record in for_parser), processes=os.cpu_count() or 1)
        pairs = ((r, found if r.text else None) for r, found in zip(records, extractions, strict=True))
    else:
        pairs = ((record, None) for record in records)
    done, message = attempt.job.staged_essays.count(), "Finding noun phrases"
    attempt.progress(done, len(intake.new), message)
    for batch in _batches(pairs):
        with attempt.writing():
            stage_essays(attempt.job, batch)
        done += len(batch)
        attempt.progress(done, len(intake.new), message)


def _coded_rows(job: Job, intake: Intake) -> dict[Essay, list[CodedRecord]]:
    by_key = defaultdict(list)
    for key, record in intake.codes():
        by_key[key].append(record)
    if not by_key:
        return {}
    essays = (job.project.essays.all() | job.staged_essays.all()).order_by("pk")
    return {essay: by_key[key] for essay in essays if (key := (essay.source, essay.given_id)) in by_key}
