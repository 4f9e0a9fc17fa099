"""Essays are stored out of sight in short transactions, then shown all at once."""

import hashlib
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from django.db.models import Exists, OuterRef

from analysis.errors import Refusal
from annotator.language.context import in_context
from annotator.models import Essay, EssayText, Job, Phrase, Project, StoredParse, Writer
from annotator.readers.records import EssayRecord

if TYPE_CHECKING:
    from annotator.language.extraction import Extraction

ESSAYS_PER_DELETE = 50


def text_hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest() if text else ""


def stage_essays(job: Job, batch: Sequence[tuple[EssayRecord, "Extraction | None"]]) -> None:
    """Store essays that name their source, with their phrases if they have a text."""
    records = [record for record, _ in batch]
    writers = _writers(job.project, records)
    essays = Essay.objects.bulk_create(
        Essay(
            staged_by=job,
            writer=writers[record.source, record.writer_id],
            source=record.source,
            given_id=record.essay_id,
            proficiency=record.proficiency,
            topic=record.topic,
            metadata=record.metadata,
            text_hash=text_hash(record.text),
            word_count=len(record.text.split()),
            target_count=sum(candidate.is_target for candidate in found.candidates) if found else 0,
        )
        for record, found in batch
    )
    parsed = [(essay, record, found) for essay, (record, found) in zip(essays, batch, strict=True) if found]
    EssayText.objects.bulk_create(
        EssayText(essay=essay, text=record.text, corrected=record.text_corrected)
        for essay, record, _ in parsed
    )
    StoredParse.objects.bulk_create(
        StoredParse(essay=essay, model_name=found.parse.model, data=found.parse.to_bytes())
        for essay, _, found in parsed
    )
    shared_ids = _ids_of_other_corpora(job, essays)
    Phrase.objects.bulk_create(
        phrase
        for essay, record, found in parsed
        for phrase in _phrases(essay, record.text, found, name_source=essay.given_id in shared_ids)
    )


def _writers(project: Project, records: Sequence[EssayRecord]) -> dict[tuple[str, str], Writer]:
    Writer.objects.bulk_create(
        [
            Writer(
                project=project, source=r.source, given_id=r.writer_id, l1=r.l1, is_reference=r.is_reference
            )
            for r in records
        ],
        ignore_conflicts=True,
    )
    stored = project.writers.filter(
        source__in={record.source for record in records},
        given_id__in={record.writer_id for record in records},
    )
    writers = {(writer.source, writer.given_id): writer for writer in stored}
    for record in records:
        if (l1 := writers[record.source, record.writer_id].l1) != record.l1:
            raise Refusal(
                f"{record.place}: writer {record.writer_id} has the L1 “{record.l1}” here and “{l1}” "
                f"elsewhere in the corpus “{record.source}”. Correct the L1 or the id.",
                code="writer_has_two_l1s",
            )
    return writers


def _ids_of_other_corpora(job: Job, essays: Sequence[Essay]) -> set[str]:
    ours = {(essay.source, essay.given_id) for essay in essays}
    ids = {given_id for _, given_id in ours}
    earlier = (job.project.essays.all() | job.staged_essays.all()).filter(given_id__in=ids)
    sources: dict[str, set[str]] = {}
    for source, given_id in earlier.values_list("source", "given_id"):
        sources.setdefault(given_id, set()).add(source)
    return {given_id for given_id, names in sources.items() if len(names) > 1}


def _phrases(essay: Essay, text: str, found: "Extraction", *, name_source: bool) -> Iterator[Phrase]:
    prefix = f"{essay.source}/{essay.given_id}" if name_source else essay.given_id
    for candidate in found.candidates:
        left, words, right = in_context(text, candidate.start, candidate.end)
        yield Phrase(
            essay=essay,
            np_id=f"{prefix}#{candidate.head_start}",
            start=candidate.start,
            end=candidate.end,
            head_start=candidate.head_start,
            head_end=candidate.head_end,
            lemma=candidate.lemma,
            left=left,
            words=words,
            right=right,
            is_target=candidate.is_target,
            reason=candidate.reason,
            review=candidate.review,
            parsed=candidate.values,
            suggested=candidate.suggestions,
        )


def publish_essays(job: Job) -> int:
    """Show the staged essays, except those that another import has added in the meantime."""
    twin = job.project.essays.filter(source=OuterRef("source"), given_id=OuterRef("given_id"))
    return job.staged_essays.exclude(Exists(twin)).update(project=job.project, staged_by=None)


def discard_staged(job: Job) -> None:
    while ids := list(job.staged_essays.values_list("pk", flat=True)[:ESSAYS_PER_DELETE]):
        Essay.objects.filter(pk__in=ids).delete()
    job.project.writers.filter(essays=None).delete()
