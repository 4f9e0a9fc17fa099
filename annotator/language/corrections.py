"""Reads from a teacher's corrected text which article each of the learner's phrases should have."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import SequenceMatcher

from annotator.language.words import ARTICLES, DEMONSTRATIVES, POSSESSIVES, QUANTIFIERS, words

NO_ARTICLE = "ZA"
MOST_ADDED_MODIFIERS = 2
LEAST_LIKENESS = 0.6  # of two spellings of one word: “dog” and “dogs”, “frend” and “friend”
LONG_TEXT = 2000  # words; above it, matches are not sought from the commonest words, which is quadratic

_WORD = re.compile(r"\w+|[^\w\s]")
_OTHER_DETERMINERS = DEMONSTRATIVES | POSSESSIVES | QUANTIFIERS | words("s one two three four five")
_OUTSIDE_A_PHRASE = words(
    """of in on at to for from with by about as into like than and or but if because when is are was were be
    am have has had"""
)


@dataclass(frozen=True, slots=True)
class _Word:
    start: int
    text: str
    article: str  # the form of the article just before it, if there is one


def corrected_forms(text: str, corrected: str, slots: Iterable[tuple[int, int, str]]) -> list[str | None]:
    """For each (start, head_start, written form), the form after correction: DA, IA or ZA.

    None means that the phrase was rewritten beyond recognition, or given a determiner such as “my”.
    """
    before, after = _words(text), _words(corrected)
    partners = _align([word.text for word in before], [word.text for word in after])
    origins = {new: old for old, new in partners.items()}
    starts = [word.start for word in before]
    forms: list[str | None] = []
    for start, head_start, written in slots:
        first, head = bisect_left(starts, start), bisect_left(starts, head_start + 1) - 1
        if head not in partners:
            forms.append(None)
            continue
        was = next((word.article for word in reversed(before[first : head + 1]) if word.article), NO_ARTICLE)
        now = _article_of(partners[head], after, origins, first)
        # Where nothing changed, the caller knows better whether an article nearby belongs to this noun.
        forms.append(written if now == was else now)
    return forms


def _words(text: str) -> list[_Word]:
    """Articles are no words here, so that they play no part in the alignment."""
    found, article = [], ""
    for match in _WORD.finditer(text):
        word = match[0].lower()
        if word in ARTICLES:
            article = ARTICLES[word]
        elif word not in "\"'“”‘’":
            found.append(_Word(match.start(), word, article))
            article = ""
    return found


def _align(old: list[str], new: list[str]) -> dict[int, int]:
    partners: dict[int, int] = {}
    matcher = SequenceMatcher(None, old, new, autojunk=len(new) > LONG_TEXT)
    for change, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        if change == "equal":
            partners.update(zip(range(old_start, old_end), range(new_start, new_end), strict=True))
        elif change == "replace":
            for i in range(old_start, old_end):
                nearby = range(new_start, min(new_end, new_start + 4))
                if (j := next((j for j in nearby if _alike(old[i], new[j])), None)) is not None:
                    partners[i], new_start = j, j + 1
    return partners


def _alike(one: str, other: str) -> bool:
    return SequenceMatcher(None, one[:30], other[:30]).ratio() >= LEAST_LIKENESS


def _article_of(head: int, after: list[_Word], origins: dict[int, int], first: int) -> str | None:
    """Walk left from the corrected head, over the phrase's own words and any that the teacher added."""
    added = 0
    for at in range(head, 0, -1):
        if after[at].article:
            return after[at].article
        previous = after[at - 1].text
        if at - 1 in origins:
            if origins[at - 1] < first:
                return NO_ARTICLE
        elif previous in _OTHER_DETERMINERS or previous.isdigit():
            return None
        elif previous in _OUTSIDE_A_PHRASE or not previous.isalpha():
            return NO_ARTICLE
        elif (added := added + 1) > MOST_ADDED_MODIFIERS:
            return None
    return after[0].article or NO_ARTICLE
