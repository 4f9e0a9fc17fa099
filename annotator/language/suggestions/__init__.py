"""Suggestions for the judged fields, made from mentions, in which no article appears."""

from annotator.language.dictionary import Dictionary
from annotator.language.parse import Parse
from annotator.language.phrases import Phrase
from annotator.language.suggestions.definiteness import Discourse
from annotator.language.suggestions.mentions import Mention, Suggestion, mentions
from annotator.language.suggestions.nouns import animacy, noun_count
from annotator.language.suggestions.verbs import verb_type
from annotator.language.suggestions.wording import wording

__all__ = ["Suggestion", "suggest"]


def suggest(
    parse: Parse, phrases: list[Phrase], dictionary: Dictionary
) -> list[tuple[Mention, dict[str, Suggestion]]]:
    """For each phrase, what was read of it, and a level and a confidence per judged field."""
    read, places = wording(parse, dictionary)
    wanted = {places[phrase.head.i] for phrase in phrases}
    discourse = Discourse()
    found = {}
    for mention in mentions(read, wanted):
        if mention.position in wanted:
            count = noun_count(mention, dictionary)
            found[mention.position] = (
                mention,
                {
                    "noun_count": count,
                    "animacy": animacy(mention, dictionary),
                    "definiteness": discourse.definiteness(mention, is_mass=count[0] == "uncountable"),
                },
            )
        # Which words head phrases is the parser's opinion, so it must not decide what is remembered.
        if read[mention.position].kind == "noun":
            discourse.note(mention)
    suggestions = []
    for phrase in phrases:
        mention, of_noun = found[places[phrase.head.i]]
        suggestions.append((mention, of_noun | {"verb_type": verb_type(phrase, dictionary)}))
    return suggestions
