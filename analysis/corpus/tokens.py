from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Tokens:
    """Parallel lists. `classes` are universal parts of speech; the last three are empty without a tagger."""

    words: Sequence[str]
    tags: Sequence[str] = ()
    classes: Sequence[str] = ()
    lemmas: Sequence[str] = ()
