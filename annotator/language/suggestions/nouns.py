"""Countability and animacy, from the noun and the words beside it."""

from annotator.language.dictionary import Dictionary
from annotator.language.suggestions.lexicon import by_neighbours
from annotator.language.suggestions.mentions import Mention, Suggestion
from annotator.language.words import TITLES, labels, words

_MASS_ENDINGS = (
    "ness",
    "ism",
    "ology",
    "ics",
    "ware",
    "ity",
    "ing",
    "ship",
    "hood",
    "ization",
    "ancy",
    "ency",
)
_COUNT_ENDINGS = ("er", "or", "ist", "ian", "ee", "man")
_AMOUNTS = words("much less little enough more")
_SINGLING_OUT = words("each every another one first second third last next same whole single")
_NO_DESCRIPTION = words("in on about of off up down out over under through like after some any no all most")
_ENDINGS = {
    "human": ("ist", "ian", "man", "ee"),
    "dynamic": ("ing", "ization", "isation", "ification"),
    "eff_state": ("ness", "itis", "hood"),
    "abstract": ("ity", "ism", "ology"),
}
_OF_PLACE = words("in at to from near around across into")


def noun_count(mention: Mention, dictionary: Dictionary) -> Suggestion:
    noun = mention.noun
    if mention.plural:
        return "countable", 0.95
    listed = labels("countability").get(noun)
    if listed == "uncountable":
        return "uncountable", 0.9
    if mention.name:
        return "countable", 0.5
    if listed == "either":
        return _count_in_context(mention, dictionary)
    if listed:
        return "countable", 0.9
    if noun in labels("animacy") and not noun.endswith(_MASS_ENDINGS):  # the common mass nouns are listed
        return "countable", 0.8
    if noun.endswith(_MASS_ENDINGS):
        return "uncountable", 0.65
    if noun.endswith(_COUNT_ENDINGS):
        return "countable", 0.8
    level, confidence = by_neighbours("countability", noun, dictionary) or ("countable", 0.5)
    if level == "uncountable" and confidence >= 0.45:
        return level, max(confidence, 0.5)
    return "countable", 0.7 if level == "countable" else 0.5


def _count_in_context(mention: Mention, dictionary: Dictionary) -> Suggestion:
    """For nouns with both senses: “a long life”, but “life on earth”."""
    if mention.previous in _AMOUNTS:
        return "uncountable", 0.8
    if mention.previous in _SINGLING_OUT:
        return "countable", 0.8
    described = mention.previous in dictionary.adjectives and mention.previous not in _NO_DESCRIPTION
    if described or mention.following in ("of", "that", "which", "where", "when"):
        return "countable", 0.5
    return "uncountable", 0.55


def animacy(mention: Mention, dictionary: Dictionary) -> Suggestion:
    noun = mention.noun
    if (mention.name or noun in labels("names")) and (suggestion := _animacy_of_name(mention, dictionary)):
        return suggestion
    if listed := labels("animacy").get(noun):
        return listed, 0.8
    for level, endings in _ENDINGS.items():
        if noun.endswith(endings) and len(noun) > 6:
            return level, 0.6
    return by_neighbours("animacy", noun, dictionary) or ("other", 0.2)


def _animacy_of_name(mention: Mention, dictionary: Dictionary) -> Suggestion | None:
    noun = mention.noun
    if noun.startswith("anon_") or mention.previous in TITLES:
        return "human", 0.8
    if listed := labels("names").get(noun):
        return ("group", 0.7) if listed == "ling" and mention.plural else (listed, 0.8)
    if noun in labels("animacy"):
        return None
    if mention.previous in _OF_PLACE:
        return "place_time", 0.4
    if dictionary.is_ordinary(noun):
        return "group", 0.3
    return by_neighbours("names", noun, dictionary) or ("human", 0.3)
