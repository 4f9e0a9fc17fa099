"""Corrects kinds of attachment that the model gets wrong, where word order settles the matter."""

from annotator.language.parse import Parse, Token
from annotator.language.words import (
    ARTICLES,
    DEMONSTRATIVES,
    INFINITIVE_NOUNS,
    POSSESSIVES,
    PREFIXES,
    SELECTED_PREPOSITIONS,
    TIMES,
    words,
)

_MODIFIER_TAGS = words("JJ JJR JJS VBN VBG CD HYPH RB RBS RBR `` ''")
_MODIFIER_ROLES = words("compound nmod amod")
_PLACE_PREPOSITIONS = words("in on at near around")
_ADVERBIAL_PREPOSITIONS = words("during after before until since because without through")
_PHRASE_ROLES = words("nsubj nsubjpass dobj pobj attr conj appos dative ROOT")


def reattach(parse: Parse) -> None:
    for sentence in parse.sentences():
        for i, token in enumerate(sentence):
            if token.tag[:2] == "NN":
                _join_hyphenated(token, sentence[i + 1 : i + 3])
                _take_complement(token, sentence[i + 1 : i + 3])
                _release_adverbial(token)
                _split_apposition(token)
                _join_to_list(token, sentence[max(0, i - 6) : i])
        for i, token in enumerate(sentence):
            if token.lower in ARTICLES or token.lower in POSSESSIVES:
                _find_noun_for(token, sentence[i + 1 : i + 8])


def _join_hyphenated(noun: Token, following: list[Token]) -> None:
    """In “co-worker” and “iodine-rich”, the last part is the head."""
    if len(following) < 2:
        return
    hyphen, last = following
    if hyphen.text != "-" or noun.end != hyphen.start or hyphen.end != last.start:
        return
    if noun.dep in ("compound", "nmod"):
        return
    if last.tag[:2] == "NN":
        if last.is_under(noun):
            last.attach(noun.head, noun.dep)
        for part in (noun, hyphen):
            part.attach(last, "compound" if part is noun else "punct")
            if part.head is last:
                for child in list(part.children):
                    child.attach(last, child.dep)
    elif noun.lower in PREFIXES or last.tag in _MODIFIER_TAGS:  # but not “mother-in-law”
        noun.attach(last, "compound")


def _take_complement(noun: Token, following: list[Token]) -> None:
    if not following or noun.dep in _MODIFIER_ROLES:
        return
    word = following[0]
    if word.dep in ("prep", "dative"):
        if word.lower == "of" or noun.lemma in SELECTED_PREPOSITIONS.get(word.lower, ()):
            word.attach(noun, "prep")
    elif word.tag == "TO" and word.head.dep in ("advcl", "xcomp") and noun.lemma in INFINITIVE_NOUNS:
        word.head.attach(noun, "acl")
    elif word.dep == "mark" and word.lower == "for" and noun.lemma in INFINITIVE_NOUNS:
        word.head.attach(noun, "acl")  # “a chance for them to win”


def _release_adverbial(noun: Token) -> None:
    """A time, a means or a stranded preposition after an object belongs to the verb."""
    if noun.dep not in ("dobj", "attr") or noun.head.pos not in ("VERB", "AUX"):
        return
    for word in [child for child in noun.children if child.dep == "prep" and child.i > noun.i]:
        complement = word.child("pobj", "pcomp")
        if complement is None or (word.lower != "of" and _is_adverbial(word, complement, noun)):
            word.attach(noun.head, "prep")


def _is_adverbial(preposition: Token, complement: Token, noun: Token) -> bool:
    if noun.lemma in SELECTED_PREPOSITIONS.get(preposition.lower, ()):
        return False
    if preposition.lower in _PLACE_PREPOSITIONS and noun.head.child("expl"):  # “there is a shop in Osaka”
        return True
    is_time = preposition.lower in ("in", "on", "at") and complement.lemma.lower() in TIMES
    return is_time or preposition.lower in _ADVERBIAL_PREPOSITIONS


def _split_apposition(noun: Token) -> None:
    """“The film Titanic” is two phrases, and the article belongs to the first."""
    name = noun.head
    if noun.dep not in ("compound", "nmod") or noun.tag[:3] == "NNP" or name.tag[:3] != "NNP":
        return
    determiner = name.child("det", "poss") or noun.child("det", "poss")
    if not determiner or not noun.text.islower() or not name.text[0].isupper() or name.head is name:
        return
    between = [child for child in name.children if noun.i < child.i < name.i]
    if determiner.i < noun.i and all(not child.text.islower() for child in between):
        noun.attach(name.head, name.dep)
        for child in [child for child in name.children if child.i < noun.i]:
            child.attach(noun, child.dep)
        name.attach(noun, "appos")


def _join_to_list(noun: Token, preceding: list[Token]) -> None:
    """A noun is joined by “and” to the noun before that word, not to a verb."""
    if noun.dep != "conj" or noun.head.pos not in ("VERB", "AUX") or noun.child("nsubj"):
        return
    for word in reversed(preceding):
        if not word.is_under(noun) and word.tag not in ("CC", ","):
            if word.tag[:2] == "NN":
                noun.attach(word, "conj")
            return


def _find_noun_for(determiner: Token, following: list[Token]) -> None:
    """A determiner belongs to the first noun after it that modifies no other."""
    if determiner.tag not in ("DT", "PRP$"):
        return
    for word in following:
        is_noun = word.tag[:2] == "NN"
        if is_noun and (word.dep in _PHRASE_ROLES or word.dep == "poss"):
            if determiner.head is not word and (word.dep != "poss" or determiner.tag == "DT"):
                determiner.attach(word, "det" if determiner.tag == "DT" else "poss")
            return
        if (
            word is determiner.head
            and word.dep not in _MODIFIER_ROLES
            and word.lower not in ("few", "little")
        ):
            return
        if not (is_noun or word.tag in _MODIFIER_TAGS or word.lower in POSSESSIVES | DEMONSTRATIVES):
            return
