"""Length and vocabulary, essay by essay and group by group."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import compress

import numpy as np
import pandas as pd

from analysis.corpus.documents import CONTENT_CLASSES, Document
from analysis.corpus.ngrams import BREAK

WINDOW = 50
MEASURES = {
    "words": "Words per essay",
    "sentences": "Sentences per essay",
    "sentence_length": "Words per sentence",
    "word_length": "Letters per word",
    "content_word_length": "Letters per word, without stop words",
    "ttr": "Type-token ratio",
    "mattr": "Moving-average type-token ratio",
}


@lru_cache(2**16)
def as_word(token: str) -> str:
    """In lower case, or a break if it has no letter."""
    return token.lower() if any(map(str.isalpha, token)) else BREAK


def measure(document: Document) -> dict[str, float]:
    """What an essay is too short to show is NaN."""
    tokens = list(map(as_word, document.tokens.words))
    words = list(filter(None, tokens))
    content = filter(None, compress(tokens, map(CONTENT_CLASSES.__contains__, document.tokens.classes)))
    return {
        "sentences": document.sentences,
        "sentence_length": _ratio(len(document.text.split()), document.sentences),
        "word_length": _mean(list(map(len, words))),
        "content_word_length": _mean(list(map(len, content))),
        "ttr": _ratio(len(set(words)), len(words)),
        "mattr": mattr(words),
    }


def mattr(words: Sequence[str], window: int = WINDOW) -> float:
    """The mean type-token ratio of every run of `window` words, which does not fall with length."""
    windows = len(words) - window + 1
    if windows < 1:
        return np.nan
    seen: dict[str, int] = {}
    previous = []
    for at, word in enumerate(words):
        previous.append(seen.get(word, -1))
        seen[word] = at
    # A word is a new type in each window that holds it and starts after its previous occurrence.
    places = np.arange(len(words))
    first, last = np.maximum(np.array(previous), places - window) + 1, np.minimum(places, windows - 1)
    return float(np.maximum(0, last - first + 1).sum() / (windows * window))


def _ratio(part: float, whole: float) -> float:
    return part / whole if whole else np.nan


def _mean(values: Sequence[int]) -> float:
    return _ratio(sum(values), len(values))


def distributions(essays: pd.DataFrame, by: list[str]) -> pd.DataFrame:
    long = essays.melt(by, list(MEASURES), var_name="measure").dropna(subset="value")
    values = long.groupby([*by, "measure"])["value"]
    table = values.agg(essays="size", mean="mean", sd="std")
    for name, share in {"p5": 0.05, "q1": 0.25, "median": 0.5, "q3": 0.75, "p95": 0.95}.items():
        table[name] = values.quantile(share)
    return table.reset_index()


def descriptives(essays: pd.DataFrame, forms: Sequence[str]) -> pd.DataFrame:
    """Essays, words, noun phrases and the share of each form, largest group first."""
    groups = essays.groupby("l1")
    table = groups.agg(essays=("l1", "size"), writers=("writer", "nunique"), words=("words", "sum"))
    counts = groups[[f"n_{form}" for form in forms]].sum()
    table["nps"] = counts.sum(axis=1)
    for form in forms:
        table[f"n_{form}"] = counts[f"n_{form}"]
        table[f"share_{form}"] = counts[f"n_{form}"] / table["nps"].where(table["nps"] > 0)
    return table.sort_values("essays", ascending=False, kind="stable").reset_index()
