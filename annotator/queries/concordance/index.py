"""A view's lines as arrays, which are filtered, searched and sorted in milliseconds at any project's size."""

import json
import re
from array import array
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from typing import Any, NamedTuple, Self

import numpy as np

from annotator.models.keys import KEY_LENGTH

WORD = re.compile(r"\w+")
REACH = 5  # the words on either side of a phrase that a search of its context covers
# A code is a level's place in its field, counted from 1, and negative if only the parser gave it.
EMPTY, DISPUTED = 0, -128
PART_BYTES = 2**19


class Line(NamedTuple):
    phrase: int
    np_id_checksum: int
    start: int  # offsets in the essay's text, or -1
    end: int
    head_start: int
    status: int  # a place in the view's statuses
    marked: int = 0  # the coder's flag; in a run, the code of the predicted form
    score: float = 0.0  # in a run, the deviation


class Passage(NamedTuple):
    """A stretch of text as the person is shown it, with each line's span there, head noun and codes."""

    text: str
    lines: list[tuple[Line, int, int, str, list[int]]]


class Block(NamedTuple):
    essay: int
    passages: Iterable[Passage]
    in_hand: bool = False  # the person has begun to code it, and not finished
    finished: bool = False
    key: str = ""  # orders the essays for people who must not know the writers


LINE = np.dtype(
    [
        *zip(Line._fields, ("u4", "u4", "i4", "i4", "i4", "u1", "u1", "f4"), strict=True),
        *(("first", "i4"), ("last", "i4"), ("noun", "u4")),  # a range of the essay's words, and a word
    ]
)
ESSAY = np.dtype(
    [
        *((name, "i8") for name in ("pk", "stamp", "lines", "words")),
        *(("in_hand", "?"), ("finished", "?"), ("key", f"S{KEY_LENGTH}")),
    ]
)


@dataclass(frozen=True, eq=False)
class Index:
    """Never changed once made, so requests share it without a lock. Essays stand in pk order."""

    essays: np.ndarray
    lines: np.ndarray
    codes: np.ndarray  # a row per line, a column per field
    words: np.ndarray  # places in the vocabulary; REACH zeros stand on either side of each passage
    vocabulary: list[str]  # in lower case and sorted, so that a word's place is also its rank; "" is first

    @classmethod
    def of(cls, blocks: Iterable[Block], stamps: Mapping[int, int], field_count: int) -> Self:
        places: dict[str, int] = defaultdict(count(1).__next__, {"": 0})
        essays, lines, codes, words = [], bytearray(), array("b"), array("I")
        for block in blocks:
            rows, origin = [], len(words)
            for passage in block.passages:
                words.extend([0] * REACH)
                base, found = len(words) - origin, list(WORD.finditer(passage.text))
                starts = [word.start() for word in found]
                words.extend([places[word[0].casefold()] for word in found])
                for line, start, end, noun, line_codes in passage.lines:
                    span = (base + bisect_left(starts, start), base + bisect_left(starts, end))
                    rows.append((*line, *span, places[noun.casefold()]))
                    codes.extend(line_codes)
            words.extend([0] * REACH)
            lines += np.array(rows, LINE).tobytes()
            sizes = (len(rows), len(words) - origin)
            essays.append(
                (block.essay, stamps[block.essay], *sizes, block.in_hand, block.finished, block.key)
            )
        table = np.frombuffer(lines, LINE)
        matrix = np.frombuffer(codes, "i1").reshape(len(table), field_count)
        unsorted = cls(np.array(essays, ESSAY), table, matrix, np.frombuffer(words, "u4"), list(places))
        return unsorted._in_vocabulary(sorted(places), is_shared=False)

    def updated(self, fresh: Self, wanted: np.ndarray) -> Self:
        """The `wanted` essays: from `fresh` where it has them, else from here."""
        new_words = [word for word in fresh.vocabulary if self.place_of(word) is None]
        vocabulary = sorted([*self.vocabulary, *new_words]) if new_words else self.vocabulary
        sources = (self._in_vocabulary(vocabulary) if new_words else self, fresh._in_vocabulary(vocabulary))
        kept = np.isin(self.essays["pk"], wanted) & ~np.isin(self.essays["pk"], fresh.essays["pk"])
        source = np.repeat([0, 1], [int(kept.sum()), len(fresh.essays)])
        place = np.concatenate([np.flatnonzero(kept), np.arange(len(fresh.essays))])
        order = np.argsort(np.concatenate([self.essays["pk"][kept], fresh.essays["pk"]]))
        source, place = source[order], place[order]
        # Neighbours from one source are copied together.
        breaks = np.flatnonzero((np.diff(source) != 0) | (np.diff(place) != 1)) + 1
        runs = [run for run in np.split(np.arange(len(place)), breaks) if len(run)]
        parts = [sources[0]._part(0, 0)]
        parts += [sources[source[run[0]]]._part(place[run[0]], place[run[-1]] + 1) for run in runs]
        essays, lines, codes, words = map(np.concatenate, zip(*parts, strict=True))
        return type(self)(essays, lines.view(LINE), codes, words, vocabulary)

    def _part(self, first: int, last: int) -> tuple[np.ndarray, ...]:
        lines = slice(self.line_starts[first], self.line_starts[last])
        words = slice(self.word_starts[first], self.word_starts[last])
        # As bytes, because NumPy would copy records field by field.
        return self.essays[first:last], self.lines[lines].view("u1"), self.codes[lines], self.words[words]

    def _in_vocabulary(self, vocabulary: list[str], *, is_shared: bool = True) -> Self:
        moves = [bisect_left(vocabulary, word) for word in self.vocabulary]
        places = np.array(moves, np.min_scalar_type(len(vocabulary)))
        lines = self.lines.view("u1").copy().view(LINE) if is_shared else self.lines
        lines["noun"] = places[lines["noun"]]
        return type(self)(self.essays, lines, self.codes, places[self.words], vocabulary)

    def place_of(self, word: str) -> int | None:
        place = bisect_left(self.vocabulary, word)
        return place if self.vocabulary[place : place + 1] == [word] else None

    @cached_property
    def line_starts(self) -> np.ndarray:
        return np.cumsum(np.append(0, self.essays["lines"]))

    @cached_property
    def word_starts(self) -> np.ndarray:
        return np.cumsum(np.append(0, self.essays["words"]))

    def per_line(self, per_essay: np.ndarray) -> np.ndarray:
        return np.repeat(per_essay, self.essays["lines"])

    def essay_places(self, rows: np.ndarray) -> np.ndarray:
        return np.searchsorted(self.line_starts, rows, side="right") - 1

    def essay_keys(self, rows: np.ndarray) -> list[int]:
        return self.essays["pk"][self.essay_places(rows)].tolist()

    def spans(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Where in `words` each of these phrases starts and ends."""
        origins = self.per_line(self.word_starts[:-1].astype("i4"))[rows]
        return origins + self.lines["first"][rows], origins + self.lines["last"][rows]

    @property
    def size(self) -> int:
        return self.lines.nbytes + self.codes.nbytes + self.words.nbytes + 64 * len(self.vocabulary)

    def to_parts(self) -> tuple[list[Any], Iterator[bytes]]:
        """A layout, and its bytes in parts small enough to be stored and read without a second copy."""
        words = np.frombuffer(json.dumps(self.vocabulary).encode(), "u1")
        arrays = (self.essays, self.lines, self.codes, self.words, words)
        flat = [values.reshape(-1).view("u1") for values in arrays]
        parts = (
            data[at : at + PART_BYTES].tobytes() for data in flat for at in range(0, len(data), PART_BYTES)
        )
        return [self.words.dtype.str, *(values.shape for values in arrays)], parts

    @classmethod
    def from_parts(cls, layout: list[Any], parts: Iterator[bytes | memoryview]) -> Self | None:
        """None if parts are missing, as when a newer index has just replaced this one."""
        word_type, *shapes = layout
        kinds: list[Any] = [ESSAY, LINE, "i1", word_type, "u1"]
        arrays = list(map(np.empty, shapes, kinds, strict=True))
        for values in arrays:
            data = values.reshape(-1).view("u1")
            for at in range(0, len(data), PART_BYTES):
                if (part := next(parts, None)) is None:
                    return None
                data[at : at + PART_BYTES] = np.frombuffer(part, "u1")
        essays, lines, codes, words, vocabulary = arrays
        return cls(essays, lines, codes, words, json.loads(vocabulary.tobytes()))
