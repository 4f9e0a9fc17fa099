"""Counts n-grams as numbers, and spells out only the few that are shown."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

BREAK = ""  # no n-gram spans this item


@dataclass(frozen=True, eq=False)
class Stream:
    """Every document's items in a row, with a break (code 0) after each document."""

    codes: np.ndarray
    rows: np.ndarray
    items: Sequence[str]
    joiner: str

    @classmethod
    def of_words(cls, documents: Sequence[Sequence[str]]) -> Self:
        flat = [BREAK, *chain.from_iterable((*words, BREAK) for words in documents)]
        codes, items = pd.factorize(np.array(flat, dtype=object))
        return cls(codes[1:], _rows(documents), list(items), " ")

    @classmethod
    def of_characters(cls, texts: Sequence[str]) -> Self:
        flat = "\0".join(["", *texts, ""]).encode("utf-32-le", "replace")
        codes, points = pd.factorize(np.frombuffer(flat, dtype="<u4"))
        return cls(codes[1:], _rows(texts), [chr(point) for point in points], "")


def _rows(documents: Sequence[Sequence[str]]) -> np.ndarray:
    return np.repeat(np.arange(len(documents), dtype=np.int32), [len(items) + 1 for items in documents])


@dataclass(frozen=True, eq=False)
class Ngrams:
    counts: sparse.csr_array  # documents by n-grams
    sizes: np.ndarray
    examples: np.ndarray  # a place in the stream where each occurs
    totals: dict[int, np.ndarray]  # for each size, how many each document has, the rare ones included
    stream: Stream

    def spell(self, column: int) -> str:
        codes = self.stream.codes[self.examples[column] :][: self.sizes[column]]
        return self.stream.joiner.join(self.stream.items[code] for code in codes)


def count_ngrams(stream: Stream, longest: int, *, least: int = 2) -> Ngrams:
    """The n-grams that occur at least `least` times."""
    documents = int(stream.rows[-1]) + 1
    places = whole = np.flatnonzero(stream.codes)
    ids = np.zeros(len(places), dtype=np.int64)
    parts, sizes, examples, totals = [], [], [], {}
    for size in range(1, longest + 1):
        whole = whole[stream.codes[whole + size - 1] > 0]
        totals[size] = np.bincount(stream.rows[whole], minlength=documents)
        last = stream.codes[places + size - 1]
        places, ids = places[last > 0], pd.factorize((ids * len(stream.items) + last)[last > 0])[0]
        # A rare n-gram starts no common longer one, so its places are not looked at again.
        common = np.bincount(ids) >= least
        places, ids = places[common[ids]], (np.cumsum(common) - 1)[ids[common[ids]]]
        example = np.zeros(common.sum(), dtype=np.int64)
        example[ids] = places
        cells = (np.ones(len(ids), dtype=np.float32), (stream.rows[places], ids.astype(np.int32)))
        parts.append(sparse.coo_array(cells, shape=(documents, len(example))).tocsr())
        sizes.append(np.full(len(example), size))
        examples.append(example)
    counts = sparse.hstack(parts, format="csr")
    return Ngrams(counts, np.concatenate(sizes), np.concatenate(examples), totals, stream)


def summed_by(groups: Iterable[int], counts: sparse.csr_array) -> sparse.csr_array:
    """One row for each group number, from 0."""
    numbers = np.fromiter(groups, dtype=np.int32)
    ones = np.ones(len(numbers), dtype=np.float32)
    return sparse.csr_array((ones, (numbers, np.arange(len(numbers), dtype=np.int32)))) @ counts


def rows_using(counts: sparse.csr_array) -> np.ndarray:
    return np.bincount(counts.indices, minlength=counts.shape[1])
