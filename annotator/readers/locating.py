"""Where in its essay a coded row's phrase stands."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Protocol

from analysis.errors import Refusal
from annotator.readers.records import CodedRecord, Warn
from annotator.scheme.definition import fold

_WORD = re.compile(r"\w+")
_ENDS_IN_ARTICLE = re.compile(r"\b(the|an?)\s+$", re.IGNORECASE)
_CONTEXT_CHARACTERS = 80
_MOST_OCCURRENCES = 500


class Parsed(Protocol):
    @property
    def start(self) -> int | None: ...
    @property
    def end(self) -> int | None: ...
    @property
    def head_start(self) -> int | None: ...


def locate(text: str, records: Iterable[CodedRecord], warn: Warn) -> list[CodedRecord]:
    """The rows with offsets that fit the text, or with none where nothing tells their place."""
    located = []
    taken: set[tuple[str, int]] = set()
    previous: dict[str, int] = {}
    for record in records:
        if not _fits(text, record):
            spans = [
                span for span in occurrences(text, record.phrase) if (record.coder, span[0]) not in taken
            ]
            record = _moved(text, record, spans, previous.get(record.coder, 0), warn)
        if record.start is not None:
            taken.add((record.coder, record.start))
            previous[record.coder] = record.start
        located.append(record)
    return located


def occurrences(text: str, phrase: str) -> list[tuple[int, int]]:
    """Whatever the letter case, spacing and punctuation."""
    words = _WORD.findall(phrase[:1000])
    if not words:
        return []
    found = re.finditer(rf"(?<!\w){'[^A-Za-z0-9]{1,8}'.join(words)}(?!\w)", text, re.IGNORECASE)
    return [match.span() for _, match in zip(range(_MOST_OCCURRENCES), found, strict=False)]


def _fits(text: str, record: CodedRecord) -> bool:
    offsets = [o for o in (record.start, record.head_start, record.head_end, record.end) if o is not None]
    if not offsets or offsets[0] >= len(text) or offsets[-1] > len(text):
        return False
    if record.start is not None and record.end is not None and record.phrase.strip():
        quoted = text[record.start : record.end]
        return fold(quoted) == fold(record.phrase) and (quoted == quoted.strip())
    if record.phrase.strip():
        spans = occurrences(text, record.phrase)
        return record.head_start is not None and any(a <= offsets[0] and offsets[-1] <= b for a, b in spans)
    cuts_a_word = any(at and at < len(text) and text[at - 1 : at + 1].isalpha() for at in offsets)
    return not cuts_a_word and not text[offsets[0]].isspace()


def _moved(
    text: str,
    record: CodedRecord,
    spans: Sequence[tuple[int, int]],
    previous: int,
    warn: Warn,
) -> CodedRecord:
    claimed = next((o for o in (record.start, record.head_start, record.end) if o is not None), None)
    unplaced = replace(record, start=None, end=None, head_start=None, head_end=None)
    if not spans and claimed is not None:
        raise Refusal(
            f"{record.place}: the offsets do not fit the text of essay {record.essay.essay_id}"
            + (f", and “{record.phrase[:60]}” is not in it" if record.phrase else "")
            + ". Offsets count characters from 0. Check the row, and that this is the text that was coded.",
            code="bad_offsets",
        )
    if not spans:
        warn(record.place, "the phrase was not found in the text. Its codes are kept, without a position.")
        return unplaced

    def likelihood(span: tuple[int, int]) -> tuple[int, bool, bool, int]:
        before = text[max(0, span[0] - _CONTEXT_CHARACTERS) : span[0]]
        after = text[span[1] : span[1] + _CONTEXT_CHARACTERS]
        context = _shared(fold(before)[::-1], fold(record.left)[::-1]) + _shared(
            fold(after), fold(record.right)
        )
        is_whole = not _ENDS_IN_ARTICLE.search(before)
        # Without offsets, rows mostly follow the text.
        follows = claimed is not None or span[0] >= previous
        return context, is_whole, follows, -abs(span[0] - (claimed or 0))

    start, end = max(spans, key=likelihood)
    if claimed is not None and claimed != start:
        warn(record.place, "the offsets do not fit the text, so the phrase was found by its words.")
    elif len(spans) > 1 and claimed is None and not (record.left or record.right):
        warn(record.place, "the phrase occurs more than once, and was placed by the order of the rows.")
    return replace(unplaced, start=start, end=end)


def _shared(first: str, second: str) -> int:
    pairs = enumerate(zip(first, second, strict=False))
    return next((length for length, (a, b) in pairs if a != b), min(len(first), len(second)))


def parsed_match[Found: Parsed](record: CodedRecord, phrases: Iterable[Found]) -> Found | None:
    """For a row without a head: the phrase that has its head in the row's span and is most like that span."""
    if record.start is None:
        return None
    start, end = record.start, record.end

    def distance(phrase: Found) -> tuple[int, int]:
        # People differ from the parser on where a phrase ends far more than on where it starts.
        reach = (phrase.end or 0) - (end or 0)
        return abs((phrase.start or 0) - start), abs(reach) if end else -reach

    if end is None:
        return min((p for p in phrases if p.start == start), key=distance, default=None)
    inside = (p for p in phrases if p.head_start is not None and start <= p.head_start < end)
    return min(inside, key=distance, default=None)


def with_head(text: str, record: CodedRecord) -> CodedRecord:
    """All four offsets, for a located phrase that the parser missed. Its last word stands in for its head."""
    if record.head_start is None and record.start is None:
        return record
    if record.head_start is None:
        words = list(_WORD.finditer(text, record.start or 0, record.end or len(text)))
        head = (words[-1] if record.end else words[0]) if words else None
        head_start, head_end = head.span() if head else (record.start or 0, record.end or len(text))
    else:
        head = _WORD.match(text, record.head_start, record.end or len(text))
        head_start = record.head_start
        head_end = record.head_end or (head.end() if head else head_start + 1)
    start = head_start if record.start is None else record.start
    return replace(record, start=start, end=record.end or head_end, head_start=head_start, head_end=head_end)
