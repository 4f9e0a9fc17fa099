"""All that a suggestion may know about a phrase. Articles are left out here, once, for every field."""

from collections.abc import Iterator
from dataclasses import dataclass

from annotator.language.dictionary import Dictionary
from annotator.language.parse import Parse, Token
from annotator.language.phrases import Phrase
from annotator.language.words import ARTICLES, labels, words

Suggestion = tuple[str, float]  # a level's id, and a confidence from 0 to 1

_CLAUSE_ROLES = words("ROOT ccomp advcl relcl parataxis")
_MODIFIER_ROLES = words("amod compound nmod")
_UNREAL_VERBS = words("want need look seek hope wish plan try")


@dataclass(frozen=True, slots=True)
class Clause:
    past: bool
    unreal: bool  # negated, asked, conditional, modal or only wished for
    personal: bool  # its subject is “I”, “he” or “she”


@dataclass(slots=True)
class Mention:
    # An article can sway the tagger, so these three come from the spelling and not from the tag.
    noun: str  # in lower case and in the singular
    plural: bool
    name: bool
    position: int  # counted in words other than articles
    previous: str  # the words next to the head, articles skipped
    following: str
    modifiers: frozenset[str]  # adjectives and nouns before the head
    determiner: str  # "possessive", "demonstrative", "numeral", "other" or ""
    complement: str  # the noun after “of”
    postmodifier: str  # the first one: "of", "preposition", "clause" or ""
    modifies: bool
    case: str
    predicate: bool  # also an apposition
    governor: str  # the lemma of the verb or preposition
    progressive: bool
    resultant: bool  # a present passive with no agent, which often names a state: “is divided into”
    existential: bool
    clause: Clause


def mentions(parse: Parse, phrases: list[Phrase], dictionary: Dictionary) -> Iterator[Mention]:
    spoken = [""]  # the essay without its articles, and an empty word at either end
    positions = []
    for token in parse.tokens:
        positions.append(len(spoken))
        if token.lower not in ARTICLES:
            spoken.append(token.lower)
    spoken += "", ""
    clauses: dict[Token, Clause] = {}
    for phrase in phrases:
        head, role, position = phrase.head, phrase.role, positions[phrase.head.i]
        before = [word for word in phrase.before if word.lower not in ARTICLES]
        verb = _main_verb(role)
        if verb not in clauses:
            clauses[verb] = _clause(verb)
        singular = dictionary.singular(head.lower)
        name = _is_name(head, spoken[position - 1], dictionary)
        of = next((word.child("pobj") for word in phrase.after if word.lower == "of"), None)
        yield Mention(
            noun=singular,
            plural=singular != head.lower and (not name or dictionary.is_ordinary(head.lower)),
            name=name,
            position=position,
            previous=spoken[position - 1],
            following=spoken[position + 1],
            modifiers=frozenset(word.lower for word in before if word.dep in _MODIFIER_ROLES),
            determiner=_determiner(before),
            complement=of.lower if of else "",
            postmodifier=_postmodifier(phrase.after),
            modifies=phrase.modifies,
            case=phrase.case,
            predicate=phrase.case == "neither" and role.dep in ("attr", "oprd", "appos"),
            governor=role.head.lemma.lower() if role.head is not role else "",
            progressive=role.head.tag == "VBG" and any(c.lemma == "be" for c in role.head.children),
            resultant=_is_resultant(role.head),
            existential=role.head.child("expl") is not None,
            clause=clauses[verb],
        )


def _is_name(head: Token, previous: str, dictionary: Dictionary) -> bool:
    if head.text.islower():
        return head.lower in labels("names")
    # Dropping an article moves a sentence's capital to the noun, so a capital there says nothing.
    if not previous[-1:].isalnum() and previous != ",":
        return not dictionary.is_ordinary(head.lower)
    return head.text.istitle() or not dictionary.is_ordinary(head.lower)


def _determiner(before: list[Token]) -> str:
    for word in before:
        if word.dep == "poss":
            return "possessive"
        if word.lower in ("this", "that", "these", "those"):
            return "demonstrative"
        if word.dep == "nummod":
            return "numeral"
        if word.dep == "det":
            return "other"
    return ""


def _postmodifier(after: list[Token]) -> str:
    if not after:
        return ""
    if after[0].dep != "prep":
        return "clause"
    return "of" if after[0].lower == "of" else "preposition"


def _is_resultant(verb: Token) -> bool:
    auxiliary = verb.child("auxpass")
    is_present = auxiliary is not None and auxiliary.lower in ("is", "are", "'s", "'re")
    return is_present and verb.child("agent") is None


def _main_verb(token: Token) -> Token:
    while token.head is not token and not (token.dep in _CLAUSE_ROLES and token.pos in ("VERB", "AUX")):
        token = token.head
    return token


def _clause(verb: Token) -> Clause:
    past, unreal, personal = verb.tag == "VBD", verb.lemma in _UNREAL_VERBS, False
    for child in verb.children:
        past |= child.tag == "VBD" and child.dep in ("aux", "auxpass")
        unreal |= child.tag == "MD" or child.dep == "neg" or child.lower in ("if", "?", "whether")
        personal |= child.dep == "nsubj" and child.lower in ("i", "he", "she")
    return Clause(past, unreal, personal)
