"""Essays as raters read them, with whatever would give the answer away taken out."""

import re
import tomllib
import unicodedata
from collections.abc import Collection, Iterable, Sequence
from functools import cache
from importlib.resources import files
from itertools import groupby
from typing import NamedTuple

from annotator.language.masking import SLOT, Span, form_in
from annotator.language.words import ARTICLES

NAME = "[name]"
WORDS_BEFORE_SLOT = 150  # an article often depends on what was mentioned earlier
MOST_WORDS_AFTER_SLOT = 60

_PIECE = re.compile(rf"{re.escape(NAME)}|\w+(?:['’-]\w+)*|[^\w\s]")
_WORD = re.compile(r"[^\W\d_]+")
_SENTENCE_END = re.compile(r"[.!?]+[\"'”’)]*(?=\s|$)|\n")
_AT_SENTENCE_START = re.compile(r"(?:^|[.!?\n])[\s\"'“‘”’()]*$")
_LEADING_ARTICLE = re.compile(r"(the|an?)\s+", re.IGNORECASE)
_MARKS = tuple("\"'“‘([")


class Slot(NamedTuple):
    """Where an article stands, with the space after it, or would stand."""

    start: int
    end: int
    form: str


def _starts_sentence(text: str, at: int) -> bool:
    return bool(_AT_SENTENCE_START.search(text[max(0, at - 20) : at]))


def find_slot(text: str, start: int, head_start: int) -> Slot | None:
    """None where a blank would not look the same with each article, as in “all the books” or “the "fact"”."""
    article = _LEADING_ARTICLE.match(text, start, head_start)
    end = article.end() if article else start
    before = text[max(0, start - 20) : start]
    is_bare = form_in(text[end:head_start]) == "ZA" and not any(
        word.lower() in ARTICLES for word in before.split()[-1:]
    )
    if not is_bare or before[-1:].strip() or text.startswith(_MARKS, end):
        return None
    return Slot(start, end, ARTICLES[article[1].lower()] if article else "ZA")


def around_slot(text: str, slot: Slot, others: Iterable[Slot] = ()) -> tuple[str, str]:
    """The text before a slot, and the rest of its sentence. Other items' slots are covered too."""
    stretches, position, capital = [], 0, False
    slots = sorted({slot, *others})
    for each in [*slots, Slot(len(text), len(text), "")]:
        stretch = re.sub(r"[^\S\n]+", " ", text[position : each.start])
        stretches.append(stretch[:1].upper() + stretch[1:] if capital else stretch)
        # “The dog” must read like “Dogs”: a small letter would show that a capital was cut.
        capital = _starts_sentence(text, each.start) or text[each.start : each.end][:1].isupper()
        position = each.end
    place = slots.index(slot) + 1
    before, after = f"{SLOT} ".join(stretches[:place]), f"{SLOT} ".join(stretches[place:])
    starts = [found.start() for found in re.finditer(r"\S+", before)]
    if len(starts) > WORDS_BEFORE_SLOT:
        before = "… " + before[starts[-WORDS_BEFORE_SLOT] :]
    # Looking from some way on keeps “Mr.” or a line break from cutting the phrase short.
    end = _SENTENCE_END.search(after, 25)
    return before.lstrip(), opening(after[: end.end()] if end else after, MOST_WORDS_AFTER_SLOT)


def opening(text: str, most_words: int) -> str:
    """Whole sentences from the start, unless the first ones are far too long."""
    ends = [found.end() for found in re.finditer(r"\S+", text)]
    if len(ends) <= most_words:
        return text.strip()
    limit = ends[most_words - 1]
    cut = max((end.end() for end in _SENTENCE_END.finditer(text) if end.end() <= limit), default=0)
    return text[:cut].strip() if cut > limit / 2 else f"{text[:limit].strip()} …"


@cache
def _known_names() -> frozenset[str]:
    lists = files("annotator.language").joinpath("lists", "names.toml").read_text(encoding="utf-8")
    return frozenset(" ".join(tomllib.loads(lists)[kind] for kind in ("group", "place_time", "ling")).split())


def without_names(text: str, proper_nouns: Collection[Span], languages: Iterable[str]) -> str:
    """Covers names, nationalities and words in another script: they give the L1 away."""
    known = _known_names() | {word for name in languages for word in _WORD.findall(name.casefold())}
    tagged = {at for start, end in proper_nouns for at in range(start, end)}

    def cover(found: re.Match[str]) -> str:
        word = found[0]
        is_name = (
            found.start() in tagged
            or not known.isdisjoint({word.casefold(), word.casefold().removesuffix("s")})
            or (word.istitle() and len(word) > 1 and not _starts_sentence(text, found.start()))
            or not all(unicodedata.name(letter, "").startswith("LATIN") for letter in word)
        )
        return NAME if is_name else word

    return re.sub(rf"{re.escape(NAME)}(?:[ ._-]?{re.escape(NAME)})+", NAME, _WORD.sub(cover, text))


def pieces(text: str) -> list[tuple[str, str]]:
    """The words and marks that a rater can highlight, each after the white space that leads to it."""
    found = list(_PIECE.finditer(text))
    ends = [0, *(piece.end() for piece in found)]
    return [(text[end : piece.start()], piece[0]) for end, piece in zip(ends, found, strict=False)]


def highlighted(text_pieces: Sequence[tuple[str, str]], places: Iterable[int]) -> list[str]:
    """Neighbouring highlighted words make one clue."""
    runs = groupby(enumerate(sorted(places)), key=lambda pair: pair[1] - pair[0])
    return [" ".join("".join("".join(text_pieces[p]) for _, p in run).split()) for _, run in runs]
