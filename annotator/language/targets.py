"""Whether the writer had to choose an article for a phrase, and whether a person should check."""

import re

from annotator.language.parse import Token
from annotator.language.phrases import Phrase
from annotator.language.words import (
    ARTICLES,
    DEICTIC_TIMES,
    DEMONSTRATIVES,
    FIXED_PHRASES,
    NEVER_NOUNS,
    POSSESSIVES,
    PRONOUNS,
    QUANTIFIERS,
    SHORT_NOUNS,
    TITLES,
)

REVIEW_NOTES = {
    "shared_article": "This noun may share the determiner of the one before it, as in “the cats and dogs”.",
    "few_little": "In “a few” and “a little”, the article may belong to the quantifier and not to the noun.",
    "title": "A name with a title, such as “Dr Sato”, may leave no choice of article.",
    "deictic_time": "Words such as “today” hardly ever take an article.",
    "two_determiners": "There is another determiner beside the article, as in “the my friend”.",
}

_WORD_LIKE = re.compile(r"(?!www\.)[^\W\d_][^@/+#]*$|\d+(?:0'?s|st|nd|rd|th)$")
_BESIDE_NO_ARTICLE = POSSESSIVES | DEMONSTRATIVES | {"some", "any", "no", "each", "every", "another"}


def verdict(phrase: Phrase) -> tuple[str, str]:
    """The reason for which it is no target, and the doubt about a target. Either may be empty."""
    reason = _exclusion(phrase)
    return reason, "" if reason else _doubt(phrase)


def _exclusion(phrase: Phrase) -> str:
    head = phrase.head
    if head.lower in PRONOUNS and not (head.tag == "NNP" and phrase.before):
        return "no_choice"
    if head.lower == "mine" and not phrase.before:
        return "no_choice"
    if not _is_noun(phrase):
        return "not_a_noun"
    if phrase.modifies:
        return "noun_modifier"
    if phrase.article:
        return ""
    if _is_fixed(phrase):
        return "no_choice"
    for word in phrase.before:
        if reason := _determined_by(word):
            return reason
    return ""


def _is_noun(phrase: Phrase) -> bool:
    head = phrase.head
    if (head.lower in NEVER_NOUNS and not head.text.isupper()) or not _WORD_LIKE.match(head.text):
        return False
    if head.pos == "X" and not phrase.article:
        return False
    if phrase.article or not head.text.islower():
        return True
    is_scrap = len(head.text) < 3 and head.lower not in SHORT_NOUNS
    return head.dep not in ("advmod", "intj", "acomp") and not is_scrap


def _is_fixed(phrase: Phrase) -> bool:
    """Whether the noun is part of “of course” or “in order to”."""
    if not phrase.previous or (phrase.previous.lower, phrase.head.lower) not in FIXED_PHRASES:
        return False
    following = phrase.following.lower if phrase.following else ""
    return phrase.head.lower != "order" or following in ("to", "for", "that", "not")


def _determined_by(word: Token) -> str:
    if word.dep == "poss" or word.lower in POSSESSIVES:
        return "possessive"
    if word.lower in DEMONSTRATIVES:
        return "demonstrative"
    if word.lower in QUANTIFIERS or word.dep == "nummod":
        return "quantifier"
    return ""


def _doubt(phrase: Phrase) -> str:
    head, article = phrase.head, phrase.article
    if head.lower in DEICTIC_TIMES:
        return "deictic_time"
    if article:
        if ARTICLES[article.lower] == "IA" and any(
            word.lower in ("few", "little") and word.i == article.i + 1 for word in phrase.before
        ):
            return "few_little"
        if any(word.lower in _BESIDE_NO_ARTICLE for word in phrase.before):
            return "two_determiners"
        return ""
    if head.tag[:3] == "NNP" and any(word.lower in TITLES for word in (*phrase.before, head)):
        return "title"
    if phrase.role is not head and (phrase.role.child("det", "poss") or head.head.child("det", "poss")):
        return "shared_article"
    return ""
