"""What a word can be, by its spelling alone."""

from functools import cache, lru_cache
from typing import NamedTuple

from annotator.language.dictionary import Dictionary
from annotator.language.words import (
    ADJECTIVES_IN_NAMES,
    DEMONSTRATIVES,
    POSSESSIVES,
    PRONOUNS,
    QUANTIFIERS,
    labels,
    word_lists,
)

SHORTEST_RESPELT = 6  # letters; a shorter word is one slip from too many others

_CLOSED_CLASSES = (
    dict.fromkeys(PRONOUNS, "pronoun")
    | dict.fromkeys(QUANTIFIERS, "quantifier")
    | dict.fromkeys(DEMONSTRATIVES, "demonstrative")
    | dict.fromkeys(POSSESSIVES, "possessive")
    | dict.fromkeys(".!?;:", "stop")
    | labels("function_words")
)


class Word(NamedTuple):
    lower: str
    kind: str  # "noun", "adjective", "verb", "mark" or one of the closed classes
    singular: str = ""
    plural: bool = False
    name: bool = False
    verb: str = ""  # the lemma of the verb that it can be
    form: str = ""  # of that verb: "base", "s", "ing" or "past"


@lru_cache(maxsize=50_000)
def spelt(text: str, opens: bool, dictionary: Dictionary) -> Word:
    """The word in its likeliest class. `opens` says that it starts a sentence, a line or a quotation."""
    lower = text.lower().replace("’", "'")
    singular, verb = dictionary.singular(lower), dictionary.verb(lower)
    is_strange = lower[:1].isalpha() and not dictionary.is_ordinary(lower)
    if is_strange and (opens or text.islower()) and (intended := _intended_noun(singular)):
        return Word(lower, "noun", intended, plural=singular != lower)
    if opens:  # dropping an article moves the capital to the next word, so a capital here says nothing
        name = is_strange
    else:
        name = lower in labels("names") if text.islower() else text.istitle() or is_strange
    form = _verb_form(lower, verb)
    kind = _CLOSED_CLASSES.get(lower) or _open_class(lower, singular, verb, form, dictionary)
    plural = singular != lower and not (name and is_strange)
    if name and kind in ("noun", "verb"):
        return Word(lower, "noun", singular, plural, name)
    return Word(lower, kind, singular, plural, name, verb, form)


def _intended_noun(word: str) -> str:
    """The listed noun that is one dropped, added or swapped letter away: “goverment”, “freind”."""
    if word in labels("animacy"):
        return word
    if len(word) < SHORTEST_RESPELT or word in labels("names"):
        return ""
    swapped = [word[:at] + word[at + 1] + word[at] + word[at + 2 :] for at in range(1, len(word) - 1)]
    listed = (noun for noun in (*swapped, *_shortened(word)) if noun in labels("animacy"))
    return next(listed, "") or _nouns_by_shortening().get(word, "")


@cache
def _nouns_by_shortening() -> dict[str, str]:
    return {short: noun for noun in labels("animacy") for short in _shortened(noun)}


def _shortened(word: str) -> list[str]:
    return [word[:at] + word[at + 1 :] for at in range(1, len(word))]


def _verb_form(word: str, verb: str) -> str:
    if not verb:
        return ""
    if verb == word or word in labels("animacy"):  # “building” and “ground” are first of all nouns
        return "base"
    return "ing" if word.endswith("ing") else "s" if word.endswith("s") else "past"


def _open_class(word: str, singular: str, verb: str, form: str, dictionary: Dictionary) -> str:
    if word[:1].isdigit():
        return "adjective" if word.endswith(("st", "nd", "rd", "th")) else "numeral"
    if not word[:1].isalpha():
        return "mark"
    if word in ADJECTIVES_IN_NAMES or word in word_lists("reference")["singling_out"]:
        return "adjective"
    if singular in labels("animacy"):
        return "noun"
    if form in ("past", "ing") or verb in labels("verbs"):
        return "verb"
    if word in dictionary.adjectives:
        return "adjective"
    if singular in dictionary.nouns:
        return "noun"
    if _is_graded(word, dictionary):
        return "adjective"
    return "verb" if verb else "adverb" if word in dictionary.others else "noun"


def _is_graded(word: str, dictionary: Dictionary) -> bool:
    """As “taller”, “nicest”, “bigger” and “easiest” are."""
    stem = word.removesuffix("er").removesuffix("est")
    plain_forms = (stem, f"{stem}e", stem[:-1], f"{stem[:-1]}y")
    return stem != word and any(plain in dictionary.adjectives for plain in plain_forms)
