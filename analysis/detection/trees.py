"""Boosted trees on the forms that are right where other writers' slots have the same traits.

A regression adds its evidence up. Trees can also learn when one piece overrules another.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from sklearn.ensemble import HistGradientBoostingClassifier
from threadpoolctl import threadpool_limits

PRIOR_SLOTS = 1.5  # a trait's shares start from this many slots with the overall shares


@dataclass(frozen=True, eq=False)
class Trees:
    traits: np.ndarray  # a row for each slot, of values that are equal or not
    writers: np.ndarray

    def predict(
        self, rows: np.ndarray, *, from_rows: np.ndarray, right: np.ndarray, figures: np.ndarray | None = None
    ) -> np.ndarray:
        """`right` has each slot's probability of each form: certain in `from_rows`, and zeros if unknown."""
        probabilities, forms = np.zeros((len(rows), right.shape[1])), right[from_rows].argmax(axis=1)
        columns = [shares_among_others(trait, self.writers, right)[:, 1:] for trait in self.traits.T]
        columns += [] if figures is None else [figures]
        if not columns or len(np.unique(forms)) < 2:
            return probabilities + right[from_rows].mean(axis=0)
        features = np.hstack(columns, dtype=np.float32)
        model = HistGradientBoostingClassifier(
            learning_rate=0.08,
            max_iter=90,
            max_leaf_nodes=16,
            min_samples_leaf=25,
            l2_regularization=5,
            max_features=0.2,
            max_bins=48,
            early_stopping=False,
            random_state=0,
        )
        with threadpool_limits(1, "openmp"):  # on a busy machine its threads spin, waiting for each other
            model.fit(features[from_rows], forms)
            probabilities[:, model.classes_] = model.predict_proba(features[rows])
        return probabilities


def shares_among_others(trait: np.ndarray, writers: np.ndarray, right: np.ndarray) -> np.ndarray:
    """A writer's own slots are left out, or the trees would learn to read the answer."""

    def tally(keys: np.ndarray) -> np.ndarray:
        return np.column_stack([np.bincount(keys, form) for form in right.T])[keys]

    values = pd.factorize(trait)[0]
    counts = tally(values) - tally(pd.factorize(values * (writers.max() + 1) + writers)[0])
    prior = PRIOR_SLOTS * right.sum(axis=0) / right.sum()
    # Rounded, since what a subtraction leaves of a writer's own slots must not reach the trees.
    return ((counts + prior) / (counts.sum(axis=1, keepdims=True) + PRIOR_SLOTS)).round(6)
