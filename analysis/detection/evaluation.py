"""Scores, and how well they find what teachers corrected."""

import numpy as np
import pandas as pd

from analysis.detection.slots import THRESHOLDS


def verdicts(probabilities: np.ndarray, written: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The expected form, and the probability of the likeliest form other than the written one."""
    others = np.where(np.eye(probabilities.shape[1], dtype=bool)[written], -1, probabilities)
    scores = others.max(axis=1).round(4)  # as exported, so that a threshold means the same everywhere
    return np.where(scores >= THRESHOLDS[0], others.argmax(axis=1), written), scores


class Ranking:
    """A flag is a hit only if it names the teacher's form."""

    def __init__(self, probabilities: np.ndarray, written: np.ndarray, corrected: np.ndarray) -> None:
        expected, scores = verdicts(probabilities, written)
        order = np.argsort(-scores, kind="stable")
        self._scores, self._hits = scores[order], ((expected == corrected) & (expected != written))[order]
        self._errors = int((corrected != written).sum())
        self._precisions = np.cumsum(self._hits) / np.arange(1, len(order) + 1)

    @property
    def average_precision(self) -> float:
        return float(self._precisions[self._hits].sum() / self._errors)

    @property
    def precision_at_a_third(self) -> float:
        reached = self._precisions[3 * np.cumsum(self._hits) >= self._errors]
        return float(reached[0]) if len(reached) else np.nan

    def by_threshold(self) -> pd.DataFrame:
        rows = []
        for threshold in THRESHOLDS:
            hits = self._hits[self._scores >= threshold]
            precision = hits.mean() if len(hits) else np.nan
            rows.append((threshold, len(hits), hits.sum(), precision, hits.sum() / self._errors))
        return pd.DataFrame(rows, columns=["threshold", "flags", "hits", "precision", "recall"])
