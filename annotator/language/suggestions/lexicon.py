"""Extends a word list to other words by the model's word vectors."""

from collections import Counter
from functools import lru_cache

import numpy as np

from annotator.language.dictionary import Dictionary
from annotator.language.suggestions.mentions import Suggestion
from annotator.language.words import labels

NEIGHBOURS = 7
LEAST_SIMILARITY = 0.25


@lru_cache(maxsize=100_000)
def by_neighbours(name: str, word: str, dictionary: Dictionary) -> Suggestion | None:
    """The label that the nearest listed words vote for, with a confidence below a listed word's."""
    vector = dictionary.vector(word)
    listed, matrix = _listed_vectors(name, dictionary)
    if vector is None or not listed or not (length := np.linalg.norm(vector)):
        return None
    # vecdot, because a threaded matrix product costs more than it saves at this size
    similarities = np.vecdot(matrix, vector) / length
    votes: Counter[str] = Counter()
    nearest = np.argpartition(-similarities, min(NEIGHBOURS, len(listed) - 1))[:NEIGHBOURS]
    for i, similarity in zip(nearest.tolist(), similarities[nearest].tolist(), strict=True):
        if similarity >= LEAST_SIMILARITY:
            votes[listed[i]] += round(1000 * similarity**3)
    if not votes:
        return None
    [(label, won)] = votes.most_common(1)
    return label, round(0.7 * won / votes.total(), 2)


@lru_cache(maxsize=16)
def _listed_vectors(name: str, dictionary: Dictionary) -> tuple[list[str], np.ndarray]:
    found = [(label, dictionary.vector(word)) for word, label in labels(name).items()]
    known = [(label, vector) for label, vector in found if vector is not None and np.any(vector)]
    rows = [np.asarray(vector) / np.linalg.norm(vector) for _, vector in known]
    return [label for label, _ in known], np.array(rows, dtype=np.float32)
