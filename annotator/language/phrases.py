"""Which words head noun phrases, and which words belong to each."""

from dataclasses import dataclass

from annotator.language.parse import Parse, Token
from annotator.language.words import ARTICLES, PRONOUNS

NOUN_TAGS = frozenset({"NN", "NNS", "NNP", "NNPS"})
_POSTMODIFIERS = frozenset({"prep", "relcl", "acl", "ccomp"})


@dataclass(slots=True)
class Phrase:
    head: Token
    before: list[Token]  # the head's dependents on its left
    first: Token
    last: Token
    article: Token | None
    modifies_noun: bool


def find_phrases(parse: Parse) -> list[Phrase]:
    return [_phrase(token) for token in parse.tokens if token.tag in NOUN_TAGS or token.lower in PRONOUNS and token.tag == "NN"]


def _phrase(head: Token) -> Phrase:
    before = [child for child in head.children if child.i < head.i and child.dep != "punct"]
    after = [child for child in head.children if child.i > head.i and child.dep in _POSTMODIFIERS]
    first = before[0] if before else head
    while first.children and first.children[0].i < first.i:
        first = first.children[0]
    last = after[-1] if after else head
    while last is not head and last.children and last.children[-1].i > last.i:
        last = last.children[-1]
    article = next((child for child in before if child.lower in ARTICLES), None)
    return Phrase(head, before, first, last, article, head.dep in ("compound", "nmod", "amod"))


def first_conjunct(token: Token) -> Token:
    while token.dep == "conj" and token.head is not token:
        token = token.head
    return token
