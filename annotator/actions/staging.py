"""Essays are stored out of sight in short transactions, then shown all at once."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import Exists, OuterRef

from annotator.actions.many_rows import insert_rows
from annotator.language.context import in_context
from annotator.models import Essay, EssayText, Job, Phrase, Project, StoredParse, Writer
from annotator.models.keys import random_key
from annotator.readers.records import EssayRecord
lazy from annotator.language.extraction import Candidate, Extraction

ESSAYS_PER_DELETE = 20
PHRASE_COLUMNS = (
    *("np_id", "start", "end", "head_start", "head_end", "lemma", "left", "words", "right"),
    *("is_target", "reason", "review", "parsed", "suggested"),
)


def text_hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest() if text else ""


@dataclass(slots=True)
class Arrival:
    """An essay with all the slow work done, so that storing it holds the write lock briefly."""

    record: EssayRecord
    model_name: str = ""
    parse: bytes = b""
    phrases: Sequence[tuple[Any, ...]] = ()  # of PHRASE_COLUMNS
    target_count: int = 0
    sampled_until: int | None = None


def prepare(record: EssayRecord, found: Extraction, *, id_prefix: str, cap: int | None) -> Arrival:
    candidates, until = found.candidates, None
    targets = [candidate for candidate in candidates if candidate.is_target]
    if cap and len(targets) > cap:
        # The first ones, because definiteness is judged from the essay so far.
        targets = targets[:cap]
        candidates = [c for c in candidates if c.head_start <= targets[-1].head_start]
        until = max(candidate.end for candidate in candidates)
    phrases = list(_phrase_rows(record.text, candidates, id_prefix))
    return Arrival(record, found.parse.model, found.parse.to_bytes(), phrases, len(targets), until)


def phrase_id(prefix: str, head_start: int) -> str:
    return f"{prefix}#{head_start}"


def _phrase_rows(text: str, candidates: Sequence[Candidate], id_prefix: str) -> Iterator[tuple[Any, ...]]:
    for c in candidates:
        yield (
            *(phrase_id(id_prefix, c.head_start), c.start, c.end, c.head_start, c.head_end, c.lemma),
            *in_context(text, c.start, c.end),
            *(c.is_target, c.reason, c.review, json.dumps(c.values), json.dumps(c.suggestions)),
        )


def stage_essays(job: Job, arrivals: Sequence[Arrival]) -> None:
    """Store essays that name their source, with their phrases if they have a text."""
    writers = _writers(job.project, [arrival.record for arrival in arrivals])
    essays = Essay.objects.bulk_create(
        Essay(
            staged_by=job,
            writer_id=writers[a.record.source, a.record.writer_id],
            source=a.record.source,
            given_id=a.record.essay_id,
            proficiency=a.record.proficiency,
            topic=a.record.topic,
            metadata=a.record.metadata,
            text_hash=text_hash(a.record.text),
            word_count=len(a.record.text.split()),
            target_count=a.target_count,
            sampled_until=a.sampled_until,
        )
        for a in arrivals
    )
    store_texts([(essay, arrival) for essay, arrival in zip(essays, arrivals, strict=True) if arrival.parse])


def store_texts(parsed: Sequence[tuple[Essay, Arrival]]) -> None:
    EssayText.objects.bulk_create(
        EssayText(
            essay=essay,
            text=a.record.text,
            corrected=a.record.text_corrected,
            corrections=a.record.corrections,
        )
        for essay, a in parsed
    )
    StoredParse.objects.bulk_create(
        StoredParse(essay=essay, model_name=arrival.model_name, data=arrival.parse)
        for essay, arrival in parsed
    )
    phrases = [(essay.pk, random_key(), *row) for essay, arrival in parsed for row in arrival.phrases]
    insert_rows(Phrase, ("essay_id", "key", *PHRASE_COLUMNS), phrases)


def _writers(project: Project, records: Sequence[EssayRecord]) -> dict[tuple[str, str], int]:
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
    return {(source, given_id): pk for source, given_id, pk in stored.values_list("source", "given_id", "pk")}


def publish_essays(job: Job) -> tuple[int, int]:
    """Show the staged essays, except those that another import has added in the meantime.

    Returns how many essays and targets that made.
    """
    twin = job.project.essays.filter(source=OuterRef("source"), given_id=OuterRef("given_id"))
    fresh = job.staged_essays.exclude(Exists(twin))
    targets = sum(fresh.values_list("target_count", flat=True))
    return fresh.update(project=job.project, staged_by=None), targets


def discard_staged(job: Job) -> None:
    while ids := list(job.staged_essays.values_list("pk", flat=True)[:ESSAYS_PER_DELETE]):
        Essay.objects.filter(pk__in=ids).delete()
    job.project.writers.filter(essays=None).delete()
