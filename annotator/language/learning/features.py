"""Mentions as rows of a matrix. No column depends on a project's codes."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy import sparse
from sklearn.feature_extraction import FeatureHasher

from annotator.language.dictionary import Dictionary
from annotator.language.parse import Parse
from annotator.language.phrases import find_phrases
from annotator.language.suggestions import Suggestion, suggest
from annotator.language.suggestions.mentions import Mention
from annotator.language.suggestions.verbs import is_progressive
from annotator.language.words import labels

DIMENSIONS = 40  # kept of a word's vector
HASHED_COLUMNS = 2**20
# Weights are penalised alike, so a larger value lets a feature be trusted after fewer examples.
STRONG = 2.0
VECTOR_LENGTH = 3.0


@dataclass(frozen=True, slots=True)
class Description:
    mention: Mention
    cold: Mapping[str, Suggestion]
    distance: int  # words since the noun was last mentioned; 0 if it never was
    # From the parse, since a verb type cannot be learned without them.
    case: str
    governor: str
    progressive: bool


def describe(parse: Parse, dictionary: Dictionary) -> dict[int, Description]:
    """Each candidate phrase of an essay, by the offset of its head."""
    phrases = find_phrases(parse)
    last_seen: dict[str, int] = {}
    described = {}
    for phrase, (mention, cold) in zip(phrases, suggest(parse, phrases, dictionary), strict=True):
        distance = mention.position - last_seen.get(mention.noun, mention.position)
        governor = phrase.role.head
        lemma = "" if governor is phrase.role else governor.lemma.lower()
        described[phrase.head.start] = Description(
            mention, cold, distance, phrase.case, lemma, is_progressive(governor)
        )
        last_seen[mention.noun] = mention.position
    return described


class Encoder:
    def __init__(self, dictionary: Dictionary) -> None:
        self._hasher = FeatureHasher(HASHED_COLUMNS, input_type="pair", alternate_sign=False)
        self._noun_vector = _Projection(labels("animacy"), dictionary)
        self._verb_vector = _Projection(labels("verbs"), dictionary)

    def encode(self, descriptions: Sequence[Description]) -> sparse.csr_array:
        vectors = [
            np.concatenate([self._noun_vector(d.mention.noun), self._verb_vector(d.governor)])
            for d in descriptions
        ]
        named = self._hasher.transform(map(_features, descriptions))
        return sparse.hstack([sparse.csr_array(np.array(vectors)), sparse.csr_array(named)], format="csr")


class _Projection:
    """A word's vector along the main directions in which the words of a list differ."""

    def __init__(self, listed: Iterable[str], dictionary: Dictionary) -> None:
        self._dictionary = dictionary
        known = np.array([vector for word in listed if (vector := self._unit(word)) is not None])
        self._centre = known.mean(axis=0) if len(known) else known
        self._axes = np.linalg.svd(known - self._centre, False)[2][:DIMENSIONS] if len(known) else known
        self._projected = lru_cache(maxsize=50_000)(self._project)

    def __call__(self, word: str) -> np.ndarray:
        return self._projected(word)

    def _unit(self, word: str) -> np.ndarray | None:
        vector = self._dictionary.vector(word)
        return np.asarray(vector) / np.linalg.norm(vector) if vector is not None and np.any(vector) else None

    def _project(self, word: str) -> np.ndarray:
        vector = self._unit(word)
        if vector is None:
            return np.zeros(len(self._axes))
        return VECTOR_LENGTH * (self._axes @ (vector - self._centre))


def _features(description: Description) -> Iterator[tuple[str, float]]:
    mention, clause = description.mention, description.mention.clause
    shape = f"{mention.plural},{mention.name}"
    yield f"noun={mention.noun}", STRONG
    yield f"governor={description.governor}", STRONG
    for field, (level, confidence) in description.cold.items():
        yield f"cold {field}={level}", STRONG * confidence
    for word in sorted(mention.modifiers):
        yield f"modifier={word}", 1.0
    plain = (
        f"noun={mention.noun},{mention.plural}",
        f"ending={mention.noun[-3:]}",
        f"pair={description.governor},{mention.noun}",
        f"previous={mention.previous}",
        f"following={mention.following}",
        f"shape={shape}",
        f"modified={bool(mention.modifiers)}",
        f"determiner={mention.determiner}",
        f"after={mention.postmodifier}",
        f"place={description.case},{mention.role}",
        f"role={description.case},{shape}",
        f"clause={clause.past},{clause.unreal},{clause.personal}",
        f"progressive={description.progressive}",
        f"distance={description.distance.bit_length() // 2}",
        f"again={description.distance > 0},{shape},{bool(mention.modifiers or mention.postmodifier)}",
    )
    yield from ((feature, 1.0) for feature in plain)
