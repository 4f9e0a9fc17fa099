"""Weighted n-grams of characters, words, lemmas and tags. Nothing here looks at the L1."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from analysis.corpus.documents import Document, Tokens
from analysis.corpus.ngrams import Ngrams, Stream, count_ngrams, rows_using, summed_by

MASK = "▯"
COMMON_WORDS = 100  # without a tagger, these stand for the function words
_TOPICAL_CLASSES = frozenset({"NOUN", "PROPN", "VERB", "ADJ", "NUM", "X"})
# Han and kana count singly, since no spaces part their words. `\w` lacks accents and Indic vowel signs.
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
_TOKEN = re.compile(rf"(?:[^\W{_UNSPACED}]+|[\u0300-\u036f\u064b-\u065f\u0900-\u0963\u0970-\u0eff])+|\S")


def split_words(text: str) -> Tokens:
    """Words and marks in any language."""
    return Tokens(_TOKEN.findall(text))


@dataclass(frozen=True, eq=False)
class Block:
    kind: str
    ngrams: Ngrams
    values: sparse.csr_array  # each row has length 1, so that every block has the same say


def feature_blocks(documents: Sequence[Document], essays: pd.DataFrame, *, masked: bool) -> list[Block]:
    """With `masked`, names and topic words are taken out first."""
    writers, topics = essays["writer"].to_numpy(), pd.factorize(essays["topic"])[0]
    blocks = []
    for kind, stream, longest in _streams(documents, masked):
        ngrams = count_ngrams(stream, longest)
        blocks.append(Block(kind, ngrams, _weighted(ngrams.counts, writers, topics)))
    return blocks


def _streams(documents: Sequence[Document], masked: bool) -> Iterator[tuple[str, Stream, int]]:
    tokens = [document.tokens for document in documents]
    tagged = all(each.tags for each in tokens)
    if not masked:
        yield "characters", Stream.of_characters([" ".join(d.text.split()) for d in documents]), 5
        yield "words", Stream.of_words([each.words for each in tokens]), 3
    if tagged:
        if not masked:
            yield "lemmas", Stream.of_words([[lemma.lower() for lemma in each.lemmas] for each in tokens]), 2
        yield "tags", Stream.of_words([each.tags for each in tokens]), 3
        yield "function words and tags", Stream.of_words([_with_tags(each) for each in tokens]), 3
    else:
        common = _common_words(tokens)
        frames = [[word if word.lower() in common else MASK for word in each.words] for each in tokens]
        yield "common words", Stream.of_words(frames), 3


def _with_tags(tokens: Tokens) -> list[str]:
    triples = zip(tokens.words, tokens.tags, tokens.classes, strict=True)
    return [tag if kind in _TOPICAL_CLASSES else word.lower() for word, tag, kind in triples]


def _common_words(tokens: Sequence[Tokens]) -> set[str]:
    """Counted where they have no capital, which leaves names out."""
    spread = Counter(word for each in tokens for word in dict.fromkeys(each.words) if word == word.lower())
    return {word for word, essays in spread.most_common(COMMON_WORDS) if essays >= 0.1 * len(tokens)}


def _weighted(counts: sparse.csr_array, writers: np.ndarray, topics: np.ndarray) -> sparse.csr_array:
    """Log counts by inverse document frequency, less for what clings to one topic or one writer."""
    documents, used = counts.shape[0], rows_using(counts)
    weights = np.log(documents / (used + 1)) + 1
    weights *= rows_using(summed_by(writers, counts)) > 1
    sizes, how_many = np.unique(np.bincount(topics), return_counts=True)
    shares = np.arange(documents + 1) / documents
    topics_by_chance = (1 - (1 - shares[:, None]) ** sizes) @ how_many
    weights *= np.minimum(1, rows_using(summed_by(topics, counts)) / topics_by_chance[used]) ** 2
    values = counts.copy()
    values.data = (1 + np.log(values.data)) * weights.astype(np.float32)[values.indices]
    values.eliminate_zeros()
    values.data /= np.repeat(np.sqrt(values.power(2).sum(axis=1)), np.diff(values.indptr))
    return values
