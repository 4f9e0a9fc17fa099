"""Which words head noun phrases, and which words belong to each."""

from dataclasses import dataclass

from annotator.language.parse import Parse, Token
from annotator.language.words import ARTICLES, COPULAS, words

_PREMODIFIERS = words("det predet poss amod compound nmod nummod quantmod advmod npadvmod")
_POSTMODIFIERS = words("prep relcl acl ccomp")
_CASES = {"nsubj": "nom", "nsubjpass": "nom", "csubj": "nom", "dobj": "acc_v", "dative": "acc_v"}
_WITHOUT_OBJECT = words("be become go come arrive die last")
_FINITE = words("VBZ VBP VBD MD")


@dataclass(slots=True)
class Phrase:
    head: Token
    before: list[Token]  # the head's determiners and modifiers
    after: list[Token]  # the heads of its postmodifiers
    first: Token
    last: Token
    previous: Token | None  # the token next to the head on either side
    following: Token | None
    role: Token  # the noun whose place in the clause this one shares: itself or its first conjunct
    case: str
    modifies: bool  # whether it is only part of another noun or of an adjective

    @property
    def article(self) -> Token | None:
        for word in self.before:
            if word.lower in ARTICLES and word.tag == "DT":
                return word
        return None


def find_phrases(parse: Parse) -> list[Phrase]:
    return [_phrase(token, parse.tokens) for token in parse.tokens if token.tag[:2] == "NN"]


def _phrase(head: Token, tokens: list[Token]) -> Phrase:
    before = [child for child in head.children if child.i < head.i and child.dep in _PREMODIFIERS]
    while before and before[0].dep in ("advmod", "npadvmod"):  # “only”, “also” and the like
        del before[0]
    after = [child for child in head.children if child.i > head.i and child.dep in _POSTMODIFIERS]
    role = _role(head)
    return Phrase(
        head=head,
        before=before,
        after=after,
        first=_edge(before[0], 0) if before else head,
        last=_last(after[-1], head, tokens) if after else head,
        previous=tokens[head.i - 1] if head.i else None,
        following=tokens[head.i + 1] if head.i + 1 < len(tokens) else None,
        role=role,
        case=_case(role),
        modifies=_modifies(head, role),
    )


def _edge(token: Token, side: int) -> Token:
    """The first (side 0) or last (side -1) token under this one."""
    while token.children and (token.children[side].i < token.i) == (side == 0):
        token = token.children[side]
    return token


def _last(postmodifier: Token, head: Token, tokens: list[Token]) -> Token:
    last = _edge(postmodifier, -1)
    while last is not head and last.text in ",.;:!?":
        last = tokens[last.i - 1]
    return last


def _role(noun: Token) -> Token:
    while noun.dep == "conj" or _is_in_list(noun):
        if noun.head is noun:
            break
        noun = noun.head
    return noun


def _is_in_list(noun: Token) -> bool:
    """The parser often takes the second item of “tea, coffee and milk” for an apposition."""
    if noun.dep != "appos" or noun.head.tag != noun.tag or noun.i - noun.head.i > 4:
        return False
    return noun.child("conj") is not None and any(child.text == "," for child in noun.head.children)


def _modifies(head: Token, role: Token) -> bool:
    if role.head.i <= head.i:
        return False
    if role.dep == "npadvmod":  # “iodine deficient”, but not “a bit cold”
        return role.head.i - head.i <= 2 and role.head.tag in ("JJ", "VBN", "VBG") and not head.children
    if role.dep == "nmod" and head.child("det"):
        return False
    if role.dep not in ("compound", "nmod", "amod", "quantmod", "nummod"):
        return False
    # A noun keeps its own phrase before a word that heads none, such as a pronoun.
    return role.head.tag[:2] in ("NN", "JJ", "VB", "CD") or role.head.dep in ("compound", "nmod", "amod")


def _case(noun: Token) -> str:
    governor = noun.head
    if noun.dep == "pobj":
        return "acc_p" if governor.text[0].isalpha() or governor.text == "@" else "neither"
    if noun.dep == "attr":
        if governor.child("expl") or (governor.dep == "xcomp" and governor.head.child("expl")):
            return "nom"
        if _is_inverted(governor, noun):
            return "nom"
        return "neither" if governor.lemma in COPULAS or governor.pos == "AUX" else "acc_v"
    if noun.dep == "dobj" and governor.lemma in _WITHOUT_OBJECT:
        return "neither"
    if noun.dep in ("nsubj", "nsubjpass") and _is_small_clause(governor):
        return "acc_v"
    return _CASES.get(noun.dep, "neither")


def _is_inverted(verb: Token, noun: Token) -> bool:
    """In “on the floor was a box” and “what is love?”, the noun after the verb is its subject."""
    if verb.tag not in _FINITE or verb.dep == "conj" or verb.child("nsubj", "csubj", "nsubjpass"):
        return False
    return any(word.i < verb.i < noun.i and word.dep in ("prep", "attr", "advmod") for word in verb.children)


def _is_small_clause(predicate: Token) -> bool:
    """In “it lets students work”, the parser's subject is the object of the verb before it."""
    if predicate.dep != "ccomp" or predicate.i < predicate.head.i or predicate.tag in _FINITE:
        return False
    return not any(
        child.dep == "mark" or (child.dep in ("aux", "auxpass") and child.tag in _FINITE)
        for child in predicate.children
    )
