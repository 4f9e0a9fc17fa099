"""Head nouns that were given different levels of one field."""

from dataclasses import dataclass

import numpy as np

from annotator.queries.concordance.selection import Selection
from annotator.scheme import Field, Level


@dataclass(frozen=True)
class MixedNoun:
    noun: str
    levels: list[tuple[Level, int]]  # the commonest first

    @property
    def total(self) -> int:
        return sum(count for _, count in self.levels)


class MixedNouns:
    """A sequence for a paginator. First come the nouns with most phrases outside their commonest level."""

    def __init__(self, selection: Selection, field: Field) -> None:
        index, rows, width = selection.index, selection.matching, len(field.levels)
        codes = index.codes[rows, selection.view.fields.index(field)]
        nouns = index.lines["noun"][rows]
        derived = {rule.level for rule in selection.view.scheme.dependencies if rule.field == field.id}
        chosen = [code for code, level in enumerate(field.levels, 1) if level.id not in derived]
        given = np.isin(codes, chosen) & (nouns > 0)
        is_used = np.bincount(nouns[given], minlength=1) > 0
        self._nouns, numbered = np.flatnonzero(is_used), (np.cumsum(is_used, dtype="i4") - 1)[nouns[given]]
        cells = np.bincount(numbered * width + codes[given] - 1, minlength=len(self._nouns) * width)
        self._counts = cells.reshape(-1, width).astype("i4")
        odd = self._counts.sum(axis=1) - self._counts.max(axis=1)
        self._order = np.argsort(-odd, kind="stable")[: np.count_nonzero(odd)]
        self._vocabulary, self._levels = index.vocabulary, field.levels

    def __len__(self) -> int:
        return len(self._order)

    def __getitem__(self, part: slice) -> list[MixedNoun]:
        return [
            MixedNoun(
                self._vocabulary[self._nouns[at]],
                sorted(
                    (
                        (level, count)
                        for level, count in zip(self._levels, self._counts[at].tolist(), strict=True)
                        if count
                    ),
                    key=lambda pair: -pair[1],
                ),
            )
            for at in self._order[part]
        ]
