"""Agreement per field, per pair of coders and per level. An undefined figure is NaN."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from analysis.agreement.coefficients import FieldSums, PairSums, mean_cohen_kappa
from analysis.agreement.intervals import Statistic, estimates
from analysis.agreement.ratings import Ratings, read_ratings

FIGURES = ("percent", "cohen_kappa", "fleiss_kappa", "alpha", "ac1")
MAX_LEVELS = 200  # a column with more holds free text, and would cost much memory for nothing
FEW_ESSAYS = 10


def agreement_table(
    codes: pd.DataFrame,
    fields: Sequence[str],
    *,
    resamples: int = 2000,
    seed: int = 0,
    not_compared: Mapping[str, str] | None = None,
) -> pd.DataFrame:
    """A row per field. `n` NPs in `essays` essays had two or more codes; `left_out` counts the other NPs."""
    ratings = read_ratings(codes, fields, not_compared)
    compared = {field: _Comparison.of(ratings, field) for field in categorical_fields(ratings)}
    statistics = [Statistic(each.essays, each.coefficients) for each in compared.values()]
    figures = dict(zip(compared, estimates(statistics, resamples=resamples, seed=seed), strict=True))
    rows = []
    for field in fields:
        if each := compared.get(field):
            row = {"n": each.pooled.n, "essays": len(each.essays), "note": each.note(), **figures[field]}
        else:
            row = {"n": 0, "essays": 0, "note": f"Not compared: more than {MAX_LEVELS} different values."}
        rows.append({"field": field, **row})
    table = pd.DataFrame(
        rows, columns=["field", "n", *_with_intervals(FIGURES), "left_out", "essays", "note"]
    )
    return table.assign(left_out=ratings.item_count - table.n)


def pair_table(
    codes: pd.DataFrame,
    fields: Sequence[str],
    *,
    resamples: int = 2000,
    seed: int = 0,
    not_compared: Mapping[str, str] | None = None,
) -> pd.DataFrame:
    """A row per field and pair of coders who share NPs."""
    ratings = read_ratings(codes, fields, not_compared)
    pairs = {
        (field, *coders): PairSums.of(ratings, field, *rows)
        for field in categorical_fields(ratings)
        for coders, rows in ratings.compared_pairs(field).items()
    }
    statistics = [Statistic(pair.by_essay.essays, pair.coefficients) for pair in pairs.values()]
    figures = pd.DataFrame(
        estimates(statistics, resamples=resamples, seed=seed), columns=_with_intervals(FIGURES[:2])
    )
    rows = [(*key, pair.n) for key, pair in pairs.items()]
    return pd.DataFrame(rows, columns=["field", "coder_a", "coder_b", "n"]).join(figures)


def level_table(
    codes: pd.DataFrame, fields: Sequence[str], *, not_compared: Mapping[str, str] | None = None
) -> pd.DataFrame:
    """A row per level: how many `codes` it has, the `percent` of them that another coder matched
    (specific agreement), and the `alpha` of this level against the rest."""
    ratings = read_ratings(codes, fields, not_compared)
    rows: list[tuple[object, ...]] = []
    for field in categorical_fields(ratings):
        sums = FieldSums.of(ratings, field)
        columns = [ratings.fields[field].names[sums.levels], *sums.by_level().values()]
        rows += [(field, *row) for row in zip(*columns, strict=True)]
    return pd.DataFrame(rows, columns=["field", "level", "codes", "percent", "alpha"]).round(12)


def categorical_fields(ratings: Ratings) -> list[str]:
    return [field for field, labels in ratings.fields.items() if len(labels.names) <= MAX_LEVELS]


def _with_intervals(figures: Sequence[str]) -> list[str]:
    return [*figures, *(f"{figure}_{end}" for figure in figures for end in ("low", "high"))]


@dataclass(frozen=True)
class _Comparison:
    pooled: FieldSums
    pairs: list[PairSums]

    @classmethod
    def of(cls, ratings: Ratings, field: str) -> Self:
        pairs = [PairSums.of(ratings, field, *rows) for rows in ratings.compared_pairs(field).values()]
        return cls(FieldSums.of(ratings, field), pairs)

    @property
    def essays(self) -> np.ndarray:
        return self.pooled.by_essay.essays

    def coefficients(self, weights: np.ndarray) -> dict[str, np.ndarray]:
        return {**self.pooled.coefficients(weights), "cohen_kappa": mean_cohen_kappa(self.pairs, weights)}

    def note(self) -> str:
        if not self.pooled.n:
            return "No NP has this field from two coders."
        notes = []
        if len(self.pooled.levels) == 1:
            notes.append("Kappa and alpha are undefined: every coder used one level throughout.")
        elif unvaried := sum(pair.used_one_level for pair in self.pairs):
            notes.append(
                f"Cohen’s kappa is undefined for {unvaried} of {len(self.pairs)} pairs, who used one level "
                "throughout; its mean leaves them out."
            )
        if len(self.essays) == 1:
            notes.append("Intervals need at least two essays.")
        elif len(self.essays) < FEW_ESSAYS:
            notes.append(f"Intervals from only {len(self.essays)} essays may be too narrow.")
        return " ".join(notes)
