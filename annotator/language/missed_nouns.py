"""Finds nouns that the model took for other words. A missing article often causes that, and would be lost."""

from annotator.language.dictionary import Dictionary
from annotator.language.parse import Token
from annotator.language.words import MOTION_VERBS, labels, words

_NOUN_ROLES = words("nsubj nsubjpass dobj pobj attr")
_STUDIES = words("language tongue major subject")
_ROLES_AS_NOUN = {"acomp": "attr", "amod": "compound", "pcomp": "pobj"}


def recover_noun(token: Token, tokens: list[Token], dictionary: Dictionary) -> None:
    if token.tag == "JJ":
        if _is_language(token):
            _make_noun(token, dictionary)
            token.tag, token.pos, token.lemma = "NNP", "PROPN", token.text
        elif _is_false_adjective(token, dictionary):
            _make_noun(token, dictionary)
    elif token.tag[:2] == "VB":
        if _has_place_of_noun(token, dictionary):
            _make_noun(token, dictionary)
        elif token.i > 1 and not token.child("dobj", "prt"):
            _recover_complement(token, tokens[token.i - 2], tokens[token.i - 1], dictionary)
    elif token.tag == "RB" and token.lower in ("kind", "sort") and token.i + 2 < len(tokens):
        _recover_kind_of(token, tokens[token.i + 1], tokens[token.i + 2], dictionary)


def _make_noun(token: Token, dictionary: Dictionary) -> None:
    token.lemma = dictionary.singular(token.lower)
    token.dep = _ROLES_AS_NOUN.get(token.dep, token.dep)
    token.tag, token.pos = "NN" if token.lemma == token.lower else "NNS", "NOUN"


def _make_preposition(word: Token, governor: Token, noun: Token) -> None:
    word.attach(governor, "prep")
    word.tag, word.pos = "IN", "ADP"
    noun.attach(word, "pobj")


def _is_language(token: Token) -> bool:
    """As in “Japanese has three scripts” and “my second language is Spanish”."""
    if labels("names").get(token.lower) != "ling":
        return False
    subject = token.head.child("nsubj") if token.dep == "acomp" else None
    return token.dep in _NOUN_ROLES or (subject is not None and subject.lemma in _STUDIES)


def _is_false_adjective(token: Token, dictionary: Dictionary) -> bool:
    """As in “he is specialist” and “if criminal escapes”, but not “the first” or “the poor”."""
    word = token.lower
    if token.dep in ("acomp", "amod"):
        return word in labels("animacy") and word not in dictionary.adjectives and word != "fun"
    is_noun = word in labels("animacy") or (word.endswith("al") and word in dictionary.nouns)
    return token.dep in _NOUN_ROLES and is_noun and word != "other"


def _has_place_of_noun(token: Token, dictionary: Dictionary) -> bool:
    """A verb form is no subject or object unless it is a gerund, and a gerund alone is as good as a noun."""
    if token.tag == "VBG":
        has_of = any(child.lower == "of" and child.i == token.i + 1 for child in token.children)
        is_topic = not token.children and token.head.lower in ("about", "of", "for", "with", "to")
        is_placed = token.dep in _NOUN_ROLES or (token.dep == "pcomp" and (has_of or is_topic))
        is_verbal = token.child("dobj", "nsubj", "advmod", "prt")
        return is_placed and token.lower in dictionary.nouns and not is_verbal
    is_placed = token.dep in _NOUN_ROLES and token.tag in ("VB", "VBP", "VBZ")
    return is_placed and dictionary.singular(token.lower) in dictionary.nouns


def _recover_complement(token: Token, earlier: Token, previous: Token, dictionary: Dictionary) -> None:
    """The nouns in “went to beach”, “talked to boy” and “had party” pass for verbs."""
    word = token.lower
    if token.tag not in ("VB", "VBP") or previous.head is not token or word not in labels("animacy"):
        return
    if previous.lower == "to":
        is_destination = labels("animacy")[word] in ("place_time", "group") and earlier.lemma in MOTION_VERBS
        if token.head is not token and (is_destination or word not in dictionary.verbs):
            _make_preposition(previous, earlier, token)
            _make_noun(token, dictionary)
    elif previous.lemma in ("have", "like") and word not in labels("verbs"):
        previous.replace_head("dobj")
        previous.tag, previous.pos = previous.tag if previous.tag[0] == "V" else "VBP", "VERB"
        _make_noun(token, dictionary)


def _recover_kind_of(token: Token, of: Token, word: Token, dictionary: Dictionary) -> None:
    """“Kind” in “we visited kind of club” passes for an adverb."""
    noun = word.head if word.dep in ("amod", "compound") else word
    if of.lower == "of" and noun.tag[:2] == "NN" and noun.dep in ("dobj", "attr", "pobj"):
        token.attach(*((of.head, "dobj") if noun.head is of else (noun.head, noun.dep)))
        _make_preposition(of, token, noun)
        _make_noun(token, dictionary)
