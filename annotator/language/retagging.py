"""Corrects kinds of tag that the model gets wrong, above all in names and in learners' writing."""

from annotator.language.dictionary import Dictionary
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

_NOUN_ROLES = words("nsubj nsubjpass dobj pobj attr")
_MOTION_VERBS = words("go come get walk run drive return move")
_TAGS = {(False, False): "NN", (False, True): "NNS", (True, False): "NNP", (True, True): "NNPS"}


def retag(parse: Parse, dictionary: Dictionary) -> None:
    tokens = parse.tokens
    for token in tokens:
        if token.text == "-":
            token.tag, token.pos = token.tag if token.tag == ":" else "HYPH", "PUNCT"
        elif token.tag[:2] == "NN":
            if _is_adjective_in_name(token, dictionary):
                token.tag, token.pos, token.dep = "JJ", "ADJ", "amod"
            else:
                _tag_as_noun(token, _is_proper(token, tokens, dictionary), dictionary)
        elif token.text == "A" and not token.is_sent_start and tokens[token.i - 1].lower in LETTERED_NOUNS:
            token.tag, token.pos, token.dep = "SYM", "SYM", "nmod" if token.dep == "det" else token.dep
        elif _is_bare_destination(token, tokens):
            to = tokens[token.i - 1]
            to.attach(tokens[token.i - 2], "prep")
            to.tag, to.pos = "IN", "ADP"
            token.attach(to, "pobj")
            _make_noun(token, dictionary)
        elif _is_missed_noun(token, dictionary):
            _make_noun(token, dictionary)


def _make_noun(token: Token, dictionary: Dictionary) -> None:
    token.lemma = dictionary.singular(token.lower)
    token.tag, token.pos = "NN" if token.lemma == token.lower else "NNS", "NOUN"


def _is_bare_destination(token: Token, tokens: list[Token]) -> bool:
    """Without its article, the noun in “went to beach” passes for a verb, and the omission would be lost."""
    if token.tag != "VB" or token.i < 2 or token.head is token or token.child("dobj", "prt"):
        return False
    verb, to = tokens[token.i - 2 : token.i]
    is_place = labels("animacy").get(token.lower) in ("place_time", "group")
    return is_place and to.lower == "to" and verb.lemma in _MOTION_VERBS


def _is_adjective_in_name(token: Token, dictionary: Dictionary) -> bool:
    if token.dep not in ("compound", "nmod", "amod") or not token.text[0].isupper():
        return False
    word = token.lower
    if word in ADJECTIVES_IN_NAMES:
        return True
    looks_like_one = word.endswith(ADJECTIVE_ENDINGS) or word not in dictionary.nouns
    return len(word) > 4 and word in dictionary.adjectives and looks_like_one


def _is_missed_noun(token: Token, dictionary: Dictionary) -> bool:
    """A verb form is no subject or object unless it is a gerund, and a gerund alone is as good as a noun."""
    if token.dep not in _NOUN_ROLES:
        return False
    if token.tag == "VBG":
        return token.lower in dictionary.nouns and not token.child("dobj", "nsubj", "advmod", "prt")
    return token.tag in ("VB", "VBP", "VBZ") and dictionary.singular(token.lower) in dictionary.nouns


def _is_proper(token: Token, tokens: list[Token], dictionary: Dictionary) -> bool:
    tagged_proper = token.tag[:3] == "NNP"
    if token.text.islower():
        if tagged_proper:
            return not (dictionary.is_ordinary(token.lower) and token.lower in dictionary.nouns)
        return token.lower in labels("names")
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
    if word in SINGULARS_IN_S and word not in ("series", "species", "means"):
        plural = False
    elif word in PLURALS_WITHOUT_S:
        plural = True
    elif (
        not plural and word[-1] == "s" and dictionary.is_ordinary(word) and dictionary.singular(word) != word
    ):
        plural = True
        token.lemma = token.lemma if proper else dictionary.singular(word)
    token.tag, token.pos = _TAGS[proper, plural], "PROPN" if proper else "NOUN"
