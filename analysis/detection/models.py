"""The probability of each form being the right one. Forms are numbered from 0."""

import warnings
from collections.abc import Callable

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler

from analysis.corpus.ngrams import rows_using
from analysis.detection.trees import Trees

type Features = sparse.csr_array | np.ndarray
Predictor = Callable[[Features], np.ndarray]

MOST_EXAMPLES = 100_000  # for one model; beyond this, a seeded sample
LEAST_USES = 3  # of a feature
ADAPTING_FOLDS = 3
LEARNER_WEIGHT = 0.5  # against a native example
TREES_WEIGHT = 0.35  # against the regression, in native usage
LEAST_LIKELY = 0.1
FLOOR = 1e-4
ROUNDS = 15
FIRST_GUESS = 0.8  # of how often a writer puts the right form
ENCODER_WEIGHT = 0.5  # against all the other models of corrections
SLOTS_TO_TRUST = 30  # with this many, a writer's own habits count as much as their group's


def learn(
    features: Features,
    forms: np.ndarray,
    classes: int,
    *,
    weights: np.ndarray | None = None,
    strength: float = 0.1,
) -> Predictor:
    fitted = LogisticRegression(alpha=1 / strength, solver="newton-cg", tol=1e-3, max_iter=30)
    sample = _sample(len(forms))
    features, forms, weights = features[sample], forms[sample], None if weights is None else weights[sample]
    used = np.flatnonzero(rows_using(sparse.csr_array(features)) >= LEAST_USES)
    if len(np.unique(forms)) < 2 or not len(used):
        shares = normalised(np.bincount(forms, minlength=classes) + 1.0)
        return lambda rows: np.tile(shares, (rows.shape[0], 1))
    with warnings.catch_warnings(action="ignore"):  # it stops early on purpose, and says so
        fitted.fit(features[:, used], forms, sample_weight=weights)

    def predict(rows: Features) -> np.ndarray:
        probabilities = np.zeros((rows.shape[0], classes))
        if rows.shape[0]:
            probabilities[:, fitted.classes_] = fitted.predict_proba(rows[:, used])
        return normalised(probabilities + FLOOR)

    return predict


def _sample(examples: int) -> np.ndarray:
    return np.sort(np.random.default_rng(0).permutation(examples)[:MOST_EXAMPLES])


def normalised(values: np.ndarray) -> np.ndarray:
    return values / values.sum(axis=-1, keepdims=True)


def weigh_habits(
    usage: np.ndarray, written: np.ndarray, groups: np.ndarray, writers: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Combine what natives would write with how each writer tends to go wrong.

    Someone who often drops a form is more likely to have dropped it here. Those habits,
    P(written | right), are estimated from the uncorrected texts by expectation-maximisation, first for each
    group and then for each writer. Gives P(right | context, written), and each slot's writer's habits.
    """
    classes = usage.shape[1]
    guess = np.where(np.eye(classes), FIRST_GUESS, (1 - FIRST_GUESS) / (classes - 1))
    habits, slots = np.broadcast_to(guess, (len(written), classes, classes)), np.arange(len(written))
    for units in (groups, writers):
        _, firsts, units = np.unique(units, return_index=True, return_inverse=True)
        prior = estimate = habits[firsts]
        cells = (units * classes + written, slots)
        tally = sparse.csr_array((np.ones(len(slots)), cells), (len(firsts) * classes, len(slots)))
        for _ in range(ROUNDS):
            counts = tally @ normalised(usage * estimate[units, :, written])
            estimate = normalised(counts.reshape(prior.shape).swapaxes(1, 2) + SLOTS_TO_TRUST * prior)
        habits = estimate[units]
    return normalised(usage * habits[slots, :, written]), habits


def adapt(features: sparse.csr_array, trees: Trees, right: np.ndarray, is_native: np.ndarray) -> np.ndarray:
    """Usage for the learners' slots, learned again with the words that natives never wrote about.

    `right` has a native's own form, and for a learner the probabilities so far. A writer's slots are
    predicted from natives and other learners, so nobody's errors vouch for themselves.
    """
    folds = np.unique(trees.writers[~is_native], return_inverse=True)[1] % ADAPTING_FOLDS
    learners, usage = np.flatnonzero(~is_native), np.zeros((len(folds), right.shape[1]))
    weights = np.where(is_native[:, None], right, LEARNER_WEIGHT * right * (right > LEAST_LIKELY))
    for fold in np.unique(folds):
        others = weights.copy()
        others[learners[folds == fold]] = 0
        rows, forms = np.nonzero(others)
        predict = learn(features[rows], forms, right.shape[1], weights=others[rows, forms])
        usage[folds == fold] = predict(features[learners[folds == fold]])
    natives = np.flatnonzero(is_native)
    by_trees = trees.predict(learners, from_rows=natives[_sample(len(natives))], right=right)
    return normalised(usage ** (1 - TREES_WEIGHT) * (by_trees + FLOOR) ** TREES_WEIGHT)


class CorrectionLearner:
    """The mean of boosted trees and of two regressions: of correct usage, and of what teachers change.

    With an encoder's `vectors`, a third regression learns from those what teachers change.
    """

    def __init__(
        self,
        features: sparse.csr_array,
        trees: Trees,
        written: np.ndarray,
        usage: np.ndarray,
        habits: np.ndarray,
        vectors: np.ndarray | None = None,
    ) -> None:
        self._written, self._classes = written, usage.shape[1]
        natives = 0.6 * np.log(usage)
        self._blind = sparse.hstack([features, sparse.csr_array(natives)], format="csr", dtype=np.float32)
        slips = np.log(habits[:, ~np.eye(self._classes, dtype=bool)])
        forms = np.eye(self._classes, dtype=bool)[written]
        extra = sparse.csr_array(np.hstack([5 * forms, slips - slips.mean(axis=0)]))
        shared = sparse.hstack([self._blind, extra], format="csr", dtype=np.float32)
        # Each feature again, in columns of the written form's own.
        offsets = np.repeat(written * shared.shape[1], np.diff(shared.indptr)).astype(shared.indices.dtype)
        shape = (len(written), self._classes * shared.shape[1])
        by_form = sparse.csr_array((0.7 * shared.data, shared.indices + offsets, shared.indptr), shape)
        self._sighted = sparse.hstack([shared, by_form], format="csr")
        alone = normalised(usage * habits[np.arange(len(written)), :, written])
        self._trees, self._figures = trees, np.hstack([forms, usage, alone, slips])
        self._vectors = vectors
        self._beside_vectors = np.hstack(
            [natives, 3 * forms, slips - slips.mean(axis=0), 0.3 * np.log(alone)], dtype=np.float32
        )

    def predict(self, rows: np.ndarray, *, from_rows: np.ndarray, corrected: np.ndarray) -> np.ndarray:
        from_rows = from_rows[_sample(len(from_rows))]
        right, written = corrected[from_rows], self._written[from_rows]
        habits = np.ones((self._classes, self._classes))
        np.add.at(habits, (right, written), 1)
        usage = learn(self._blind[from_rows], right, self._classes)(self._blind[rows])
        by_usage = normalised(usage * normalised(habits)[:, self._written[rows]].T)
        changes = learn(self._sighted[from_rows], right, self._classes, strength=0.12)(self._sighted[rows])
        known = np.zeros((len(corrected), self._classes))
        known[from_rows, right] = 1
        trees = self._trees.predict(rows, from_rows=from_rows, right=known, figures=self._figures)
        mean = ((by_usage + changes) / 2 + trees) / 2
        if self._vectors is None:
            return mean
        encoded = self._by_vectors(self._vectors, rows, from_rows, right)
        return (1 - ENCODER_WEIGHT) * mean + ENCODER_WEIGHT * encoded

    def _by_vectors(
        self, vectors: np.ndarray, rows: np.ndarray, from_rows: np.ndarray, right: np.ndarray
    ) -> np.ndarray:
        scaler = StandardScaler().fit(vectors[from_rows])

        def features(chosen: np.ndarray) -> np.ndarray:
            scaled = scaler.transform(vectors[chosen]) / vectors.shape[1] ** 0.5
            return np.hstack([scaled, self._beside_vectors[chosen]])

        return learn(features(from_rows), right, self._classes, strength=2)(features(rows))
