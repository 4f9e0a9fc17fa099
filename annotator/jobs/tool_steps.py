"""What the jobs of the profile, L1 identification and error detection share."""

import tempfile
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from django.db.models import QuerySet

from analysis.corpus.documents import Document
from analysis.corpus.outcome import Outcome, counted
from analysis.report import Section
from annotator.actions.tools import forget_earlier_results
from annotator.jobs.attempt import Attempt
from annotator.language.documents import stored_tokens
from annotator.models import Essay, Project
from annotator.queries.corpus import with_parses


def reading(attempt: Attempt, essays: QuerySet[Essay]) -> Iterator[Essay]:
    total = essays.count()
    for done, essay in enumerate(with_parses(essays)):
        attempt.progress(done, total, "Reading the essays")
        yield essay


def document(essay: Essay, forms: Counter[str] | None = None) -> Document:
    tokens, sentences = stored_tokens(essay.parse.data, essay.body.text)
    return Document(
        essay_id=essay.given_id,
        writer_id=essay.writer.given_id,
        l1=essay.writer.l1,
        text=essay.body.text,
        tokens=tokens,
        source=essay.source,
        proficiency=essay.proficiency,
        topic=essay.topic,
        is_reference=essay.writer.is_reference,
        sentences=sentences,
        forms=forms or {},
    )


def note_textless_essays(project: Project, outcome: Outcome) -> None:
    if textless := project.essays.filter(parse__isnull=True).count():
        outcome.notes.append(
            f"Left out, because their codes came without a text: {counted(textless, 'essay')}."
        )


def finish(
    attempt: Attempt,
    outcome: Outcome,
    sections: Sequence[Section],
    *,
    result: Mapping[str, Any] | None = None,
    files: Mapping[str, str] | None = None,
) -> None:
    job, project = attempt.job, attempt.job.project
    title = ": ".join(filter(None, [job.title, job.arguments.get("topic") or project.name]))
    banner = "The essays are model-written samples, not real learners’ work." * project.is_demo
    summary = {"findings": outcome.findings, "warnings": outcome.warnings, "notes": outcome.notes}
    with tempfile.TemporaryDirectory(prefix="npcoder-") as folder:
        outcome.save(Path(folder), sections, title=title, banner=banner)
        for name, content in (files or {}).items():
            Path(folder, name).write_text(content, encoding="utf-8")
        attempt.finish("The report is ready.", summary | dict(result or {}), files=Path(folder))
    forget_earlier_results(job)
