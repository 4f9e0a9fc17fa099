"""Which nouns in a row of words head phrases of their own."""

from annotator.language.parse import Token
from annotator.language.words import (
    ARTICLES,
    MODIFIER_TAGS,
    PHRASE_ROLES,
    PREFIXES,
    words,
)

_AMOUNTS = words("bit couple lot")
_AFTER_MARK = {"/": "conj", ",": "conj", "(": "appos", "“": "appos"}


def correct_head(noun: Token, preceding: list[Token], following: list[Token]) -> None:
    if noun.dep == "dobj":
        _demote_false_verb(noun, preceding)
    if following:
        _split_at_mark(noun, following[0])
    if len(following) == 2:
        _join_hyphenated(noun, *following)
    if preceding:
        _separate_amount(noun, preceding[-1])
    _split_apposition(noun)
    _join_to_list(noun, preceding)


def _demote_false_verb(noun: Token, preceding: list[Token]) -> None:
    """An adjective or a noun has no object: in “like damp wood” it modifies the noun."""
    word = noun.head
    if word.tag[:2] not in ("JJ", "NN") or word not in preceding[-3:] or word.head is word:
        return
    if noun.child("det", "poss") or word.child("nsubj", "aux"):
        return
    if word.dep in PHRASE_ROLES or word.dep == "pcomp":
        noun.attach(word.head, "pobj" if word.dep == "pcomp" else word.dep)
        for child in list(word.children):
            child.attach(noun, child.dep)
        word.attach(noun, "amod" if word.tag[:2] == "JJ" else "compound")


def _split_at_mark(noun: Token, mark: Token) -> None:
    """A noun modifies nothing across a comma, a slash or an opening bracket: “food/drinks”."""
    other = noun.head
    if noun.dep != "nmod" or mark.text not in _AFTER_MARK or other.i < noun.i or other.tag[:2] != "NN":
        return
    is_aside = any(word.text == ")" and word.i < other.i for word in (*noun.children, *other.children))
    if len(noun.text) > 1 and not is_aside:
        noun.replace_head(_AFTER_MARK[mark.text])


def _join_hyphenated(noun: Token, hyphen: Token, last: Token) -> None:
    """In “co-worker” and “iodine-rich”, the last part is the head."""
    is_closed = noun.end == hyphen.start and hyphen.end == last.start
    if hyphen.text != "-" or not (is_closed or noun.lower in PREFIXES) or noun.dep in ("compound", "nmod"):
        return
    if last.tag[:2] == "NN":
        if last.is_under(noun):
            last.attach(noun.head, noun.dep)
        for part in (noun, hyphen):
            part.attach(last, "compound" if part is noun else "punct")
            if part.head is last:
                for child in list(part.children):
                    child.attach(last, child.dep)
    elif noun.lower in PREFIXES or last.tag in MODIFIER_TAGS:  # but not “mother-in-law”
        noun.attach(last, "compound")


def _separate_amount(noun: Token, previous: Token) -> None:
    """In “a couple years” and “a bit spare time”, the article belongs to the amount."""
    counted = noun.head
    if (
        noun.lower in _AMOUNTS
        and previous.lower in ARTICLES
        and counted.tag[:2] == "NN"
        and counted.i > noun.i
    ):
        noun.attach(counted, "dep")
        previous.attach(noun, "det")


def _split_apposition(noun: Token) -> None:
    """“The film Titanic” is two phrases, and the article belongs to the first."""
    name = noun.head
    if noun.dep not in ("compound", "nmod") or noun.tag[:3] == "NNP" or name.tag[:3] != "NNP":
        return
    determiner = name.child("det", "poss") or noun.child("det", "poss")
    if not determiner or not noun.text.islower() or not name.text[0].isupper():
        return
    between = [child for child in name.children if noun.i < child.i < name.i]
    if determiner.i < noun.i and all(not child.text.islower() for child in between):
        noun.replace_head("appos")


def _join_to_list(noun: Token, preceding: list[Token]) -> None:
    """A noun is joined by “and” to the noun before that word, or else to the verb's object."""
    if noun.dep != "conj" or noun.head.pos not in ("VERB", "AUX") or noun.child("nsubj"):
        return
    outside = (
        word for word in reversed(preceding) if not word.is_under(noun) and word.tag not in ("CC", ",")
    )
    nearest = next(outside, None)
    earlier = nearest if nearest and nearest.tag[:2] == "NN" else noun.head.child("dobj", "attr")
    if earlier and earlier.i < noun.i:
        noun.attach(earlier, "conj")
