"""The multinomial regression that serves as R1: symmetric and ridge-penalised, or plain."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy import linalg, sparse, special

from analysis.mupdar.numerics import SEPARATED_SE
from analysis.mupdar.terms import independent_columns
from analysis.mupdar.variables import Variable

DECAY = 0.1  # times the sum of squared coefficients, intercepts excluded


def one_hot(predictors: Sequence[Variable]) -> sparse.csr_array:
    """An intercept, then one column per level or numeric predictor."""
    rows, width = len(predictors[0].codes), len(predictors) + 1
    columns, values = np.zeros((rows, width), dtype=np.int32), np.ones((rows, width))
    start = 1
    for place, variable in enumerate(predictors, 1):
        if variable.numbers is None:
            columns[:, place] = start + variable.codes
            start += len(variable.levels)
        else:
            columns[:, place], values[:, place] = start, variable.numbers
            start += 1
    return sparse.csr_array(
        (values.ravel(), columns.ravel(), np.arange(rows + 1) * width), shape=(rows, start)
    )


def one_hot_names(predictors: Sequence[Variable]) -> list[tuple[str, str]]:
    levels = [(v.name, level) for v in predictors for level in (v.levels if v.numbers is None else ("",))]
    return [("(Intercept)", ""), *levels]


def contexts(predictors: Sequence[Variable]) -> tuple[np.ndarray, np.ndarray]:
    """Each row's combination of predictor values, numbered, and one row that has each."""
    context = np.zeros(len(predictors[0].codes), dtype=np.int64)
    for variable in predictors:
        codes = variable.codes if variable.numbers is None else pd.factorize(variable.numbers)[0]
        context = pd.factorize(context * (codes.max() + 1) + codes)[0]
    return context, np.unique(context, return_index=True)[1]


@dataclass(frozen=True)
class Multinomial:
    """The penalty centres the coefficients across forms, so they are fitted in a basis that sums to 0."""

    basis: np.ndarray  # forms × (forms seen − 1), orthonormal
    seen: np.ndarray  # a form that the training rows lack has probability 0
    weights: np.ndarray  # columns × (forms seen − 1)
    decay: float = DECAY

    @property
    def coefficients(self) -> np.ndarray:
        return self.weights @ self.basis.T

    @property
    def penalty(self) -> float:
        return self.decay * float(np.sum(self.weights[1:] ** 2))

    def probabilities(self, x: np.ndarray | sparse.csr_array) -> np.ndarray:
        return special.softmax(np.where(self.seen, x @ self.coefficients, -np.inf), axis=1)

    def slopes(self, p: np.ndarray) -> np.ndarray:
        """How each row's probability of a form moves with its linear predictors: forms × basis × rows."""
        return p.T[:, None, :] * (self.basis[:, :, None] - (p @ self.basis).T)

    def hessian(self, x: np.ndarray, totals: np.ndarray) -> np.ndarray:
        p, (width, free) = self.probabilities(x), self.weights.shape
        mean = p @ self.basis
        blocks = np.empty((free, width, free, width))
        for a in range(free):
            for b in range(a + 1):
                covariance = p @ (self.basis[:, a] * self.basis[:, b]) - mean[:, a] * mean[:, b]
                blocks[a, :, b] = blocks[b, :, a] = x.T @ (x * (totals * covariance)[:, None])
        # Without a penalty, the floor keeps this invertible while a coefficient runs off to infinity.
        ridge = (
            np.tile(2 * self.decay * (np.arange(width) > 0), free) if self.decay else [1e-11] * free * width
        )
        return blocks.reshape(free * width, free * width) + np.diag(ridge)


def fit_multinomial(
    x: np.ndarray, counts: np.ndarray, start: Multinomial | None = None, decay: float = DECAY
) -> Multinomial:
    """Newton's method, on distinct contexts `x` and how often each form was written in them."""
    totals, seen = counts.sum(axis=1), counts.sum(axis=0) > 0
    basis = np.zeros((len(seen), seen.sum() - 1))
    basis[seen] = linalg.helmert(seen.sum()).T

    def objective(model: Multinomial) -> float:
        return model.penalty - special.xlogy(counts, model.probabilities(x)).sum()

    weights = np.zeros((x.shape[1], basis.shape[1])) if start is None else start.coefficients @ basis
    model = Multinomial(basis, seen, weights, decay)
    value = objective(model)
    for _ in range(200):
        gradient = x.T @ ((model.probabilities(x) * totals[:, None] - counts) @ basis)
        gradient[1:] += 2 * decay * model.weights[1:]
        step = np.linalg.solve(model.hessian(x, totals), gradient.T.ravel()).reshape(gradient.T.shape).T
        if np.sum(step * gradient) < 1e-9:
            return replace(model, weights=model.weights - step)
        for halvings in range(40):
            trial = replace(model, weights=model.weights - step / 2**halvings)
            if (trial_value := objective(trial)) <= value + 1e-12 * abs(value):
                break
        model, value = trial, trial_value
    return model


def fit_unpenalised(x: np.ndarray, counts: np.ndarray, columns: np.ndarray) -> tuple[Multinomial, np.ndarray]:
    """Maximum likelihood on `columns`, as R's multinom has it, and the coefficients against the first form.

    A column that the rows lack, or that depends on others, has no effect. Its coefficients are NaN, as are
    those that have no finite estimate.
    """
    totals = counts.sum(axis=1)
    kept = independent_columns(x.T @ (x * totals[:, None]), columns)
    model = fit_multinomial(x[:, kept], counts, decay=0)
    against_first = model.basis - model.basis[model.seen.argmax()]
    free = model.basis.shape[1]
    covariance = np.linalg.inv(model.hessian(x[:, kept], totals)).reshape(free, len(kept), free, len(kept))
    variance = np.einsum("fa,acbc,fb->cf", against_first, covariance, against_first)
    finite = (variance > 0) & (variance < SEPARATED_SE**2) & model.seen
    weights, coefficients = np.zeros((x.shape[1], free)), np.full((x.shape[1], len(model.seen)), np.nan)
    weights[kept], coefficients[kept] = (
        model.weights,
        np.where(finite, model.weights @ against_first.T, np.nan),
    )
    return replace(model, weights=weights), coefficients
