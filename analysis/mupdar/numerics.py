"""Small tools shared by the models. scipy.stats and scipy.optimize take longer to import than a run."""

from collections.abc import Callable

import numpy as np
from scipy import sparse, special

ALPHA = 0.05
MAX_VARIANCE = 1e6
SEPARATED_SE = 100  # log-odds; a coefficient this uncertain is on its way to infinity


class NotEstimable(Exception):
    """The data cannot support a model. The message completes "… because"."""


def summing(codes: np.ndarray, size: int, weights: np.ndarray | None = None) -> sparse.csr_array:
    """The matrix that adds up, for each code, the rows that have it."""
    weights = np.ones(len(codes)) if weights is None else weights
    return sparse.csc_array((weights, codes, np.arange(len(codes) + 1)), shape=(size, len(codes))).tocsr()


def ratio(numerator: np.ndarray, denominator: np.ndarray) -> np.ndarray:
    return numerator / np.where(denominator > 0, denominator, np.nan)


def t_p_value(t: np.ndarray, df: np.ndarray) -> np.ndarray:
    return 2 * special.stdtr(df, -np.abs(t))


def z_p_value(z: np.ndarray) -> np.ndarray:
    return 2 * special.ndtr(-np.abs(z))


def two_proportions_z(first: np.ndarray, n: np.ndarray, second: np.ndarray, m: np.ndarray) -> np.ndarray:
    pooled = (first * n + second * m) / (n + m)
    return ratio(first - second, np.sqrt(pooled * (1 - pooled) * (1 / n + 1 / m)))


def holm(p: np.ndarray) -> np.ndarray:
    """Holm's adjustment over the tests that were made; NaN stays NaN."""
    order = np.argsort(p)[: np.count_nonzero(~np.isnan(p))]
    adjusted = np.full(len(p), np.nan)
    adjusted[order] = np.minimum(1, np.maximum.accumulate(p[order] * np.arange(len(order), 0, -1)))
    return adjusted


def best_variance(slope: Callable[[float], float], information: float) -> float:
    """The random-intercept variance at which a deviance, known by its slope, is least. It may be 0.

    `information` is what a typical writer's rows tell about that writer's intercept. With equal writers
    the slope times (1 + variance × information)² is a straight line, so a few secant steps find its root.
    """
    low, high = 0.0, np.inf
    last, last_value = 0.0, slope(0.0)
    if last_value > -1e-7 * information:
        return 0.0
    variance = 1 / information
    for _ in range(100):
        value = slope(variance) * (1 + variance * information) ** 2
        low, high = (variance, high) if value < 0 else (low, variance)
        step = value * (variance - last) / (last_value - value) if value != last_value else np.inf
        if abs(step) < 1e-7 * variance:
            return variance + step
        if variance > MAX_VARIANCE or high - low < 1e-9 * variance:
            break
        last, last_value = variance, value
        if low < variance + step < min(high, 100 * variance):
            variance += step
        else:
            variance = min((low + high) / 2, 10 * variance)
    return variance
