"""All that a suggestion may know about a noun, read from the words around it with the articles left out."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from annotator.language.suggestions.spelling import Word
from annotator.language.suggestions.wording import SUBJECTS
from annotator.language.words import words

Suggestion = tuple[str, float]  # a level's id, and a confidence from 0 to 1

REACH = 8  # words of a phrase that are read on either side of its head

_JOINERS = words("and , -")
_DETERMINERS = words("possessive demonstrative numeral quantifier")
_VERBS = words("verb auxiliary")
_OPENERS = words("stop subordinator")
_COPULAS = words("am is are was were be been being 'm 're 's become became becomes becoming")
_PAST = words("was were did had")
_UNREAL = words("can ca could may might must shall should will wo would 'll 'd not n't never if whether ?")
_UNREAL_VERBS = words("want need look seek hope wish plan try")
_ADNOMINAL = words("for about between with")  # these mostly go with the noun before them
_ALSO_SUBORDINATORS = words("as since after before until")


@dataclass(frozen=True, slots=True)
class Clause:
    past: bool
    unreal: bool  # negated, asked, conditional, modal or only wished for
    personal: bool  # it speaks of “I”, “he” or “she”


@dataclass(slots=True)
class Mention:
    noun: str  # in lower case and in the singular
    plural: bool
    name: bool
    position: int  # counted in words other than articles
    previous: str  # the words next to the head, articles skipped
    following: str
    modifiers: frozenset[str]  # adjectives and nouns before the head
    determiner: str  # "possessive", "demonstrative", "numeral", "quantifier" or ""
    complement: str  # the noun after “of”
    postmodifier: str  # the first one: "of", "preposition", "clause" or ""
    modifies: bool
    role: str  # "subject", "object", "oblique", "predicate", "existential" or ""
    governor: str  # the lemma of the verb or preposition before the phrase
    clause: Clause


def mentions(read: list[Word], wanted: Collection[int]) -> Iterator[Mention]:
    """Of every word that looks like a noun, and of those at the wanted places."""
    nouns: dict[int, Mention] = {}
    for start, end in _clauses(read):
        clause = _clause(read[start : end + 1])
        for at in range(start, end):
            if read[at].kind == "noun":
                nouns[at] = _mention(read, at, clause, nouns)
                yield nouns[at]
            elif at in wanted:
                yield _mention(read, at, clause, nouns)


def _clauses(read: list[Word]) -> Iterator[tuple[int, int]]:
    start, has_verb = 0, False
    for end, word in enumerate(read):
        if word.kind in _OPENERS or (has_verb and (word.kind == "relative" or word.lower in SUBJECTS)):
            yield start, end
            start, has_verb = end, False
        elif word.kind in _VERBS:
            has_verb = True


def _clause(read: list[Word]) -> Clause:
    present = {word.lower for word in read}
    verbs = [word for word in read if word.kind in _VERBS]
    finite = next((word for word in verbs if word.form != "ing"), None)
    return Clause(
        past=finite is not None
        and (finite.form == "past" if finite.kind == "verb" else finite.lower in _PAST),
        unreal=not present.isdisjoint(_UNREAL) or any(word.verb in _UNREAL_VERBS for word in verbs),
        personal=not present.isdisjoint(("i", "he", "she")),
    )


def _mention(read: list[Word], at: int, clause: Clause, nouns: dict[int, Mention]) -> Mention:
    head, following = read[at], read[at + 1]
    first = _first_modifier(read, at)
    opener = read[first - 1].kind
    role, governor = _role(read, first, at, nouns)
    return Mention(
        noun=head.singular,
        plural=head.plural,
        name=head.name,
        position=at,
        previous=read[at - 1].lower,
        following=following.lower,
        modifiers=frozenset([word.lower for word in read[first:at] if word.lower not in _JOINERS]),
        determiner=opener if opener in _DETERMINERS else "",
        complement=_head_from(read, at + 2) if following.lower == "of" else "",
        postmodifier=_postmodifier(following, role, governor),
        modifies=following.lower == "-" or (following.kind == "noun" and _can_modify(head)),
        role=role,
        governor=governor,
        clause=clause,
    )


def _can_modify(word: Word) -> bool:
    return word.kind == "adjective" or (word.kind == "noun" and (word.name or not word.plural))


def _first_modifier(read: list[Word], head: int) -> int:
    first = head
    while first > max(1, head - REACH):
        word = read[first - 1]
        if _can_modify(word):
            first -= 1
        elif word.lower == "-" or (
            word.lower in _JOINERS and read[first - 2].kind == read[first].kind == "adjective"
        ):
            first -= 2
        else:
            break
    return first


def _head_from(read: list[Word], start: int) -> str:
    head = ""
    for word in read[start : start + REACH]:
        if word.kind == "noun":
            head = word.lower
        elif head or not (word.kind == "adjective" or word.kind in _DETERMINERS):
            break
    return head


def _postmodifier(following: Word, role: str, governor: str) -> str:
    if following.lower == "of":
        return "of"
    if following.kind == "preposition":
        is_adnominal = following.lower in _ADNOMINAL or role in ("", "subject", "predicate")
        return "preposition" if is_adnominal else ""
    if following.kind == "verb":  # “met people living there”, “read books written for us”
        form = following.form
        return "clause" if form == "ing" or (form == "past" and role in ("object", "predicate")) else ""
    # “Books we read”, but not “in Kobe we read”.
    lacks_relative = following.lower in SUBJECTS and (role != "oblique" or governor == "of")
    return "clause" if following.kind == "relative" or lacks_relative else ""


def _role(read: list[Word], first: int, head: int, nouns: dict[int, Mention]) -> tuple[str, str]:
    """The phrase's place in its clause, and the word that governs it."""
    at = first - 1
    while at > max(0, first - REACH) and (read[at].kind in _DETERMINERS or read[at].kind == "adverb"):
        at -= 1
    before, following = read[at], read[head + 2 if read[head + 1].kind == "adverb" else head + 1]
    if following.lower == "'s" and following.kind == "possessive":
        return "", ""
    if before.kind == "preposition":
        if before.lower in _ALSO_SUBORDINATORS and following.kind in _VERBS:
            return "subject", ""
        is_role = before.lower == "as" and read[at - 1].lower not in ("such", "well")
        return "predicate" if is_role else "oblique", before.lower
    if following.kind == "auxiliary" or (following.kind == "verb" and before.kind not in _VERBS):
        return "subject", ""
    if before.lower in _COPULAS:
        is_existential = any(word.lower in ("there", "here") for word in read[max(0, at - 2) : at])
        return "existential" if is_existential else "predicate", "be"
    if before.kind in _VERBS:
        return "object", before.verb
    if before.kind == "conjunction" and (conjunct := nouns.get(at - 1)):
        return conjunct.role, conjunct.governor
    opens = before.kind in _OPENERS or (before.lower == "," and following.kind == "preposition")
    return "subject" if opens and following.kind != "stop" else "", ""
