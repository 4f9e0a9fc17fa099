"""Definiteness, from the essay so far. The scheme's questions are asked in its order."""

from annotator.language.suggestions.mentions import Mention, Suggestion
from annotator.language.words import labels, word_lists

MENTIONS_REMEMBERED = 8  # per noun
NEARBY = 150  # words


class Discourse:
    def __init__(self) -> None:
        self._earlier: dict[str, list[Mention]] = {}
        self._lists = word_lists("reference")

    def note(self, mention: Mention) -> None:
        if mention.name or not mention.modifies:
            earlier = self._earlier.setdefault(mention.noun, [])
            earlier.append(mention)
            del earlier[:-MENTIONS_REMEMBERED]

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
        if not mention.plural and not mention.modifiers and f"{mention.governor}_{mention.noun}" in lists["idioms"]:
            return "misc", 0.8
        if mention.noun in lists["measures"] and (mention.following == "of" or mention.case == "neither"):
            return "misc", 0.7
        if mention.governor == "per" or mention.following == "ago":
            return "misc", 0.8
        if (mention.predicate or mention.governor == "as") and not self._is_singled_out(mention):
            return "misc", 0.65
        return None

    def _mentioned(self, mention: Mention) -> Suggestion | None:
        earlier = self._earlier.get(mention.noun, ())
        if mention.name:
            alike = any(mention.modifiers <= e.modifiers or not e.modifiers for e in earlier)
            return ("bas_anaph", 0.85) if alike else None
        for other in reversed(earlier):
            if other.plural != mention.plural or not mention.modifiers <= other.modifiers:
                continue
            if mention.postmodifier and not (mention.complement and mention.complement == other.complement):
                continue
            if mention.modifiers or mention.complement:
                return "bas_anaph", 0.75
            if mention.noun not in self._lists["vague"]:
                return "bas_anaph", 0.65 if mention.position - other.position < NEARBY else 0.5
        return ("bas_anaph", 0.5) if mention.determiner == "demonstrative" else None

    def _unique(self, mention: Mention) -> Suggestion | None:
        if mention.name:
            if mention.previous in ("called", "named") or mention.predicate:
                return "uniq_hear_new", 0.6
            if mention.noun in labels("names") or mention.governor in ("in", "to", "from"):
                return "uniq_hear_old", 0.7
            return "uniq_hear_new", 0.4
        if mention.noun in self._lists["unique"] and not mention.plural and not mention.postmodifier:
            return "uniq_hear_old", 0.5 if mention.modifiers else 0.7
        if mention.predicate:
            return "uniq_hear_old", 0.45
        return None

    def _evoked(self, mention: Mention) -> Suggestion | None:
        if self._is_singled_out(mention) or mention.determiner == "possessive":
            return "ext_anaph", 0.55
        if mention.postmodifier == "of" and not mention.existential:
            return "ext_anaph", 0.5
        if mention.plural or mention.modifiers or mention.existential:
            return None
        if mention.noun in self._lists["relational"]:
            return "ext_anaph", 0.4
        if mention.noun in self._lists["situational"]:
            return "nonuni_hear_old", 0.4
        return None

    def _is_singled_out(self, mention: Mention) -> bool:
        return any(
            word in self._lists["singling_out"] or (word.endswith("est") and word not in self._lists["not_superlative"])
            for word in mention.modifiers
        )


def _unfamiliar(mention: Mention, *, is_mass: bool) -> Suggestion:
    clause = mention.clause
    if clause.past and not clause.unreal:
        return "nonuni_hear_new", 0.5
    if mention.existential:
        return "nonuni_nonspe" if clause.unreal else "nonuni_hear_new", 0.4
    if mention.plural or is_mass:
        if mention.case == "nom":
            return "generic", 0.65
        return ("nonuni_nonspe", 0.4) if clause.personal and clause.unreal else ("generic", 0.45)
    if clause.unreal:
        return "nonuni_nonspe", 0.5
    if mention.case == "nom":
        return "generic", 0.3
    return ("nonuni_hear_new", 0.4) if clause.personal else ("nonuni_nonspe", 0.35)
