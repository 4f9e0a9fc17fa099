"""The Vendler class of the governing verb."""

from annotator.language.dictionary import Dictionary
from annotator.language.suggestions.lexicon import by_neighbours
from annotator.language.suggestions.mentions import Mention, Suggestion
from annotator.language.words import labels

_EVENTS_WITH_HAVE = frozenset(
    {"breakfast", "lunch", "dinner", "meal", "party", "fun", "conversation", "talk"}
)


def verb_type(mention: Mention, dictionary: Dictionary) -> Suggestion:
    if mention.case not in ("nom", "acc_v"):
        return "none", 1.0
    verb = mention.governor
    if verb in ("be", "'s", "'re", "'m"):
        return "stative", 0.95
    if verb == "have" and mention.case == "acc_v" and mention.noun in _EVENTS_WITH_HAVE:
        return "activity", 0.6
    listed = labels("verbs").get(verb)
    if listed == "stative":
        return ("activity", 0.5) if mention.progressive else ("stative", 0.85)
    if mention.resultant and verb in labels("states"):
        return "stative", 0.6
    if listed:
        return listed, 0.65
    level, confidence = by_neighbours("verbs", verb, dictionary) or ("activity", 0.3)
    # Stative verbs are few and mostly listed, so an unlisted one is more likely an event.
    return ("activity", 0.3) if level == "stative" else (level, confidence)
