"""One field's classifiers, cross-validated by essay.

A coded essay is served by a classifier that has not seen its fold. That classifier's calibration, and the
decision to use it at all, come from an inner cross-validation, so they have not seen the fold either.
"""

import math
import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse
from scipy.special import expit, logit
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression

FOLDS = 4
LEAST_EXAMPLES = 50
MOST_EXAMPLES = 8_000  # per classifier
HIGHEST_CONFIDENCE = 0.99


@dataclass(frozen=True)
class Examples:
    features: sparse.csr_array
    levels: np.ndarray  # level ids, as confirmed
    cold: np.ndarray  # level ids, as the cold start suggested them; "" for none
    folds: np.ndarray


class _Classifier:
    def __init__(self, features: sparse.csr_array, levels: np.ndarray) -> None:
        self._columns = np.unique(features.indices)
        self._only_level = levels[0] if len(levels) else ""
        self._model = None
        if len(set(levels)) > 1:
            with warnings.catch_warnings():
                # Cross-validation judges the result, also where it stopped early or levels are many.
                warnings.simplefilter("ignore", ConvergenceWarning)
                warnings.filterwarnings("ignore", "The number of unique classes")
                self._model = LogisticRegression(alpha=1 / 0.7, tol=3e-4).fit(
                    features[:, self._columns], levels
                )

    def predict(self, features: sparse.csr_array) -> tuple[np.ndarray, np.ndarray]:
        """Each row's likeliest level, and its log odds."""
        rows = features.shape[0]
        if self._model is None or not rows:
            return np.full(rows, self._only_level, dtype=object), np.zeros(rows)
        chances = self._model.predict_proba(features[:, self._columns])
        return self._model.classes_[chances.argmax(axis=1)], logit(chances.max(axis=1).clip(1e-4, 1 - 1e-4))


@dataclass(frozen=True)
class Suggester:
    classifier: _Classifier
    calibration: LogisticRegression  # from the classifier's log odds to the chance of being right
    beats_cold_start: bool

    def suggest(self, features: sparse.csr_array) -> tuple[np.ndarray, np.ndarray]:
        levels, odds = self.classifier.predict(features)
        confidence = expit(self.calibration.coef_[0, 0] * odds + self.calibration.intercept_[0])
        return levels, confidence.clip(0.01, HIGHEST_CONFIDENCE)


class FieldLearner:
    def __init__(self, examples: Examples) -> None:
        self._examples = examples
        self._classifiers: dict[frozenset[int], _Classifier] = {}
        self._suggesters: dict[int | None, Suggester | None] = {}

    def suggester(self, without: int | None) -> Suggester | None:
        """For the coded essays of the fold `without`, or for uncoded ones. None if examples are too few."""
        if without not in self._suggesters:
            self._suggesters[without] = self._make_suggester(frozenset([] if without is None else [without]))
        return self._suggesters[without]

    def evaluation(self) -> dict[str, Any]:
        """Shares of right suggestions in essays that were held out, and the mean confidence there."""
        examples, whole = self._examples, self.suggester(None)
        result: dict[str, Any] = {"examples": len(examples.levels), "in_use": False}
        if whole is None:
            return result
        right, _, cold_right = self._held_out(frozenset())
        confidences = [
            suggester.suggest(examples.features[examples.folds == fold])[1]
            for fold in range(FOLDS)
            if (suggester := self.suggester(fold))
        ]
        stated = np.concatenate([[], *confidences])
        return result | {
            "in_use": whole.beats_cold_start,
            "cold": float(cold_right.mean()),
            "learned": float(right.mean()),
            "confidence": float(stated.mean()) if len(stated) == len(right) else None,
        }

    def _classifier(self, without: frozenset[int]) -> _Classifier:
        if without not in self._classifiers:
            rows = np.flatnonzero(~np.isin(self._examples.folds, list(without)))[:MOST_EXAMPLES]
            self._classifiers[without] = _Classifier(
                self._examples.features[rows], self._examples.levels[rows]
            )
        return self._classifiers[without]

    def _held_out(self, without: frozenset[int]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """For the other folds: whether each was got right, its log odds, and whether the cold start was."""
        examples, parts = self._examples, []
        for fold in sorted(set(range(FOLDS)) - without):
            rows = examples.folds == fold
            levels, odds = self._classifier(without | {fold}).predict(examples.features[rows])
            parts.append((levels == examples.levels[rows], odds, (examples.cold == examples.levels)[rows]))
        right, odds, cold_right = map(np.concatenate, zip(*parts, strict=True))
        return right, odds, cold_right

    def _make_suggester(self, without: frozenset[int]) -> Suggester | None:
        folds = self._examples.folds[~np.isin(self._examples.folds, list(without))]
        if len(folds) < LEAST_EXAMPLES or len(set(folds)) < 2:
            return None
        right, odds, cold_right = self._held_out(without)
        wins, losses = int((right & ~cold_right).sum()), int((cold_right & ~right).sum())
        # One right and one wrong example are added, so that a faultless run does not claim certainty.
        calibration = LogisticRegression().fit(
            np.append(odds, [odds.mean()] * 2)[:, None], np.append(right, [True, False])
        )
        # The lead must pass its standard error, or luck alone would switch models back and forth.
        return Suggester(self._classifier(without), calibration, wins - losses > math.sqrt(wins + losses))
