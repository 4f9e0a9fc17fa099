"""Each coefficient is a function of sums over essays, so a resample is only a weighting of those sums.

`weights` has a row per essay and a column per resample. Results have a value per resample, NaN if undefined.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from analysis.agreement.ratings import MISSING, Ratings


@dataclass(frozen=True)
class EssaySums:
    essays: np.ndarray
    sums: np.ndarray  # tally × level × essay

    @classmethod
    def of(cls, essay: np.ndarray, tallies: list[tuple[np.ndarray, np.ndarray | None]]) -> Self:
        """A tally gives each row a level, and an amount to add to it if that is not 1."""
        essays, position = np.unique(essay, return_inverse=True)
        level_count = max(int(level.max(initial=0)) for level, _ in tallies) + 1
        sums = [
            np.bincount(level * len(essays) + position, amount, minlength=level_count * len(essays))
            for level, amount in tallies
        ]
        return cls(essays, np.array(sums, dtype=float).reshape(len(tallies), level_count, len(essays)))

    def weighted(self, weights: np.ndarray) -> np.ndarray:
        tallies, levels, essays = self.sums.shape
        sums = self.sums.reshape(tallies * levels, essays)
        if 2 * essays < len(weights):
            return (sums @ weights[self.essays]).reshape(tallies, levels, -1)
        padded = np.zeros((len(sums), len(weights)))  # cheaper than copying most of the weights
        padded[:, self.essays] = sums
        return (padded @ weights).reshape(tallies, levels, -1)


@dataclass(frozen=True)
class FieldSums:
    """All coders at once, over the NPs that have at least two codes."""

    n: int
    levels: np.ndarray  # those used on these NPs
    by_essay: EssaySums

    @classmethod
    def of(cls, ratings: Ratings, field: str) -> Self:
        level = ratings.fields[field].codes
        codes_per_item = np.bincount(ratings.item[level != MISSING], minlength=ratings.item_count)
        rows = (level != MISSING) & (codes_per_item[ratings.item] >= 2)
        item, level = ratings.item[rows], level[rows]
        levels, level = np.unique(level, return_inverse=True)
        _, cell, cell_sizes = np.unique(item * len(levels) + level, return_inverse=True, return_counts=True)
        coders = codes_per_item[item]
        agreeing = (cell_sizes[cell] - 1) / (coders - 1)  # the share of the NP's other coders
        # Krippendorff counts every code once; Gwet and Fleiss count every NP once.
        tallies = [(level, None), (level, agreeing), (level, 1 / coders), (level, agreeing / coders)]
        return cls(int((codes_per_item >= 2).sum()), levels, EssaySums.of(ratings.essay.codes[rows], tallies))

    def coefficients(self, weights: np.ndarray) -> dict[str, np.ndarray]:
        codes, agreeing_codes, items, agreeing_items = self.by_essay.weighted(weights)
        observed = _ratio(agreeing_items.sum(0), items.sum(0))
        same_by_chance = (_ratio(items, items.sum(0)) ** 2).sum(0)
        return {
            "percent": 100 * observed,
            "fleiss_kappa": _beyond_chance(observed, same_by_chance),
            "alpha": _alpha(codes, agreeing_codes.sum(0)),
            "ac1": _beyond_chance(observed, (1 - same_by_chance) / max(len(self.levels) - 1, 1)),
        }

    def by_level(self) -> dict[str, np.ndarray]:
        """Each level against all the others together."""
        codes, agreeing = self.by_essay.sums[:2, : len(self.levels)].sum(axis=2)
        total = codes.sum()
        return {
            "codes": codes.astype(int),
            "percent": 100 * _ratio(agreeing, codes),
            "alpha": _alpha(np.array([codes, total - codes]), total - 2 * (codes - agreeing)),
        }


@dataclass(frozen=True)
class PairSums:
    """Two coders, over the NPs that both coded."""

    n: int
    by_essay: EssaySums

    @classmethod
    def of(cls, ratings: Ratings, field: str, rows_a: np.ndarray, rows_b: np.ndarray) -> Self:
        level = ratings.fields[field].codes
        a, b = level[rows_a], level[rows_b]
        return cls(len(a), EssaySums.of(ratings.essay.codes[rows_a], [(a, None), (b, None), (a, a == b)]))

    @property
    def used_one_level(self) -> bool:
        return int(np.count_nonzero(self.by_essay.sums.sum(axis=(0, 2)))) == 1

    def coefficients(self, weights: np.ndarray) -> dict[str, np.ndarray]:
        a, b, agreed = self.by_essay.weighted(weights)
        observed = _ratio(agreed.sum(0), a.sum(0))
        chance = _ratio((a * b).sum(0), a.sum(0) ** 2)
        return {"percent": 100 * observed, "cohen_kappa": _beyond_chance(observed, chance)}


def mean_cohen_kappa(pairs: list[PairSums], weights: np.ndarray) -> np.ndarray:
    """The mean over the pairs whose kappa is defined."""
    kappas = np.reshape([pair.coefficients(weights)["cohen_kappa"] for pair in pairs], (-1, weights.shape[1]))
    return _ratio(np.nansum(kappas, axis=0), np.isfinite(kappas).sum(0))


def _alpha(codes: np.ndarray, agreeing: np.ndarray) -> np.ndarray:
    total = codes.sum(0)
    return 1 - _ratio((total - 1) * (total - agreeing), total**2 - (codes**2).sum(0))


def _beyond_chance(observed: np.ndarray, chance: np.ndarray) -> np.ndarray:
    return _ratio(observed - chance, 1 - chance)


def _ratio(numerator: np.ndarray, denominator: np.ndarray) -> np.ndarray:
    return numerator / np.where(denominator > 0, denominator, np.nan)
