"""Gives the analysis its tokens as plain data."""

import re
from collections.abc import Sequence
from itertools import accumulate
from sys import intern

from analysis.corpus.tokens import Tokens
from annotator.language.parse import Parse, stored_columns
from annotator.language.words import words
from annotator.scheme import Scheme

NOT_ENGLISH = "The texts do not look English, so no part-of-speech features were used."
LEAST_ENGLISH_SHARE = 0.08  # English has about twice this, even from beginners; other languages next to none
SAMPLED_CHARACTERS = 500
_WORD = re.compile(r"\w+")
_ENGLISH = words(
    "the and of to that it you my with this they have are not but for be is we she there because very"
)


def tokens_of(parse: Parse) -> Tokens:
    """Interned, since a corpus repeats a few thousand strings millions of times."""
    return Tokens(
        words=[intern(token.text) for token in parse.tokens],
        tags=[intern(token.tag) for token in parse.tokens],
        classes=[intern(token.pos) for token in parse.tokens],
        lemmas=[intern(token.lemma) for token in parse.tokens],
    )


def stored_tokens(data: bytes | memoryview, text: str) -> tuple[Tokens, int]:
    """The same tokens, and the number of sentences, several times faster than by building the trees."""
    columns = stored_columns(data)
    spans = zip(accumulate(columns["step"]), columns["length"], strict=True)
    words = [intern(text[start : start + length]) for start, length in spans]
    lemmas = zip(words, columns["lemma"], strict=True)
    tokens = Tokens(
        words=words,
        tags=list(map(intern, columns["tag"])),
        classes=list(map(intern, columns["pos"])),
        lemmas=[intern(word.lower() if lemma is None else lemma) for word, lemma in lemmas],
    )
    return tokens, len({0, *columns["sentences"]}) if words else 0


def looks_english(texts: Sequence[str]) -> bool:
    """The tagger knows no other language."""
    found = [word for text in texts for word in _WORD.findall(text[:SAMPLED_CHARACTERS].lower())]
    return sum(word in _ENGLISH for word in found) >= LEAST_ENGLISH_SHARE * len(found)


def form_labels(scheme: Scheme) -> dict[str, str]:
    """For each name of a level of the outcome, that name with its gloss: “DA (the)”."""
    levels = scheme.by_id[scheme.outcome].levels
    return {level.name: level.name + f" ({level.gloss.lower()})" * bool(level.gloss) for level in levels}
