"""What all views of the concordance have in common."""

import re
import zlib
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, ClassVar

from django.db.models import Model, QuerySet

from analysis.errors import Refusal
from annotator.language.masking import MaskedText, ShownText, Span
from annotator.queries.concordance.index import DISPUTED, EMPTY, REACH, WORD, Block, Line, Passage
from annotator.queries.hiding import sees_articles, sees_writers, shown_context
from annotator.queries.seats import Seat
from annotator.scheme import Field, Scheme

FORMAT = 2  # of a stored index
ESSAYS_PER_QUERY = 25
_POSTMODIFIER = re.compile(r" (?:of|in|on|at|for|from|with|to|about|that|which|who)\b", re.IGNORECASE)

# A line before its words are found, with its phrase's row and its codes.
Draft = tuple[Line, Any, list[int]]


class View(ABC):
    name: ClassVar[str]
    title: str
    statuses: ClassVar[dict[str, str]]  # id: label
    histories: ClassVar[tuple[type[Model], ...]] = ()  # the append-only tables that its lines depend on
    shows_others: ClassVar[bool] = True

    def __init__(self, seat: Seat) -> None:
        self.seat = seat
        self.project = seat.project
        self.sees_writers = sees_writers(seat)
        self.sees_articles = sees_articles(seat)

    @property
    def scheme(self) -> Scheme:
        return self.project.scheme

    @cached_property
    def fields(self) -> Sequence[Field]:
        return self.scheme.fields if self.sees_articles else self.scheme.predictors

    @property
    def key(self) -> str:
        """Names its index within the project."""
        return f"{self.name}:{self.seat.user.pk}"

    @property
    def terms(self) -> int:
        """Changes when the whole index must be made again."""
        fields = [(field.id, field.fill, field.retired, *field.level_names) for field in self.fields]
        return zlib.crc32(repr((FORMAT, self.sees_articles, self.scheme.dependencies, fields)).encode())

    @abstractmethod
    def stamps(self) -> dict[int, int]:
        """Each essay's key, with a number that changes when its lines do outside the histories."""

    @abstractmethod
    def blocks(self, essays: Sequence[int]) -> Iterator[Block]:
        """For these essays, in the order of their keys."""

    def essays_changed_by(self, changes: QuerySet[Any]) -> Iterable[int]:
        return ()

    @cached_property
    def _codes(self) -> list[tuple[str, dict[str, int]]]:
        if any(len(field.levels) >= -DISPUTED for field in self.fields):
            raise Refusal(
                f"The concordance shows at most {-DISPUTED - 1} levels of a field.", code="many_levels"
            )
        return [(f.id, {level.id: code for code, level in enumerate(f.levels, 1)}) for f in self.fields]

    def encode(
        self, values: Mapping[str, str], parsed: Mapping[str, str], disputed: Sequence[str] = ()
    ) -> list[int]:
        return [
            codes.get(values.get(field, ""))
            or (DISPUTED if field in disputed else -codes.get(parsed.get(field, ""), EMPTY))
            for field, codes in self._codes
        ]

    def passages(
        self, text: str | None, drafts: Sequence[Draft], slots: Iterable[Span] = ()
    ) -> Iterator[Passage]:
        """An essay is one passage. Without its text, each phrase is one, with its stored context."""
        if text and all(line.head_start >= 0 for line, *_ in drafts):
            shown = ShownText(text) if self.sees_articles else MaskedText(text, slots)
            lines = [
                (line, shown.opening(line.start), shown.shown(line.end), _noun(phrase), codes)
                for line, phrase, codes in drafts
            ]
            yield Passage(shown.text, lines)
            return
        for line, phrase, codes in drafts:
            left, words, right = shown_context(self.seat, phrase.left, phrase.words, phrase.right)
            before, after = " ".join(WORD.findall(left)[-REACH:]), " ".join(WORD.findall(right)[:REACH])
            span = (len(before) + 1, len(before) + 1 + len(words))
            yield Passage(f"{before} {words} {after}", [(line, *span, _noun(phrase), codes)])


def line_for(phrase: Any, start: int | None, end: int | None, status: int, *extra: Any) -> Line:
    if start is None or end is None or phrase.head_start is None:
        return Line(phrase.pk, checksum(phrase.np_id), -1, -1, -1, status, *extra)
    return Line(phrase.pk, checksum(phrase.np_id), start, end, phrase.head_start, status, *extra)


def checksum(np_id: str) -> int:
    return zlib.crc32(np_id.encode())


def _noun(phrase: Any) -> str:
    """A phrase from a table has no lemma. It gives its head as written, or else its likeliest head."""
    if phrase.lemma:
        return str(phrase.lemma)
    if None not in (phrase.start, phrase.head_start, phrase.head_end):
        head = phrase.words[phrase.head_start - phrase.start : phrase.head_end - phrase.start].strip()
        if head:
            return str(head)
    return str(next(reversed(WORD.findall(_POSTMODIFIER.split(phrase.words)[0])), ""))
