"""A logistic model with one random intercept, by the Laplace approximation, as glmer fits it."""

import numpy as np
from scipy import sparse, special

from analysis.mupdar.numerics import NotEstimable, best_variance, summing

MAX_STEPS = 100


class LogisticMixedModel:
    def __init__(self, x: sparse.csr_array, y: np.ndarray, writers: np.ndarray | None) -> None:
        if y.min() == y.max():
            raise NotEstimable("every row is a match" if y.max() == 0 else "no row is a match")
        self.x, self.xt, self.y = x, x.T.tocsr(), y
        self.writers = np.zeros(len(y), dtype=int) if writers is None else writers
        self.total = summing(self.writers, self.writers.max() + 1)
        self.beta, self.intercepts = np.zeros(x.shape[1]), np.zeros(self.total.shape[0])
        self.variance = 0.0
        if writers is not None:
            self.variance = best_variance(self._fit_at, y.var() * len(y) / len(self.intercepts))
        self._fit_at(self.variance)
        self.se = np.sqrt(np.abs(np.linalg.inv(self._information()).diagonal()))

    def _fit_at(self, variance: float) -> float:
        """Move to the best coefficients at this writer variance, and give the deviance's slope there."""
        self.variance = variance
        self._settle(self.beta)
        information, previous = self._information(), np.inf
        for _ in range(MAX_STEPS):
            skew = self.weight * (1 - 2 * self.mean)
            shrinkage, writer_skew = variance * self.damping, self.total @ skew
            correction = shrinkage[self.writers] * (
                skew - (shrinkage * writer_skew)[self.writers] * self.weight
            )
            gradient = self.xt @ (self.y - self.mean - correction / 2)
            step = np.linalg.solve(information, gradient)
            if (gain := step @ gradient) < 1e-9:
                break
            start, before = self.beta, self.loglik
            for halvings in range(20):
                self._settle(start + step / 2**halvings)
                if self.loglik >= before - 1e-11 * abs(before):
                    break
            if gain > min(1, previous / 100):  # the costly part, so renewed only while progress is slow
                information = self._information()
            previous = gain
        residual = self.total @ (self.y - self.mean)
        curvature = self.total @ self.weight + shrinkage * writer_skew * residual
        return float(self.damping @ curvature - residual @ residual)

    def _settle(self, beta: np.ndarray) -> None:
        """Take these coefficients, and find each writer's most probable intercept under them."""
        self.beta, fixed = beta, self.x @ beta
        for attempt in range(MAX_STEPS):
            eta = fixed + self.intercepts[self.writers]
            self.mean = special.expit(eta)
            self.weight = self.mean * (1 - self.mean)
            self.damping = 1 / (1 + self.variance * (self.total @ self.weight))
            step = (self.variance * (self.total @ (self.y - self.mean)) - self.intercepts) * self.damping
            if np.abs(step).max() < 1e-9:
                break
            reach = 2 / np.sqrt(1 + attempt)  # a full Newton step can swing to and fro for ever
            self.intercepts = self.intercepts + np.clip(step, -reach, reach)
        prior = self.intercepts @ self.intercepts / self.variance if self.variance else 0
        fit = self.y @ eta - np.logaddexp(0, eta).sum()
        self.loglik = float(fit - prior / 2 + np.log(self.damping).sum() / 2)

    def _information(self) -> np.ndarray:
        weighted = sparse.diags_array(self.weight) @ self.x
        by_writer = (self.total @ weighted).toarray() * np.sqrt(self.variance * self.damping)[:, None]
        # The small ridge keeps this invertible while a separated coefficient runs off to infinity.
        return (self.xt @ weighted).toarray() - by_writer.T @ by_writer + 1e-9 * np.eye(len(self.beta))
