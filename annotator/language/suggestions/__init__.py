"""Suggestions for the judged fields, made from mentions, in which no article appears."""

from annotator.language.dictionary import Dictionary
from annotator.language.parse import Parse
from annotator.language.phrases import Phrase
from annotator.language.suggestions.definiteness import Discourse
from annotator.language.suggestions.mentions import Suggestion, mentions
from annotator.language.suggestions.nouns import animacy, noun_count
from annotator.language.suggestions.verbs import verb_type

__all__ = ["Suggestion", "suggest"]


def suggest(parse: Parse, phrases: list[Phrase], dictionary: Dictionary) -> list[dict[str, Suggestion]]:
    """For each phrase, a level and a confidence per judged field."""
    discourse = Discourse()
    suggestions = []
    for mention in mentions(parse, phrases, dictionary):
        count = noun_count(mention, dictionary)
        suggestions.append(
            {
                "noun_count": count,
                "animacy": animacy(mention, dictionary),
                "definiteness": discourse.definiteness(mention, is_mass=count[0] == "uncountable"),
                "verb_type": verb_type(mention, dictionary),
            }
        )
        discourse.note(mention)
    return suggestions
