"""A text arrives for an essay that a coded table brought without one. Its coded phrases keep their codes."""

import json
from collections.abc import Iterable
from dataclasses import replace

from django.contrib.auth.models import User
from django.utils import timezone

from annotator.actions.codings import revise, store_revisions
from annotator.actions.many_rows import update_rows
from annotator.actions.staging import PHRASE_COLUMNS, Arrival, store_texts, text_hash
from annotator.language.context import in_context
from annotator.models import Change, Coding, Essay, Phrase, Writer
from annotator.readers.locating import locate, parsed_match, with_head
from annotator.readers.records import CodedRecord, EssayRecord
from annotator.scheme import Scheme

_POSITION = ("start", "end", "head_start", "head_end")
_FROM_THE_PARSER = (*_POSITION, "lemma", "left", "words", "right", "review")


def as_rows(phrases: Iterable[Phrase], record: EssayRecord) -> list[CodedRecord]:
    return [
        CodedRecord(
            *(record, p.np_id, p.start, p.end, p.head_start, p.head_end, p.left, p.words, p.right),
            place=f"{record.place} (the coded phrase {p.np_id})",
        )
        for p in phrases
    ]


def attach_text(essay: Essay, arrival: Arrival, scheme: Scheme, *, by: User | None) -> None:
    """Inside the caller's transaction."""
    record, text = arrival.record, arrival.record.text
    coded = list(essay.phrases.order_by("pk"))
    rows = locate(text, as_rows(coded, record), lambda place, message: None)  # the intake has warned
    found = (Phrase(**dict(zip(PHRASE_COLUMNS, row, strict=True))) for row in arrival.phrases)
    unclaimed = {phrase.head_start: phrase for phrase in found}
    heads: set[int | None] = set()
    spans = {}
    for phrase, row in zip(coded, rows, strict=True):
        twin = (
            parsed_match(row, unclaimed.values()) if row.head_start is None else unclaimed.get(row.head_start)
        )
        if twin:
            del unclaimed[twin.head_start]
            _take_parse(phrase, twin)
        else:
            _take_position(phrase, with_head(text, row), text, taken=heads | unclaimed.keys())
        heads.add(phrase.head_start)
        has_span = row.start is not None and row.end is not None
        spans[phrase.pk] = (row.start, row.end) if has_span else (phrase.start, phrase.end)
    essay.phrases.update(head_start=None)  # so that no two share a head on the way
    update_rows(coded, (*_FROM_THE_PARSER, "parsed", "suggested"))
    codings = Coding.objects.filter(phrase__essay=essay)
    moved = [
        c for c in codings if revise(c, scheme, dict(zip(("start", "end"), spans[c.phrase_id], strict=True)))
    ]
    store_revisions(moved, origin=Change.Origin.IMPORT, by=by)
    head = PHRASE_COLUMNS.index("head_start")
    store_texts(
        [(essay, replace(arrival, phrases=[row for row in arrival.phrases if row[head] in unclaimed]))]
    )
    Essay.objects.filter(pk=essay.pk).update(
        text_hash=text_hash(text),
        word_count=len(text.split()),
        target_count=essay.phrases.filter(is_target=True).count(),
        sampled_until=arrival.sampled_until,
        proficiency=essay.proficiency or record.proficiency,
        topic=essay.topic or record.topic,
        metadata=record.metadata | essay.metadata,
    )
    unknown = Writer.objects.filter(pk=essay.writer_id, l1="").exclude(
        l1=record.l1, is_reference=record.is_reference
    )
    unknown.update(l1=record.l1, is_reference=record.is_reference, regrouped_at=timezone.now())


def _take_parse(phrase: Phrase, twin: Phrase) -> None:
    for name in _FROM_THE_PARSER:
        setattr(phrase, name, getattr(twin, name))
    phrase.parsed, phrase.suggested = json.loads(twin.parsed), json.loads(twin.suggested)


def _take_position(phrase: Phrase, row: CodedRecord, text: str, taken: set[int | None]) -> None:
    for name in _POSITION:
        setattr(phrase, name, None if row.head_start in taken else getattr(row, name))
    if phrase.start is not None and phrase.end is not None:
        phrase.left, phrase.words, phrase.right = in_context(text, phrase.start, phrase.end)
