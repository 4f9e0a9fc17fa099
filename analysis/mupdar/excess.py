"""Overuse and underuse: the share of a form that learners wrote, minus the share that R1 expects."""

import numpy as np
import pandas as pd
from scipy import special

from analysis.mupdar.calibration import MIN_EXPECTED, MIN_ROWS, Calibration
from analysis.mupdar.multinomial import one_hot
from analysis.mupdar.numerics import ALPHA, holm, ratio, summing, t_p_value
from analysis.mupdar.r1 import R1
from analysis.mupdar.sample import Sample

DOUBTFUL_SHARE = 1 / 3  # of an excess; if natives would show this much of it too, it is no evidence


def excess_use(r1: R1, natives: Sample, learners: Sample, p: np.ndarray) -> dict[str, pd.DataFrame]:
    """The cells of every predictor, and each group as a whole; each table is one family of tests."""
    calibration = Calibration(r1, natives)
    known = [variable.counts() > 0 for variable in natives.predictors]
    is_unseen = np.zeros(len(learners), dtype=bool)
    for variable, levels in zip(learners.predictors, known, strict=True):
        if variable.numbers is None:
            is_unseen |= ~levels[variable.codes]
    cells = _Cells(r1, calibration, learners, p, is_unseen)
    tables = []
    for variable, levels in zip(learners.predictors, known, strict=True):
        table = cells.table(variable.codes, known=levels)
        table["level"] = variable.named(table["level"].to_numpy())
        table.insert(0, "predictor", variable.name)
        tables.append(table)
    by_level = pd.concat(tables, ignore_index=True)
    overall = cells.table(np.zeros(len(learners), dtype=int), known=np.array([True])).drop(columns="level")
    for table in (by_level, overall):
        table["p_adjusted"] = holm(table["p"].to_numpy())
    return {"excess_use": by_level, "excess_use_overall": overall, "r1_calibration": calibration.table()}


def rests_on_unseen_levels(excess: np.ndarray, unseen_excess: np.ndarray) -> np.ndarray:
    return unseen_excess * excess > DOUBTFUL_SHARE * excess**2


class _Cells:
    def __init__(
        self, r1: R1, calibration: Calibration, learners: Sample, p: np.ndarray, is_unseen: np.ndarray
    ) -> None:
        self.learners, self.p = learners, p
        self.used = np.eye(p.shape[1])[learners.outcome.codes]
        # For a level that natives never use R1 only guesses, and its variance does not show that.
        self.unseen_errors = (self.used - p) * is_unseen[:, None]
        self.x = one_hot(learners.predictors)
        self.covariance = r1.influence.T @ r1.influence
        self.slopes = r1.model.slopes(p)
        self.calibration, self.pairs = calibration, calibration.features(learners)

    def table(self, levels: np.ndarray, known: np.ndarray) -> pd.DataFrame:
        group, forms = self.learners.group, self.learners.outcome.levels
        cell, keys = pd.factorize(levels * len(group.levels) + group.codes, sort=True)
        level, group_code = np.divmod(keys, len(group.levels))
        total = summing(cell, len(keys))
        n = np.bincount(cell)[:, None]
        observed, expected = total @ self.used / n, total @ self.p / n
        excess = observed - expected

        pair, pairs = pd.factorize(self.learners.clusters * len(keys) + cell)
        by_writer = summing(pair, len(pairs)) @ (self.used - self.p - excess[cell])
        writers = np.bincount(pairs % len(keys))[:, None]
        learner_part = summing(pairs % len(keys), len(keys)) @ by_writer**2 * ratio(writers, writers - 1)
        r1_part = np.empty_like(learner_part)
        for k, slopes in enumerate(self.slopes):
            slope = np.hstack([((total * row) @ self.x).toarray() for row in slopes])
            r1_part[:, k] = np.sum(slope @ self.covariance * slope, axis=1)
        se = np.sqrt(learner_part + np.maximum(r1_part, 0)) / n

        reasons = {
            "no native rows": ~known[level][:, None],
            "one writer": writers < 2,
            f"under {MIN_ROWS} rows": n < MIN_ROWS,
            f"under {MIN_EXPECTED} expected": n * np.minimum(expected, 1 - expected) < MIN_EXPECTED,
            "no variation": se < 1e-12,
        }
        untested = np.select(
            [np.broadcast_to(rule, se.shape) for rule in reasons.values()], list(reasons), ""
        )
        df = np.where(writers > 1, writers - 1, np.nan)
        margin = np.where(untested == "", special.stdtrit(df, 0.975) * se, np.nan)
        native_excess, native_p = self.calibration.native_excess((total @ self.pairs).toarray() / n)
        shared = (native_p < ALPHA) & (native_excess * excess >= DOUBTFUL_SHARE * excess**2)
        unseen_excess = total @ self.unseen_errors / n
        guessed = rests_on_unseen_levels(excess, unseen_excess)
        columns = {
            "level": level[:, None],
            "l1": group.named(group_code)[:, None],
            "form": np.array(forms, dtype=object),
            "n": n,
            "observed": observed,
            "expected": expected,
            "excess": excess,
            "se": se,
            "p": np.where(untested == "", t_p_value(ratio(excess, se), df), np.nan),
            "p_adjusted": np.nan,
            "df": df,
            "lower": excess - margin,
            "upper": excess + margin,
            "untested": untested,
            "native_excess": np.where(untested == "", native_excess, np.nan),
            "native_p": np.where(untested == "", native_p, np.nan),
            "miscalibrated": np.where(untested == "", np.where(shared | guessed, "yes", "no"), ""),
            "unseen_excess": np.where(untested == "", unseen_excess, np.nan),
        }
        return pd.DataFrame({name: np.broadcast_to(v, se.shape).ravel() for name, v in columns.items()})
