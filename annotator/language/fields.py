"""The ten fields that the parse fills."""

from annotator.language.parse import Token
from annotator.language.phrases import Phrase
from annotator.language.words import ARTICLES, CONTENT_NOUNS, MODIFIER_ROLES, PREFIXES


def parse_fields(phrase: Phrase) -> dict[str, str]:
    head, article = phrase.head, phrase.article
    values = {
        "form": ARTICLES[article.lower] if article else "ZA",
        "number": "plural" if head.tag[-1] == "S" else "singular",
        "noun_type": "proper" if head.tag[:3] == "NNP" else "common",
        "case": phrase.case,
        "premod_a": "no",
        "premod_n": "no",
        "postmod_p": "no",
        "postmod_rc": "no",
        "postmod_ic": "no",
        "postmod_cc": "no",
    }
    for word in phrase.before:
        if field := _premodifier(word):
            values[field] = "yes"
    for word in phrase.after:
        if field := _postmodifier(word, head):
            values[field] = "yes"
    return values


def _premodifier(word: Token) -> str:
    if word.dep not in MODIFIER_ROLES or word.lower in PREFIXES:
        return ""
    if word.tag[:2] == "NN":
        return "premod_n"
    return "premod_a" if word.dep == "amod" or word.tag[:2] in ("JJ", "VB") else ""


def _postmodifier(word: Token, noun: Token) -> str:
    if word.dep == "prep":
        return "postmod_p"
    if any(child.tag == "TO" for child in word.children):
        return "postmod_ic"
    marker = word.child("mark")
    if marker and marker.lower in ("that", "whether", "if"):
        return "postmod_cc" if word.dep != "relcl" or noun.lemma.lower() in CONTENT_NOUNS else "postmod_rc"
    if word.dep == "relcl":
        return "postmod_rc"
    return "postmod_cc" if word.child("nsubj", "nsubjpass") and noun.lemma.lower() in CONTENT_NOUNS else ""
