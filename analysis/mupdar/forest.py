"""MuPDARF (Deshors & Gries 2016): random forests in both steps, which find interactions by themselves."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor

from analysis.mupdar.matches import choices, match_tables, middle_ground
from analysis.mupdar.multinomial import contexts, one_hot, one_hot_names
from analysis.mupdar.r1 import FOLDS, R1, concordance, deviations, most_probable
from analysis.mupdar.sample import Sample
from analysis.mupdar.variables import Variable

TREES = 200
TREES_PER_FOLD = 60
ROWS_PER_TREE = 10_000
SHUFFLED_ROWS = 2_000  # per fold
SHUFFLES = 3
Score = Callable[[np.ndarray, np.ndarray], float]


def forest_tables(
    r1: R1, natives: Sample, learners: Sample, seed: int
) -> tuple[dict[str, pd.DataFrame], np.ndarray]:
    """The tables, and each learner row's probabilities."""
    rng, written = np.random.default_rng(seed), natives.outcome.codes
    forms = np.eye(len(natives.outcome.levels))
    first = _Forests(RandomForestClassifier, natives.predictors, written, len(forms), rng)
    held_out, drops = first.cross_validate(r1.fold, lambda p, y: float(np.mean(most_probable(p) == y)))
    context, examples = contexts(learners.predictors)
    x = one_hot(learners.predictors)[examples].toarray()
    p = first.predict(first.fit(np.arange(len(natives)), TREES), x)[context]
    fits = [
        {
            "model": "R1",
            "n": len(natives),
            "cv_accuracy": np.mean(most_probable(held_out) == written),
            "cv_c": np.mean(list(concordance(held_out, natives.outcome).values())),
        }
    ]
    importance = [_importance("R1", natives.predictors, drops)]

    # The form written stays out: together with the context it fixes the deviation, and would hide the rest.
    deviation = deviations(p, learners.outcome.codes)
    fold = (learners.clusters if learners.clusters.max() else np.arange(len(learners))) % FOLDS
    if fold.max() and (total := deviation.var()) > 0:
        about = [v for v in (learners.group, *learners.covariates) if len(v.levels) > 1]
        variables = [*learners.predictors, *about]

        def explained(fitted: np.ndarray, y: np.ndarray) -> float:
            return float(1 - np.mean((fitted[:, 0] - y) ** 2) / total)

        second = _Forests(RandomForestRegressor, variables, deviation, 1, rng)
        fitted, drops = second.cross_validate(fold, explained)
        fits.append({"model": "R2", "n": len(learners), "cv_r2": explained(fitted, deviation)})
        importance.append(_importance("R2", variables, drops))

    both = choices(natives, most_probable(held_out), learners, most_probable(p))
    tables = {
        "forest_fit": pd.DataFrame(fits, columns=["model", "n", "cv_accuracy", "cv_c", "cv_r2"]),
        "forest_importance": pd.concat(importance, ignore_index=True),
        "forest_match_rates": match_tables(both)["match_rates"],
        "forest_middle_ground": middle_ground(both, np.vstack([held_out, p])),
    }
    return tables, p


class _Forests:
    def __init__(
        self, kind: type, variables: Sequence[Variable], y: np.ndarray, outputs: int, rng: np.random.Generator
    ) -> None:
        self.kind, self.y, self.outputs, self.rng = kind, y, outputs, rng
        self.x = one_hot(variables).astype(np.float32).toarray()
        owners = np.array([name for name, _ in one_hot_names(variables)])
        self.columns = [np.flatnonzero(owners == variable.name) for variable in variables]

    def fit(self, rows: np.ndarray, trees: int) -> Any:
        forest = self.kind(
            trees,
            min_samples_leaf=3 if self.outputs > 1 else 10,
            max_features=1 / 3,
            max_samples=ROWS_PER_TREE if len(rows) > ROWS_PER_TREE else None,
            random_state=self.rng.integers(2**31),
        )
        return forest.fit(self.x[rows], self.y[rows])

    def predict(self, forest: Any, x: np.ndarray) -> np.ndarray:
        if self.outputs == 1:
            return forest.predict(x)[:, None]
        p = np.zeros((len(x), self.outputs))
        p[:, forest.classes_] = forest.predict_proba(x)
        return p

    def cross_validate(self, fold: np.ndarray, score: Score) -> tuple[np.ndarray, np.ndarray]:
        """Held-out predictions, and per fold how far the score drops when each variable is shuffled."""
        held_out, drops = np.empty((len(self.y), self.outputs)), []
        for k in range(fold.max() + 1):
            forest, held = self.fit(np.flatnonzero(fold != k), TREES_PER_FOLD), np.flatnonzero(fold == k)
            held_out[held] = self.predict(forest, self.x[held])
            rows = self.rng.permutation(held)[:SHUFFLED_ROWS]
            shuffled = self.predict(forest, np.vstack(list(self._shuffled(rows))))
            y = np.tile(self.y[rows], SHUFFLES)
            scores = [score(part, y) for part in np.split(shuffled, len(self.columns))]
            drops.append(score(held_out[rows], self.y[rows]) - np.array(scores))
        return held_out, np.array(drops)

    def _shuffled(self, rows: np.ndarray) -> Iterator[np.ndarray]:
        for columns in self.columns:
            for _ in range(SHUFFLES):
                x = self.x[rows]
                x[:, columns] = x[np.ix_(self.rng.permutation(len(rows)), columns)]
                yield x


def _importance(model: str, variables: Sequence[Variable], drops: np.ndarray) -> pd.DataFrame:
    table = {"model": model, "predictor": [variable.name for variable in variables]}
    figures = {"importance": drops.mean(axis=0), "lowest": drops.min(axis=0), "highest": drops.max(axis=0)}
    return pd.DataFrame({**table, **figures}).sort_values("importance", ascending=False, kind="stable")
