import pytest

from annotator.language.dictionary import Dictionary
from annotator.language.extraction import candidates_in
from annotator.language.parse import Parse
from annotator.language.reattaching import reattach
from annotator.language.retagging import retag

POS = {"NNP": "PROPN", "NNPS": "PROPN", "NN": "NOUN", "NNS": "NOUN", "DT": "DET", "IN": "ADP", "JJ": "ADJ"}
LEMMAS = {"is": "be", "are": "be", "was": "be", "has": "have", "got": "get", "built": "build", "owns": "own"}
DICTIONARY = Dictionary(
    nouns={"earphone", "context", "cat", "sky", "student", "criminal", "beginning", "writing"},
    adjectives={"national", "criminal", "delicious"},
    verbs={"beach", "work"},
)


def write_out(written):
    """A parse from `word/TAG/dependency/head` items, where head is a word's number, counted from 1."""
    items = [item.split("/") for item in written.split()]
    text, rows, opens = "", [], True
    for word, tag, dep, head in items:
        start = len(text)
        text += f"{word} "
        pos = "VERB" if tag.startswith("VB") else POS.get(tag, "X")
        lemma = LEMMAS.get(word) or Dictionary().singular(word.lower())
        rows.append((start, start + len(word), tag, pos, lemma, int(head) - 1, dep, opens))
        opens = word == "."
    return Parse(text, rows, "written-out")


@pytest.fixture
def parsed_as():
    return write_out


@pytest.fixture
def found():
    """Each candidate by its head word, after the corrections that every real parse gets."""

    def by_head(written):
        parse = write_out(written)
        retag(parse, DICTIONARY)
        reattach(parse)
        return {parse.text[c.head_start : c.head_end]: c for c in candidates_in(parse, DICTIONARY)}

    return by_head
