"""A linear model with one random intercept, fitted from sums, with lmerTest's Satterthwaite tests.

`share` is the writer variance over the residual variance. A writer with n rows has
`damping` = 1 / (1 + share × n), and everything follows from that, X′X, X′y, y′y and sums per writer.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from scipy import linalg, sparse, special

from analysis.mupdar.numerics import NotEstimable, best_variance, summing, t_p_value


@dataclass(frozen=True)
class Sums:
    n: int
    xx: np.ndarray
    xy: np.ndarray
    yy: float
    x_total: np.ndarray
    writer_n: np.ndarray  # these three have no rows if there are no writers
    writer_x: np.ndarray
    writer_y: np.ndarray

    @classmethod
    def of(cls, x: sparse.csr_array, y: np.ndarray, writers: np.ndarray | None) -> Self:
        total = sparse.csr_array((0, len(y))) if writers is None else summing(writers, writers.max() + 1)
        by_writer = total.sum(axis=1), (total @ x).toarray(), total @ y
        return cls(len(y), (x.T @ x).toarray(), x.T @ y, float(y @ y), x.sum(axis=0), *by_writer)

    def select(self, columns: np.ndarray) -> Self:
        return replace(
            self,
            xx=self.xx[np.ix_(columns, columns)],
            xy=self.xy[columns],
            x_total=self.x_total[columns],
            writer_x=self.writer_x[:, columns],
        )


class MixedModel:
    """The best coefficients at a given `share`; `fit_mixed` finds the best share."""

    def __init__(self, sums: Sums, share: float, reml: bool) -> None:
        self.sums, self.share, self.reml = sums, share, reml
        self.rank = len(sums.xy)
        self.dof = sums.n - self.rank * reml
        self.damping = 1 / (1 + share * sums.writer_n)
        weight = share * self.damping
        scaled = sums.writer_x * np.sqrt(weight)[:, None]
        self.factor = linalg.cholesky(sums.xx - scaled.T @ scaled if share else sums.xx, lower=True)
        xy = sums.xy - sums.writer_x.T @ (weight * sums.writer_y)
        self.beta = linalg.cho_solve((self.factor, True), xy)
        self.rss = sums.yy - weight @ sums.writer_y**2 - self.beta @ xy
        if self.rss <= 1e-10 * sums.yy or sums.n <= self.rank:
            raise NotEstimable("it reproduces every deviation exactly, which leaves no error to estimate")
        self.variance = self.rss / self.dof
        self.pull = self.damping * (sums.writer_y - sums.writer_x @ self.beta)

    @cached_property
    def whitened(self) -> np.ndarray:
        return linalg.solve_triangular(self.factor, self.sums.writer_x.T * self.damping, lower=True)

    def slope(self) -> float:
        """Of the profiled deviance, by `share`."""
        slope = self.sums.writer_n @ self.damping - self.pull @ self.pull / self.variance
        return float(slope - np.sum(self.whitened**2) if self.reml else slope)

    @cached_property
    def unscaled(self) -> np.ndarray:
        """The coefficients' covariance over the residual variance."""
        return linalg.cho_solve((self.factor, True), np.eye(self.rank))

    @property
    def deviance(self) -> float:
        deviance = self.dof * (1 + np.log(2 * np.pi * self.variance)) - np.log(self.damping).sum()
        return deviance + 2 * np.log(self.factor.diagonal()).sum() if self.reml else deviance

    def figures(self) -> dict[str, float]:
        sums, deviance = self.sums, self.deviance
        has_writers = len(sums.writer_n) > 0
        parameters = self.rank + 1 + has_writers
        fixed = (self.beta @ sums.xx @ self.beta - (sums.x_total @ self.beta) ** 2 / sums.n) / (sums.n - 1)
        writer = self.share * self.variance
        total = fixed + writer + self.variance
        return {
            "rank": self.rank,
            "loglik": -deviance / 2,
            "aic": deviance + 2 * parameters,
            "bic": deviance + np.log(sums.n) * parameters,
            "r2_marginal": fixed / total,
            "r2_conditional": (fixed + writer) / total,
            "var_writer": writer if has_writers else np.nan,
            "var_residual": self.variance,
        }


def fit_mixed(sums: Sums, *, reml: bool) -> MixedModel:
    share = 0.0
    if len(sums.writer_n):
        share = best_variance(lambda trial: MixedModel(sums, trial, reml).slope(), sums.writer_n.mean())
    return MixedModel(sums, share, reml)


class Satterthwaite:
    """t and F tests on a REML fit, from exact derivatives where lmerTest takes numerical ones."""

    def __init__(self, model: MixedModel) -> None:
        self.model = model
        variance, whitened = model.variance, model.whitened
        self.growth = np.zeros_like(model.unscaled)  # of `unscaled`, by the share
        # Covariance of (share, residual variance). At the boundary only the second is uncertain.
        self.uncertainty = np.diag([0, 2 * variance**2 / model.dof])
        if model.share == 0:
            return
        damped_n = model.sums.writer_n * model.damping
        rss_curve = 2 * (damped_n @ model.pull**2 - np.sum((whitened @ model.pull) ** 2))
        determinant_curve = 2 * np.sum(whitened**2 @ damped_n) - np.sum((whitened @ whitened.T) ** 2)
        curve = rss_curve / variance + determinant_curve - damped_n @ damped_n
        cross = model.pull @ model.pull / variance**2
        if curve * model.dof > (cross * variance) ** 2:
            self.uncertainty = 2 * np.linalg.inv([[curve, cross], [cross, model.dof / variance**2]])
            spread = linalg.solve_triangular(model.factor, whitened, lower=True, trans="T")
            self.growth = spread @ spread.T

    def t_tests(self, contrasts: sparse.csr_array) -> dict[str, np.ndarray]:
        unscaled, growth = (
            contrasts.multiply(contrasts @ matrix).sum(axis=1)
            for matrix in (self.model.unscaled, self.growth)
        )
        unscaled = np.where(unscaled > 0, unscaled, np.nan)
        estimate, se = contrasts @ self.model.beta, np.sqrt(self.model.variance * unscaled)
        df = self._df(unscaled, growth)
        margin = special.stdtrit(df, 0.975) * se
        interval = {"lower": estimate - margin, "upper": estimate + margin}
        return {"estimate": estimate, "se": se, "df": df, "p": t_p_value(estimate / se, df), **interval}

    def f_test(self, hypothesis: np.ndarray, columns: np.ndarray) -> dict[str, float]:
        """Test hypothesis @ beta[columns] = 0, for independent rows."""
        if not (rows := len(hypothesis)):
            return {"num_df": 0, "den_df": np.nan, "f": np.nan, "p": np.nan}
        block = np.ix_(columns, columns)
        unscaled, directions = np.linalg.eigh(hypothesis @ self.model.unscaled[block] @ hypothesis.T)
        parts = directions.T @ hypothesis
        f = np.mean((parts @ self.model.beta[columns]) ** 2 / unscaled) / self.model.variance
        dfs = self._df(unscaled, np.sum(parts @ self.growth[block] * parts, axis=1))
        if np.ptp(dfs) < 1e-8:
            df = dfs.mean()
        elif (dfs <= 2).any():
            df = 2.0
        else:
            expectation = np.sum(dfs / (dfs - 2))
            df = 2 * expectation / (expectation - rows)
        return {"num_df": rows, "den_df": df, "f": f, "p": special.fdtrc(rows, df, f)}

    def _df(self, unscaled: np.ndarray, growth: np.ndarray) -> np.ndarray:
        gradient = np.column_stack([self.model.variance * growth, unscaled])
        return (
            2 * (self.model.variance * unscaled) ** 2 / np.sum(gradient @ self.uncertainty * gradient, axis=1)
        )
