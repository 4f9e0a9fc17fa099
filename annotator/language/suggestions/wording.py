"""An essay without its articles, with each word's class settled by its neighbours.

The tagger and the parser have seen where the articles stand, so nothing of theirs is used here.
"""

from annotator.language.dictionary import Dictionary
from annotator.language.parse import Parse
from annotator.language.suggestions.spelling import Word, spelt
from annotator.language.words import ARTICLES, labels, words

SHORTEST_WRAPPED_LINE = 7  # words; a shorter line is a heading or an item of a list
SUBJECTS = words("i you we they he she who")

_BREAK = Word("", "stop")
_QUOTES = words('" “ ”')
_OPEN_CLASSES = words("noun verb adjective")
_AMBIGUOUS = words("'s ' like that")
_CONTRACTING = words("it he she that there here what who let")
_BEFORE_NOUN = words("demonstrative possessive quantifier numeral adjective")
_BEFORE_PHRASE = _BEFORE_NOUN | words("preposition verb")
_DESTINATIONS = words("place_time group human")
_BEFORE_PARTICIPLES = words("am is are was were be been being 'm 're 's have has had having")


def wording(parse: Parse, dictionary: Dictionary) -> tuple[list[Word], list[int]]:
    """The words between stops, and each token's place among them. An article has that of the word before."""
    read, places = [_BREAK], []
    end, line_start, opens = 0, 0, True
    before = _BREAK  # adverbs are passed over
    for token in parse.tokens:
        if token.lower in _QUOTES:
            opens = True
        elif token.lower not in ARTICLES:
            if breaks := parse.text.count("\n", end, token.start):
                if read[-1].kind != "stop" and (breaks > 1 or len(read) - line_start < SHORTEST_WRAPPED_LINE):
                    read.append(before := _BREAK)
                line_start, opens = len(read), True
            word = spelt(token.text, opens, dictionary)
            if word.verb and word.kind in _OPEN_CLASSES:
                word = _as(word, _noun_or_verb(word, before))
            elif word.lower in _AMBIGUOUS:
                word = _as(word, _function(word, before))
            read.append(word)
            end, opens = token.end, word.kind == "stop" or word.lower in ("'", "‘", "(")
            if word.kind != "adverb" or word.lower in _CONTRACTING:
                before = word
        places.append(len(read) - 1)
    read += _BREAK, _BREAK
    for at, word in enumerate(read):
        may_be_noun = word.kind in ("adjective", "verb") and word.singular in dictionary.nouns
        if may_be_noun and _heads_phrase(read[at - 1], word, read[at + 1]):
            read[at] = _as(word, "noun")
    return read, places


def _as(word: Word, kind: str) -> Word:
    return word if word.kind == kind else Word(word.lower, kind, *word[2:])


def _function(word: Word, before: Word) -> str:
    if word.lower == "like":
        return "verb" if _expects_verb(before) else "preposition"
    if word.lower == "that":
        if before.kind in ("preposition", "stop"):
            return "demonstrative"
        return "relative" if before.kind == "noun" else "subordinator"
    return "auxiliary" if before.lower in _CONTRACTING else "possessive" if before.kind == "noun" else "mark"


def _noun_or_verb(word: Word, before: Word) -> str:
    if word.form == "past":
        return "adjective" if before.kind in _BEFORE_PHRASE or before.lower == "-" else "verb"
    if word.form == "ing":
        return "noun" if before.kind in _BEFORE_NOUN else "verb"
    if _expects_verb(before):
        return "verb"
    if word.kind == "adjective":
        return word.kind
    is_usual_verb = word.verb in labels("verbs")
    if before.lower == "to":
        is_goal = word.form == "s" or labels("animacy").get(word.lower) in _DESTINATIONS
        return "noun" if is_goal and not is_usual_verb else "verb"
    if before.kind in ("relative", "demonstrative") and is_usual_verb:
        return "verb" if word.form == "s" else word.kind
    if before.kind == "noun":
        agrees = before.plural == (word.form == "base")
        return "verb" if agrees and (before.plural or is_usual_verb) else word.kind
    return "noun" if before.kind in _BEFORE_PHRASE or before.kind == "auxiliary" else word.kind


def _expects_verb(word: Word) -> bool:
    return word.lower in SUBJECTS or (word.kind == "auxiliary" and word.lower not in _BEFORE_PARTICIPLES)


def _heads_phrase(before: Word, word: Word, following: Word) -> bool:
    """Whether a word that passed for an adjective or a verb is a noun: “in public”, “use of it”."""
    if word.kind == "adjective":
        modifies = following.kind in ("noun", "adjective", "conjunction") or following.lower == "-"
        return not modifies and (word.name or before.kind not in ("auxiliary", "adverb", "quantifier"))
    if word.form == "ing" and before.kind == "preposition" and following.kind in ("stop", "mark"):
        return True
    opens = before.kind in ("stop", "subordinator", "preposition") and before.lower != "to"
    return opens and (following.kind == "auxiliary" or following.lower == "of")
