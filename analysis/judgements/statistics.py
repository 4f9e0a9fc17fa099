"""Tests and intervals that both kinds of study use."""

import numpy as np
import pandas as pd
from scipy import special

from analysis.agreement import agreement_table
from analysis.mupdar.numerics import ratio

RESAMPLES = 2000
Z = special.ndtri(0.975)


def wilson_interval(right: np.ndarray, n: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    centre = (right + Z**2 / 2) / (n + Z**2)
    margin = Z * np.sqrt(ratio(right * (n - right), n) + Z**2 / 4) / (n + Z**2)
    return centre - margin, centre + margin


def p_above_chance(right: np.ndarray, n: np.ndarray, chance: float) -> np.ndarray:
    """One-sided binomial test. Part of a right answer, from a tie, is not counted."""
    return special.bdtrc(np.floor(right + 1e-9) - 1, n, chance)


def mcnemar(only_first: int, only_second: int) -> float:
    """The exact two-sided test, on the items where two judges part."""
    n = only_first + only_second
    return min(1.0, 2 * float(special.bdtr(min(only_first, only_second), n, 0.5))) if n else np.nan


def crossed_interval(scores: np.ndarray, answered: np.ndarray) -> tuple[float, float]:
    """95% for the mean of a raters × items table. Both are samples, so both are resampled."""
    if scores.shape[1] < 2:
        return np.nan, np.nan
    random = np.random.default_rng(0)
    raters, items = (random.multinomial(n, np.full(n, 1 / n), RESAMPLES).astype(float) for n in scores.shape)
    right, asked = (((raters @ table) * items).sum(axis=1) for table in (scores * answered, 1.0 * answered))
    low, high = np.nanquantile(ratio(right, asked), [0.025, 0.975])
    return float(low), float(high)


def rater_agreement(codes: dict[str, np.ndarray], compared: np.ndarray) -> pd.DataFrame:
    """Agreement on each raters × items table of codes, with intervals from resampling items."""
    rater, item = np.nonzero(compared)
    columns = {f"field{place}": table[rater, item].astype(str) for place, table in enumerate(codes.values())}
    keys = {"np_id": item.astype(str), "essay_id": item.astype(str), "coder": rater.astype(str)}
    shown = ["field", "n", "percent", "alpha", "alpha_low", "alpha_high"]
    if not (compared.sum(axis=0) > 1).any():
        return pd.DataFrame(columns=shown)
    table = agreement_table(pd.DataFrame(keys | columns), list(columns), resamples=RESAMPLES // 4)
    return table.assign(field=list(codes))[shown]


def concordance_index(scores: np.ndarray, outcomes: np.ndarray) -> float:
    """The chance that a true outcome has a higher score than a false one."""
    true, false = outcomes.sum(), (~outcomes).sum()
    ranks = pd.Series(scores).rank().to_numpy()
    return (
        float((ranks[outcomes].sum() - true * (true + 1) / 2) / (true * false)) if true and false else np.nan
    )


def rank_correlation(first: np.ndarray, second: np.ndarray) -> float:
    if not (np.ptp(first) and np.ptp(second)):
        return np.nan
    return float(np.corrcoef(pd.Series(first).rank(), pd.Series(second).rank())[0, 1])
