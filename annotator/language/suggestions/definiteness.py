"""Definiteness, from the essay so far. The scheme's questions are asked in its order."""

from collections.abc import Sequence

from annotator.language.suggestions.mentions import Mention, Suggestion
from annotator.language.words import TITLES, labels, word_lists

MENTIONS_REMEMBERED = 30  # per noun
NEARBY = 150  # words
JUST_BEFORE = 40
OPENING = 30  # words, within which there is little to refer back to


class Discourse:
    def __init__(self) -> None:
        self._earlier: dict[str, list[Mention]] = {}
        self._in_compounds: set[str] = set()
        self._last_name = -NEARBY
        self._lists = word_lists("reference")

    def note(self, mention: Mention) -> None:
        if mention.name or not mention.modifies:
            earlier = self._earlier.setdefault(mention.noun, [])
            earlier.append(mention)
            del earlier[:-MENTIONS_REMEMBERED]
        if mention.modifies:
            self._in_compounds.add(mention.noun)
        if mention.name:
            self._last_name = mention.position

    def definiteness(self, mention: Mention, *, is_mass: bool) -> Suggestion:
        return (
            self._not_referring(mention)
            or self._mentioned(mention)
            or self._unique(mention)
            or self._evoked(mention)
            or _unfamiliar(mention, is_mass=is_mass)
        )

    def _not_referring(self, mention: Mention) -> Suggestion | None:
        if mention.name:
            return None
        lists = self._lists
        if (
            not mention.plural
            and not mention.modifiers
            and f"{mention.governor}_{mention.noun}" in lists["idioms"]
        ):
            return "misc", 0.8
        if mention.noun in lists["measures"] and (
            mention.following in ("of", "later") or mention.previous in ("last", "next") or not mention.role
        ):
            return "misc", 0.7
        if mention.governor == "per" or mention.following == "ago":
            return "misc", 0.8
        if mention.role == "predicate" and not self._is_singled_out(mention):
            return "misc", 0.65
        return None

    def _mentioned(self, mention: Mention) -> Suggestion | None:
        earlier = self._earlier.get(mention.noun, ())
        if mention.name:
            alike = any(_is_same_name(mention, other) for other in earlier)
            return ("bas_anaph", 0.9) if alike else None
        if mention.role == "existential":  # “there is” brings in something new
            return None
        for other in reversed(earlier):
            if confidence := self._coreference(mention, other):
                return "bas_anaph", confidence
        if mention.determiner == "demonstrative" or self._is_taken_up(mention, earlier):
            return "bas_anaph", 0.5
        if not (mention.plural or mention.modifiers or mention.postmodifier) and self._is_reworded(mention):
            return "bas_anaph", 0.4
        return None

    def _is_taken_up(self, mention: Mention, earlier: Sequence[Mention]) -> bool:
        """Its modifiers add nothing that would make it another thing."""
        if earlier and mention.previous == "such":
            return True
        if all(other.plural != mention.plural for other in earlier):
            return False
        if not mention.modifiers:
            return mention.following == ","  # what follows a comma only comments
        known = {word for other in earlier for word in other.modifiers}
        return not mention.postmodifier and mention.modifiers <= known

    def _is_reworded(self, mention: Mention) -> bool:
        """A plain singular for something that was mentioned in other words: “Kobe … city”."""
        noun = mention.noun
        after_name = mention.position - self._last_name < JUST_BEFORE and mention.governor not in ("to", "at")
        return (
            noun in self._in_compounds
            or (noun in self._lists["for_names"] and after_name)
            or (noun in self._lists["summing_up"] and mention.position > OPENING)
        )

    def _coreference(self, mention: Mention, earlier: Mention) -> float:
        """How likely two mentions of one noun are to refer to the same thing. New description says no."""
        if (
            earlier.plural != mention.plural
            or not mention.modifiers - self._lists["pointing"] <= earlier.modifiers
        ):
            return 0
        nearby = mention.position - earlier.position < NEARBY
        if mention.complement:
            return 0.65 if mention.complement == earlier.complement else 0
        if mention.modifiers:
            return 0.75
        if mention.postmodifier:
            return 0.45 if nearby and not mention.plural and mention.postmodifier != "of" else 0
        if mention.plural:
            return 0.5 if nearby and earlier.role else 0  # a heading or an item of a list names only a kind
        return 0.75 if nearby else 0.55

    def _unique(self, mention: Mention) -> Suggestion | None:
        if mention.name:
            if mention.previous in ("called", "named") or mention.role == "predicate":
                return "uniq_hear_new", 0.6
            if mention.noun in labels("names") or mention.governor in ("in", "to", "from"):
                return "uniq_hear_old", 0.7
            return "uniq_hear_new", 0.4
        if mention.noun in self._lists["unique"] and not mention.plural and not mention.postmodifier:
            return "uniq_hear_old", 0.5 if mention.modifiers else 0.7
        if mention.role == "predicate":
            return "uniq_hear_old", 0.45
        return None

    def _evoked(self, mention: Mention) -> Suggestion | None:
        if self._is_singled_out(mention) or mention.determiner == "possessive":
            return "ext_anaph", 0.55
        if mention.postmodifier == "of" and mention.role != "existential":
            return "ext_anaph", 0.5
        if mention.plural or mention.modifiers or mention.role == "existential":
            return None
        if mention.noun in self._lists["relational"]:
            return "ext_anaph", 0.4
        if mention.noun in self._lists["situational"]:
            return "nonuni_hear_old", 0.4
        return None

    def _is_singled_out(self, mention: Mention) -> bool:
        return any(
            word in self._lists["singling_out"]
            or (word.endswith("est") and word not in self._lists["not_superlative"])
            for word in mention.modifiers
        )


def _is_same_name(mention: Mention, earlier: Mention) -> bool:
    if mention.complement and mention.complement != earlier.complement:
        return False
    ours, theirs = mention.modifiers - TITLES, earlier.modifiers - TITLES
    return not ours or not theirs or not ours.isdisjoint(theirs)


def _unfamiliar(mention: Mention, *, is_mass: bool) -> Suggestion:
    clause = mention.clause
    if clause.past and not clause.unreal:
        return "nonuni_hear_new", 0.5
    if mention.role == "existential":
        return "nonuni_nonspe" if clause.unreal else "nonuni_hear_new", 0.4
    if mention.plural or is_mass:
        if mention.role == "subject":
            return "generic", 0.65
        return ("nonuni_nonspe", 0.4) if clause.personal and clause.unreal else ("generic", 0.45)
    if clause.unreal:
        return "nonuni_nonspe", 0.5
    if mention.role == "subject":
        return "generic", 0.3
    return ("nonuni_hear_new", 0.4) if clause.personal else ("nonuni_nonspe", 0.35)
