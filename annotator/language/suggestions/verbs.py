"""The Vendler class of the governing verb."""

from annotator.language.dictionary import Dictionary
from annotator.language.parse import Token
from annotator.language.phrases import Phrase
from annotator.language.suggestions.lexicon import by_neighbours
from annotator.language.suggestions.mentions import Suggestion
from annotator.language.words import labels, words

_EVENTS_WITH_HAVE = words("breakfast lunch dinner meal party fun conversation talk")
_STATES_WITH_AS = words("act count function qualify serve")
_WITHOUT_CLASS = words("continue use go")


def verb_type(phrase: Phrase, dictionary: Dictionary) -> Suggestion:
    if phrase.case not in ("nom", "acc_v"):
        return "none", 1.0
    governor = _lexical_verb(phrase.role.head)
    verb = governor.lemma.lower()
    if verb in ("be", "'s", "'re", "'m"):
        return "stative", 0.95
    if verb == "have" and phrase.case == "acc_v" and phrase.head.lemma in _EVENTS_WITH_HAVE:
        return "activity", 0.6
    if verb in _STATES_WITH_AS and any(child.lower == "as" for child in governor.children):
        return "stative", 0.7
    if verb == "appear" and not governor.child("xcomp", "acomp", "oprd", "ccomp"):
        return "achievement", 0.6
    listed = labels("verbs").get(verb)
    if listed == "stative":
        return ("activity", 0.5) if is_progressive(governor) else ("stative", 0.85)
    if verb in labels("states") and _is_resultant(governor):
        return "stative", 0.6
    if listed:
        return listed, 0.65
    level, confidence = by_neighbours("verbs", verb, dictionary) or ("activity", 0.3)
    # Stative verbs are few and mostly listed, so an unlisted one is more likely an event.
    return ("activity", 0.3) if level == "stative" else (level, confidence)


def _lexical_verb(verb: Token) -> Token:
    """“Continues to be”, “used to own” and “is going to leave” have the class of their second verb."""
    second = (
        verb.child("xcomp") if verb.lemma in _WITHOUT_CLASS and not verb.child("dobj", "auxpass") else None
    )
    return second or verb


def is_progressive(verb: Token) -> bool:
    return verb.tag == "VBG" and any(child.lemma == "be" for child in verb.children)


def _is_resultant(verb: Token) -> bool:
    """A present passive with no agent often names a state: “is divided into”."""
    auxiliary = verb.child("auxpass")
    is_present = auxiliary is not None and auxiliary.lower in ("is", "are", "'s", "'re")
    return is_present and verb.child("agent") is None
