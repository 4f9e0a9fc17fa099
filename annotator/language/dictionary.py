"""What the language model knows about words out of context."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field

from annotator.language.words import IRREGULAR_PLURALS, SINGULARS_IN_S, labels

_PLURAL_ENDINGS = (("s", ""), ("ies", "y"), ("ves", "f"), ("ves", "fe"), ("es", ""))
_VERB_ENDINGS = (("s", ""), ("es", ""), ("ies", "y"), ("ed", "e"), ("ed", ""), ("ing", "e"), ("ing", ""))


@dataclass(frozen=True, eq=False)
class Dictionary:
    """Every part may be empty, as for a model without word vectors; the rules then do without."""

    nouns: Collection[str] = frozenset()
    adjectives: Collection[str] = frozenset()
    verbs: Collection[str] = frozenset()
    irregular_verbs: Mapping[str, str] = field(default_factory=dict)  # from a form to its lemma
    others: Collection[str] = frozenset()  # adverbs and function words
    vector: Callable[[str], Sequence[float] | None] = lambda word: None

    def singular(self, word: str) -> str:
        """Of a lower-case noun, by its spelling alone."""
        if word in IRREGULAR_PLURALS:
            return IRREGULAR_PLURALS[word]
        if word[-1:] != "s" or len(word) < 4 or word in SINGULARS_IN_S or word.endswith(("ss", "sis")):
            return word
        for ending, replacement in _PLURAL_ENDINGS:
            if word.endswith(ending) and (stem := word.removesuffix(ending) + replacement) in self.nouns:
                return stem
        return word if word in self.nouns or word.endswith(("us", "is")) else word[:-1]

    def verb(self, word: str) -> str:
        """The lemma of the verb that this lower-case word can be a form of, or nothing."""
        if word in self.irregular_verbs:
            return self.irregular_verbs[word]
        if word in self.verbs:
            return word
        for ending, rest in _VERB_ENDINGS:
            if word.endswith(ending) and (stem := word.removesuffix(ending) + rest) in self.verbs:
                return stem
        return ""

    def is_unknown(self, word: str) -> bool:
        """Whether the model has word vectors, and yet knows nothing of this lower-case word."""
        return self.vector(word) is None and self.vector("word") is not None and not self.is_ordinary(word)

    def is_ordinary(self, word: str) -> bool:
        """Whether this lower-case word is known, and not as a name."""
        if word in labels("names"):
            return False
        if word in self.nouns or word in self.adjectives or word in self.others:
            return True
        return self.singular(word) in self.nouns or bool(self.verb(word))
