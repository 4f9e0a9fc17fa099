"""Selected lines as people read them, on a page or in a spreadsheet."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from annotator.language.context import WIDTH, in_context
from annotator.language.masking import SLOT, MaskedText, Span
from annotator.models import Essay, EssayText, Phrase
from annotator.models.detections import Detection
from annotator.queries.concordance.frozen import RunCodes
from annotator.queries.concordance.index import DISPUTED, Line
from annotator.queries.concordance.query import ESSAY_COLUMNS, METADATA
from annotator.queries.concordance.selection import Selection
from annotator.queries.hiding import opaque_title, shown_context, slots
from annotator.scheme import Field

ROWS_PER_QUERY = 500
_PHRASE = ("key", "essay__key", "np_id", "left", "words", "right")
_HEAD = re.compile(r"\w+(?:[-.]\w+)*")
_SPACE = re.compile(r"\s+")
MARGIN = 8 * WIDTH  # of text that is masked on either side, so that no context is cut by its articles


@dataclass(slots=True)
class Row:
    phrase: str  # its key
    essay: str
    title: str
    np_id: str
    has_text: bool
    left: str
    words: str
    right: str
    noun: str
    codes: list[int]
    status: str
    flagged: bool
    about: dict[str, str]  # metadata, by its parameter
    expected: str = ""  # the form that a run predicts, or that the detector would put
    score: float | None = None
    head_at: int | None = None  # in `words`

    @property
    def around_head(self) -> tuple[str, str, str]:
        head = None if self.head_at is None else _HEAD.match(self.words, self.head_at)
        if head is None:
            return "", self.words or self.np_id, ""
        return self.words[: head.start()], head[0], self.words[head.end() :]


def level_name(field: Field, code: int) -> str:
    return field.levels[abs(code) - 1].name if code not in (0, DISPUTED) else ""


def _around(text: str, start: int, head_start: int, end: int) -> tuple[str, str, str, int]:
    return *in_context(text, start, end), len(_SPACE.sub(" ", text[start:head_start]))


class Reader:
    def __init__(self, selection: Selection) -> None:
        self._selection, self._view, self._index = selection, selection.view, selection.index

    def rows(self, places: np.ndarray) -> Iterator[Row]:
        for start in range(0, len(places), ROWS_PER_QUERY):
            yield from self._batch(places[start : start + ROWS_PER_QUERY])

    def _batch(self, places: np.ndarray) -> Iterator[Row]:
        view, index = self._view, self._index
        essay_places = index.essay_places(places)
        essays = index.essay_keys(places)
        keys = index.lines["phrase"][places].tolist()
        texts = dict(EssayText.objects.filter(essay__in=set(essays)).values_list("essay", "text"))
        stored = Phrase.objects.filter(pk__in=keys).values_list("pk", *_PHRASE)
        phrases = {pk: rest for pk, *rest in stored}
        about = self._about(set(essays)) if view.sees_writers else {}
        detections = self._detections(places, essay_places)
        masked = {} if view.sees_articles else slots(texts)
        statuses = list(view.statuses)
        lines = zip(index.lines[places].tolist(), index.codes[places].tolist(), strict=True)
        for (values, codes), essay in zip(lines, essays, strict=True):
            line = Line(*values[: len(Line._fields)])
            if line.phrase not in phrases:  # erased just now
                continue
            key, essay_key, np_id, *context = phrases[line.phrase]
            if essay in texts and line.head_start >= 0:
                left, words, right, head_at = self._context(texts[essay], line, masked.get(essay, []))
            else:
                (left, words, right), head_at = shown_context(view.seat, *context), None
            row = Row(
                phrase=key,
                essay=essay_key,
                title=about[essay]["essay_id"] if essay in about else opaque_title(essay_key),
                np_id=np_id if view.sees_writers and view.sees_articles else "",
                has_text=essay in texts,
                left=left,
                words=words,
                right=right,
                noun=index.vocabulary[values[-1]],
                codes=codes,
                status=statuses[line.status],
                flagged=view.name == "own" and bool(line.marked),
                about=about.get(essay, {}),
                head_at=head_at,
            )
            if isinstance(view, RunCodes) and line.marked:
                row.expected, row.score = level_name(view.outcome, line.marked), line.score
            elif line.phrase in detections:
                row.expected, row.score = detections[line.phrase]
            yield row

    def _context(self, text: str, line: Line, masked: list[Span]) -> tuple[str, str, str, int]:
        if self._view.sees_articles:
            return _around(text, line.start, line.head_start, line.end)
        low, high = max(0, line.start - MARGIN), line.end + MARGIN
        near = [(start - low, head - low) for start, head in masked if start >= low and head < high]
        shown = MaskedText(text[low:high], near)
        edges = (
            shown.opening(line.start - low),
            shown.shown(line.head_start - low),
            shown.shown(line.end - low),
        )
        left, words, right, head_at = _around(shown.text, *edges)
        return left, f"{SLOT} {words}", right, head_at + len(SLOT) + 1

    def _about(self, essays: set[int]) -> dict[int, dict[str, str]]:
        columns = [column for _, column in ESSAY_COLUMNS.values()]
        return {
            pk: dict(zip(ESSAY_COLUMNS, values, strict=True)) | {METADATA + k: v for k, v in metadata.items()}
            for pk, metadata, *values in Essay.objects.filter(pk__in=essays).values_list(
                "pk", "metadata", *columns
            )
        }

    def _detections(self, places: np.ndarray, essay_places: np.ndarray) -> dict[int, tuple[str, float]]:
        if self._view.name != "final":
            return {}
        # In steps, since mypy takes a minute over NumPy's overloads when they are nested.
        still_coding = self._selection.still_coding[essay_places]
        open_places = places[~still_coding]
        keys = self._index.lines["phrase"][open_places].tolist()
        flagged = Detection.objects.filter(pk__in=keys, flagged=True).values_list("pk", "expected", "score")
        return {pk: (self._forms.get(form, form), score) for pk, form, score in flagged}

    @cached_property
    def _forms(self) -> dict[str, str]:
        return self._view.scheme.by_id[self._view.scheme.outcome].level_names


def export_table(selection: Selection) -> tuple[list[str], Iterator[list[Any]]]:
    """The columns and rows of the whole selection. `parser_filled` names the unconfirmed values."""
    view = selection.view
    about = {}
    if view.sees_writers:
        about = {"essay_id": "essay_id", "writer": "writer_id"}
        about |= {name: name for name in ESSAY_COLUMNS if name not in about}
        every_metadata = view.project.essays.order_by("pk").values_list("metadata", flat=True).iterator()
        about |= {METADATA + key: f"metadata_{key}" for metadata in every_metadata for key in metadata}
    scored = {"final": ["detector_expected", "detector_score"], "run": ["predicted", "deviation"]}.get(
        view.name, []
    )
    identity = [
        "np_id" if view.sees_writers and view.sees_articles else "phrase_key",
        *(about.values() or ["essay"]),
    ]
    names = [field.name for field in view.fields]
    columns = [*identity, "left", "phrase", "right", "head_noun", *names, "status", "parser_filled", *scored]
    spelled = [
        {
            code: level_name(field, code)
            for code in (DISPUTED, *range(-len(field.levels), len(field.levels) + 1))
        }
        for field in view.fields
    ]

    def cells(row: Row) -> list[Any]:
        return [
            row.np_id or row.phrase,
            *([row.about.get(name, "") for name in about] or [row.title]),
            *(row.left, row.words, row.right, row.noun),
            *map(dict.__getitem__, spelled, row.codes, strict=True),
            row.status,
            " ".join([name for name, code in zip(names, row.codes, strict=True) if DISPUTED < code < 0]),
            *([row.expected, row.score and round(row.score, 4)] if scored else []),
        ]

    return columns, map(cells, Reader(selection).rows(selection.ordered))
