"""A least-squares support vector machine, one L1 against the rest.

It is solved on the essays' similarities. One matrix inverse then gives, exactly, what the classifier
would be without any one writer, so every writer is left out in turn for the cost of a single fit.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import linalg, sparse

from analysis.corpus.ngrams import rows_using

PENALTY = 0.1
BALANCE = 0.5  # at 0 small groups are missed most often, at 1 large ones
ROWS_AT_ONCE = 1000
DENSE_SHARE = 0.04  # columns fuller than this multiply faster as a dense matrix
DENSE_COLUMNS_AT_ONCE = 4000


class Classifier:
    def __init__(self, blocks: Sequence[sparse.csr_array], rows: np.ndarray, labels: np.ndarray) -> None:
        """Learn `labels`, numbered from 0, from those `rows` of the blocks."""
        self._values = sparse.hstack(blocks, format="csr") / np.float32(np.sqrt(len(blocks)))
        self._rows, self._targets = rows, np.eye(labels.max() + 1)[labels]
        self._training = self._values[rows].tocsc()
        self._is_full = rows_using(self._values) > DENSE_SHARE * self._values.shape[0]
        self._similarities = self._similarities_of(rows)
        sizes = self._targets.sum(axis=0)
        system = self._similarities.astype(float)
        # Dividing the penalty by an essay's weight gives each L1 the same total weight.
        system[np.diag_indices_from(system)] += PENALTY * sizes[labels] / sizes.mean()
        self._inverse = linalg.inv(system.T, overwrite_a=True, check_finite=False)
        self.essay_weights = self._inverse @ self._targets

    def scores(self, groups: np.ndarray) -> np.ndarray:
        """For every row and L1, the score from a classifier that saw nothing of that row's group."""
        scores = np.zeros((len(groups), self._targets.shape[1]))
        others = np.setdiff1d(np.arange(len(groups)), self._rows)
        self._score(self._rows, self._similarities, groups, scores)
        for start in range(0, len(others), ROWS_AT_ONCE):
            rows = others[start : start + ROWS_AT_ONCE]
            self._score(rows, self._similarities_of(rows), groups, scores)
        return scores

    def _score(
        self, rows: np.ndarray, similarities: np.ndarray, groups: np.ndarray, scores: np.ndarray
    ) -> None:
        trained_on = pd.Series(self._rows).groupby(groups[self._rows]).indices
        sizes = self._targets.sum(axis=0)
        for group, places in pd.Series(rows).groupby(groups[rows]).indices.items():
            weights, left = self.essay_weights, sizes
            if (own := trained_on.get(group)) is not None:
                inverse = self._inverse[:, own]
                weights = weights - inverse @ np.linalg.solve(inverse[own], weights[own])
                left = sizes - self._targets[own].sum(axis=0)
            # A text with no clues scores each L1 at its share of the essays, which favours large groups.
            scores[rows[places]] = similarities[places] @ weights - BALANCE * left / left.sum()

    def _similarities_of(self, rows: np.ndarray) -> np.ndarray:
        values = self._values[rows].tocsc()
        result = np.ones((len(rows), len(self._rows)), dtype=np.float32)  # the 1 is the intercept
        full = np.flatnonzero(self._is_full)
        for start in range(0, len(full), DENSE_COLUMNS_AT_ONCE):
            columns = full[start : start + DENSE_COLUMNS_AT_ONCE]
            training = self._training[:, columns].toarray()
            result += (training if rows is self._rows else values[:, columns].toarray()) @ training.T
        thin, thin_training = values[:, ~self._is_full].tocsr(), self._training[:, ~self._is_full].T
        for start in range(0, len(rows), ROWS_AT_ONCE):
            result[start : start + ROWS_AT_ONCE] += (
                thin[start : start + ROWS_AT_ONCE] @ thin_training
            ).toarray()
        return result
