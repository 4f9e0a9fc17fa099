"""Whether a prepositional phrase or a clause belongs to the noun before it."""

from annotator.language.parse import Token
from annotator.language.words import (
    INFINITIVE_NOUNS,
    MODIFIER_ROLES,
    MOTION_VERBS,
    SELECTED_PREPOSITIONS,
    TIMES,
    VERBS_SELECTING,
    words,
)

_PLACE_PREPOSITIONS = words("in on at near around")
_ADVERBIAL_PREPOSITIONS = words("during after before until since because without through")
_OF_JOURNEYS = words("with by for")


def correct_postmodifiers(noun: Token, following: list[Token]) -> None:
    if following and noun.dep not in MODIFIER_ROLES:
        _take_complement(noun, following[0])
    if noun.children:
        _release_adverbials(noun)
        _share_complement(noun)


def _take_complement(noun: Token, word: Token) -> None:
    if word.dep in ("prep", "dative"):
        if word.lower == "of" or _selects(noun, word):
            word.attach(noun, "prep")
    elif word.tag == "TO" and word.head.dep in ("advcl", "xcomp") and noun.lemma in INFINITIVE_NOUNS:
        word.head.attach(noun, "acl")
    elif word.dep == "mark" and word.lower == "for" and noun.lemma in INFINITIVE_NOUNS:
        word.head.attach(noun, "acl")  # “a chance for them to win”


def _selects(noun: Token, preposition: Token) -> bool:
    return noun.lemma in SELECTED_PREPOSITIONS.get(preposition.lower, ())


def _release_adverbials(noun: Token) -> None:
    """A time, a means or a stranded preposition after an object or a destination belongs to the verb."""
    is_destination = noun.dep == "pobj" and noun.head.lower == "to" and noun.head.head.lemma in MOTION_VERBS
    verb = noun.head.head if is_destination else noun.head
    if not (is_destination or noun.dep in ("dobj", "attr")) or verb.pos not in ("VERB", "AUX"):
        return
    for word in [child for child in noun.children if child.dep == "prep" and child.i > noun.i]:
        complement = word.child("pobj", "pcomp")
        if complement and (word.lower == "of" or _selects(noun, word)):
            continue
        is_of_journey = is_destination and word.lower in _OF_JOURNEYS
        if complement is None or is_of_journey or _is_adverbial(word.lower, complement, verb):
            word.attach(verb, "prep")


def _is_adverbial(preposition: str, complement: Token, verb: Token) -> bool:
    if preposition in _PLACE_PREPOSITIONS and verb.child("expl"):  # “there is a shop in Osaka”
        return True
    if preposition in ("in", "on", "at") and complement.lemma.lower() in TIMES:
        return True
    return preposition in _ADVERBIAL_PREPOSITIONS or verb.lemma in VERBS_SELECTING.get(preposition, ())


def _share_complement(noun: Token) -> None:
    """In “the design and cost of roads”, the complement goes with the article, to the first noun."""
    first = noun.head
    if noun.dep != "conj" or first.tag != noun.tag or noun.i - first.i != 2 or noun.tag[:3] == "NNP":
        return
    word = noun.child("prep")
    if word and word.i == noun.i + 1 and (word.lower == "of" or first.child("det")):
        word.attach(first, "prep")
