"""Suggestions for the judged fields. None of them reads an article."""

from annotator.language.fields import case_of
from annotator.language.parse import Parse
from annotator.language.phrases import Phrase, first_conjunct
from annotator.language.suggestions.lexicon import Lexicon

Suggestion = tuple[str, float]


def suggest(parse: Parse, phrases: list[Phrase], lexicon: Lexicon) -> list[dict[str, Suggestion]]:
    seen: set[str] = set()
    suggestions = []
    for phrase in phrases:
        lemma = phrase.head.lemma.lower()
        verb = first_conjunct(phrase.head).head.lemma
        verb_type = "stative" if verb in ("be", "have", "like", "know", "want") else "activity"
        suggestions.append(
            {
                "noun_count": ("uncountable" if lemma.endswith(("ness", "ity", "ing")) else "countable", 0.5),
                "animacy": ("human" if lemma.endswith(("er", "ist", "man")) else "abstract", 0.2),
                "definiteness": ("bas_anaph" if lemma in seen else "nonuni_nonspe", 0.4),
                "verb_type": (verb_type, 0.5) if case_of(phrase) in ("nom", "acc_v") else ("none", 1.0),
            }
        )
        seen.add(lemma)
    return suggestions
