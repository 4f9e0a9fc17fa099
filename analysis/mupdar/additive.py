"""An additive mixed model: a penalised cubic spline per group and a random intercept per writer.

It is mgcv's `y ~ group + s(x, by = group, bs = "cr") + s(writer, bs = "re")` by REML. A penalty acts
like extra rows that observe 0, so `mixed` fits the model and only the smoothing is searched for here.
"""

from dataclasses import replace

import numpy as np
from scipy import interpolate, optimize, sparse

from analysis.mupdar.mixed import MixedModel, Sums, fit_mixed

MAX_KNOTS = 5
LOG_SMOOTHING_RANGE = (-12.0, 16.0)
SCANNED = (-9, -7.5, -6, -4.5, -3, -1, 2, 7)


class AdditiveModel:
    def __init__(self, x: np.ndarray, y: np.ndarray, group: np.ndarray, writers: np.ndarray) -> None:
        values, self.groups = np.unique(x), group.max() + 1
        self.low, self.span = values[0], np.ptp(values)
        knots = np.quantile(self._scaled(values), np.linspace(0, 1, min(MAX_KNOTS, len(values))))
        self.spline, self.wiggles = _natural_spline(knots)
        self.width = len(knots)
        # Two values of x say nothing about bends, so such a group gets a straight line.
        self.bends = np.array([len(np.unique(x[group == g])) > 2 for g in range(self.groups)])
        self.owner = np.repeat(np.arange(self.groups), self.width)
        self.penalised = np.tile(np.arange(self.width) >= 2, self.groups)
        # With one row each, writers cannot be told from the residual.
        self.has_intercepts = len(np.unique(writers)) < len(y)
        clusters = np.unique(writers, return_inverse=True)[1] if self.has_intercepts else None
        self.sums = Sums.of(sparse.csr_array(self.matrix(x, group)), y, clusters)

        self.model, self.penalty = self._fit(self._best_smoothing())

    def matrix(self, x: np.ndarray, group: np.ndarray) -> np.ndarray:
        scaled = self._scaled(x)
        bends = self.spline(scaled) @ self.wiggles * self.bends[group, None]
        matrix = np.zeros((len(x), self.groups, self.width))
        matrix[np.arange(len(x)), group] = np.column_stack([np.ones(len(x)), scaled - 0.5, bends])
        return matrix.reshape(len(x), -1)

    def estimate(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For rows of `matrix`, or differences between them: the estimate and its standard error."""
        variance = self.model.variance * np.sum(rows @ self.model.unscaled * rows, axis=1)
        return rows @ self.model.beta, np.sqrt(variance)

    @property
    def edf(self) -> np.ndarray:
        """Each curve's effective degrees of freedom; 1 is a straight line."""
        return np.bincount(self.owner, 1 - self.penalty * self.model.unscaled.diagonal()) - 1

    def _scaled(self, x: np.ndarray) -> np.ndarray:
        return (x - self.low) / self.span

    def _best_smoothing(self) -> np.ndarray:
        """A bend and a straight line can each be a local minimum, so a coarse scan comes first."""
        start = np.full(self.groups, -4.0)
        for group in np.flatnonzero(self.bends):
            trials = np.tile(start, (len(SCANNED), 1))
            trials[:, group] = SCANNED
            start = min(trials, key=lambda trial: self._criterion(trial)[0])
        bounds, precision = [LOG_SMOOTHING_RANGE] * self.groups, {"ftol": 1e-13, "gtol": 1e-6}
        search = optimize.minimize(self._criterion, start, jac=True, bounds=bounds, options=precision)
        return search.x

    def _fit(self, log_smoothing: np.ndarray) -> tuple[MixedModel, np.ndarray]:
        penalty = np.exp(log_smoothing)[self.owner] * self.penalised
        sums = replace(self.sums, n=self.sums.n + self.penalised.sum(), xx=self.sums.xx + np.diag(penalty))
        return fit_mixed(sums, reml=True), penalty

    def _criterion(self, log_smoothing: np.ndarray) -> tuple[float, np.ndarray]:
        model, penalty = self._fit(log_smoothing)
        slope = penalty * (model.beta**2 / model.variance + model.unscaled.diagonal()) - self.penalised
        return model.deviance - np.log(penalty[self.penalised]).sum(), np.bincount(self.owner, slope)


def _natural_spline(knots: np.ndarray) -> tuple[interpolate.CubicSpline, np.ndarray]:
    """The basis, and the combinations of it whose squared coefficients add up to the curvature."""
    spline = interpolate.CubicSpline(knots, np.eye(len(knots)), bc_type="natural")
    gaps, second = np.diff(knots), spline(knots, 2)
    overlap = np.diag(np.r_[gaps, 0] + np.r_[0, gaps]) / 3 + (np.diag(gaps, 1) + np.diag(gaps, -1)) / 6
    sizes, directions = np.linalg.eigh(second.T @ overlap @ second)
    return spline, directions[:, 2:] / np.sqrt(sizes[2:])
