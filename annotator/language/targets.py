"""Whether the writer had to choose an article for a phrase."""

from annotator.language.phrases import Phrase
from annotator.language.words import DEMONSTRATIVES, PRONOUNS, QUANTIFIERS, WH_WORDS

REVIEW_NOTES = {"shared_article": "This noun may share the article of the one before it."}


def verdict(phrase: Phrase) -> tuple[str, str]:
    if phrase.head.lower in PRONOUNS:
        return "no_choice", ""
    if phrase.modifies_noun:
        return "noun_modifier", ""
    if phrase.article:
        return "", ""
    for word in phrase.before:
        if word.dep == "poss":
            return "possessive", ""
        if word.lower in DEMONSTRATIVES:
            return "demonstrative", ""
        if word.dep == "nummod" or word.lower in QUANTIFIERS | WH_WORDS:
            return "quantifier", ""
    return "", ""
