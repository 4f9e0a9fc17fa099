"""Corrects kinds of tag that the model gets wrong, above all in names and in learners' writing."""

from annotator.language.dictionary import Dictionary
from annotator.language.missed_nouns import recover_noun
from annotator.language.parse import Parse, Token
from annotator.language.words import (
    ADJECTIVE_ENDINGS,
    ADJECTIVES_IN_NAMES,
    ARTICLES,
    LETTERED_NOUNS,
    PLURALS_WITHOUT_S,
    SINGULARS_IN_S,
    labels,
    words,
)

_DEGREES = words("very so too really quite")
_LOOSE_ROLES = words("ROOT npadvmod dep")
_TAGS = {(False, False): "NN", (False, True): "NNS", (True, False): "NNP", (True, True): "NNPS"}


def retag(parse: Parse, dictionary: Dictionary) -> None:
    tokens = parse.tokens
    inside = {token.text for token in tokens if not token.is_sent_start}
    for token in tokens:
        if token.text == "-":
            token.tag, token.pos = token.tag if token.tag == ":" else "HYPH", "PUNCT"
        elif token.tag[:2] == "NN":
            if _is_adjective_in_name(token, dictionary):
                token.tag, token.pos, token.dep = "JJ", "ADJ", "amod"
            elif _is_adjective(token, tokens, dictionary):
                token.tag, token.pos = "JJ", "ADJ"
            elif _is_stray(token, dictionary):
                token.pos = "X"
            else:
                _tag_as_noun(token, _is_proper(token, tokens, dictionary, inside), dictionary)
        elif token.text == "A" and not token.is_sent_start and tokens[token.i - 1].lower in LETTERED_NOUNS:
            token.tag, token.pos, token.dep = "SYM", "SYM", "nmod" if token.dep == "det" else token.dep
        else:
            recover_noun(token, tokens, dictionary)


def _is_adjective_in_name(token: Token, dictionary: Dictionary) -> bool:
    if token.dep not in ("compound", "nmod", "amod") or not token.text[0].isupper():
        return False
    word = token.lower
    if word in ADJECTIVES_IN_NAMES:
        return True
    looks_like_one = word.endswith(ADJECTIVE_ENDINGS) or word not in dictionary.nouns
    return len(word) > 4 and word in dictionary.adjectives and looks_like_one


def _is_adjective(token: Token, tokens: list[Token], dictionary: Dictionary) -> bool:
    if token.tag[-1] == "S" or token.dep in ("pobj", "nsubj"):
        return False
    if token.dep in ("attr", "acomp") and tokens[token.i - 1].lower in _DEGREES:  # “it was really fun”
        return token.text == "fun" or token.text in dictionary.adjectives
    return token.text in dictionary.adjectives and token.text not in dictionary.nouns


def _is_stray(token: Token, dictionary: Dictionary) -> bool:
    """An unknown word with no place in a clause is an exclamation, or in another language."""
    if token.dep not in _LOOSE_ROLES or not token.text.islower() or token.child("det", "poss"):
        return False
    return dictionary.is_unknown(token.text)


def _is_proper(token: Token, tokens: list[Token], dictionary: Dictionary, inside: set[str]) -> bool:
    tagged_proper = token.tag[:3] == "NNP"
    if token.text.islower():
        if tagged_proper:
            return not (dictionary.is_ordinary(token.lower) and token.lower in dictionary.nouns)
        return token.lower in labels("names")
    if token.is_sent_start and token.text.istitle() and token.lower not in labels("names"):
        # A capital here says nothing, but the word's spelling in the rest of the essay does.
        is_common = token.lower in inside or dictionary.singular(token.lower) in labels("animacy")
        if is_common and token.text not in inside and token.dep != "compound":
            return False
    if tagged_proper:
        return True
    before = tokens[token.i - 1]
    opens = token.is_sent_start or (before.is_sent_start and before.lower in ARTICLES)
    if dictionary.is_ordinary(token.lower):
        # Headings reach the tagger in lower case, so a capital marks a name only among lower-case words.
        return not opens and token.text.istitle() and _is_in_running_text(token)
    return (token.text.isupper() and len(token.text) > 1) or (not opens and token.text.istitle())


def _is_in_running_text(noun: Token) -> bool:
    governor = noun.head.head if noun.dep == "pobj" else noun.head
    return governor.text.islower() and not any(word.text.istitle() for word in noun.children)


def _tag_as_noun(token: Token, proper: bool, dictionary: Dictionary) -> None:
    word = token.lower
    plural = token.tag[-1] == "S"
    is_language = word.endswith("ese") and token.dep == "pobj" and not token.children  # “in Japanese”
    if is_language or (word in SINGULARS_IN_S and word not in ("series", "species", "means")):
        plural = False
    elif word in PLURALS_WITHOUT_S:
        plural = True
    elif (
        not plural and word[-1] == "s" and dictionary.is_ordinary(word) and dictionary.singular(word) != word
    ):
        plural = True
        token.lemma = token.lemma if proper else dictionary.singular(word)
    if token.dep == "acomp" and word in dictionary.nouns and word not in dictionary.adjectives:
        token.dep = "attr"  # “when I was student”
    token.tag, token.pos = _TAGS[proper, plural], "PROPN" if proper else "NOUN"
