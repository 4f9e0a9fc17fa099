"""Which noun a determiner belongs to, if any."""

from itertools import pairwise

from annotator.language.parse import Token
from annotator.language.words import (
    ARTICLES,
    DEMONSTRATIVES,
    MODIFIER_ROLES,
    MODIFIER_TAGS,
    PHRASE_ROLES,
    POSSESSIVES,
    labels,
    words,
)

_INNER_ROLES = MODIFIER_ROLES | words("npadvmod nummod quantmod advmod")
_STACKED = POSSESSIVES | DEMONSTRATIVES  # as learners write them: “the my friend”


def attach_determiners(sentence: list[Token]) -> None:
    for i, token in enumerate(sentence):
        if token.tag in ("DT", "PRP$") and (token.lower in ARTICLES or token.lower in POSSESSIVES):
            noun = _noun_for(token, sentence[i + 1 : i + 8])
            if noun and noun is not token.head and (noun.dep != "poss" or token.tag == "DT"):
                token.attach(noun, "det" if token.tag == "DT" else "poss")
        elif token.lower == "that" and token.dep == "det" and i:
            _release_conjunction(token, sentence[i - 1])
        elif token.lower == "most" and token.dep == "amod" and i + 1 < len(sentence):
            _release_superlative(token, sentence[i + 1])


def _release_conjunction(that: Token, previous: Token) -> None:
    """In “I think that reason is simple”, the subject of the clause most likely lacks an article."""
    noun, verb = that.head, that.head.head
    opens_clause = noun.dep in ("nsubj", "nsubjpass") and verb.dep == "ccomp" and verb.head is previous
    if opens_clause and not verb.child("mark"):
        that.attach(verb, "mark")
        that.tag, that.pos = "IN", "SCONJ"


def _release_superlative(most: Token, word: Token) -> None:
    """In “most important person”, “most” cannot be a quantifier, since the noun is singular."""
    noun = most.head
    is_singular = noun.tag == "NN" and labels("countability").get(noun.lower) != "uncountable"
    if is_singular and word.tag == "JJ":
        most.attach(word, "advmod")


def _noun_for(determiner: Token, following: list[Token]) -> Token | None:
    """The first noun after it that modifies no other."""
    lacks_noun = determiner.head.tag[:2] != "NN"
    for previous, word in pairwise([determiner, *following]):
        if _joins_modifiers(previous, word):
            continue
        is_noun = word.tag[:2] == "NN"
        has_phrase = word.dep in PHRASE_ROLES or word.dep == "poss"
        if is_noun and (has_phrase or (lacks_noun and word.dep not in _INNER_ROLES)):
            return word
        if word is determiner.head and not _may_modify(word, determiner):
            break
        if not (is_noun or word.tag in MODIFIER_TAGS or word.lower in _STACKED):
            break
    return None


def _joins_modifiers(previous: Token, word: Token) -> bool:
    """As in “a long and happy life” and “a tea or coffee cup”."""
    if word.tag in ("CC", ","):
        return previous.tag[:2] == "JJ"
    return word.dep == "conj" and word.head.dep in MODIFIER_ROLES


def _may_modify(word: Token, determiner: Token) -> bool:
    if word.tag[:2] in ("JJ", "VB") and determiner.lower in ARTICLES:
        return True
    return word.dep in MODIFIER_ROLES or word.lower in ("few", "little")
