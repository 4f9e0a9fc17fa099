"""Finds words in an index. Case and punctuation are ignored, and * stands for any letters."""

import fnmatch
import re

import numpy as np

from analysis.errors import Refusal
from annotator.queries.concordance.index import REACH, Index

MOST_WORDS = 12
MOST_CHARACTERS = 200
_TERM = re.compile(r"[\w*]+")


def with_noun(index: Index, nouns: list[str]) -> np.ndarray:
    _check_size(nouns, sum("*" in noun for noun in nouns))
    return np.isin(index.lines["noun"], [place for noun in nouns for place in _places(index, noun)])


def with_words(index: Index, rows: np.ndarray, sought: str, scope: str) -> np.ndarray:
    """Which of these rows have the words, one after the other, in the scope."""
    terms = [term.casefold() for term in _TERM.findall(sought)]
    _check_size([sought], len(terms))
    if scope == "noun":
        return with_noun(index, [sought.casefold()])[rows]
    if not terms:
        return np.zeros(len(rows), bool)
    hits, length = _occurrences(index, terms), len(terms)
    first, last = index.spans(rows)
    reach = max(REACH, length)
    earliest, latest = {
        "phrase": (first - length + 1, last - 1),  # “in the morning” finds “the morning”
        "left": (first - reach, first - length),
        "right": (last, last + reach - length),
        "near": (first - reach, last + reach - length),
    }[scope]
    found = np.searchsorted(hits, earliest) < np.searchsorted(hits, latest, side="right")
    if length == 1 and scope in ("phrase", "near"):  # “child” finds “children”
        found |= with_noun(index, terms)[rows]
    return found


def _occurrences(index: Index, terms: list[str]) -> np.ndarray:
    hits = np.flatnonzero(_is_among(index, index.words, terms[0])).astype("i4")
    for offset, term in enumerate(terms[1:], 1):  # zeros end the words, so this stays within them
        hits = hits[_is_among(index, index.words[hits + offset], term)]
    return hits


def _is_among(index: Index, words: np.ndarray, term: str) -> np.ndarray:
    matching = np.zeros(len(index.vocabulary), bool)
    matching[_places(index, term)] = True
    return matching[words]


def _places(index: Index, term: str) -> list[int]:
    if "*" not in term:
        return [place] if (place := index.place_of(term)) else []
    # fnmatch writes a pattern that cannot backtrack for long. Only its * is wanted.
    matches = re.compile(fnmatch.translate(re.sub(r"[?\[]", r"[\g<0>]", term))).match
    return [place for place, word in enumerate(index.vocabulary) if place and matches(word)]


def _check_size(texts: list[str], words: int) -> None:
    if words > MOST_WORDS or any(len(text) > MOST_CHARACTERS for text in texts):
        raise Refusal(
            f"A search takes at most {MOST_WORDS} words and {MOST_CHARACTERS} characters.", code="long_search"
        )
