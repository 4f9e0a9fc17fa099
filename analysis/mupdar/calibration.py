"""Would natives show an excess too? R1 has main effects only, and natives may follow interactions.

Within one level of a predictor R1's errors on natives cancel by construction, so looking there shows
nothing. They show in pairs of levels. If learners meet those pairs more or less often than natives do,
the errors no longer cancel and pass for overuse. So the natives' errors are regressed on all pairs, and
that regression says what excess natives would have in the learners' own contexts.
"""

from itertools import combinations

import numpy as np
import pandas as pd
from scipy import linalg, sparse

from analysis.mupdar.multinomial import one_hot
from analysis.mupdar.numerics import holm, ratio, summing, t_p_value
from analysis.mupdar.r1 import R1
from analysis.mupdar.sample import Sample
from analysis.mupdar.terms import Layout
from analysis.mupdar.variables import Variable

MIN_ROWS = 30
MIN_EXPECTED = 5  # uses, and non-uses
MIN_SUPPORT = 5  # native rows that a pair needs to enter the regression
MAX_PAIRS = 1500
MAX_CLUSTERS = 200  # more writers, or rows without writers, are pooled into this many
RIDGE = 1.0


class Calibration:
    def __init__(self, r1: R1, natives: Sample) -> None:
        self.forms = natives.outcome.levels
        self.orders = [np.argsort(-variable.counts(), kind="stable") for variable in natives.predictors]
        self.variables = self._commonest_first(natives)
        names = list(self.variables)
        self.layout = Layout(self.variables, [(), *((name,) for name in names), *combinations(names, 2)])
        z = self.layout.matrix(self.variables)
        support = np.bincount(z.indices, minlength=self.layout.width)
        best = np.argsort(-support, kind="stable")[:MAX_PAIRS]
        self.columns = np.sort(best[(support[best] >= MIN_SUPPORT) | (best == 0)])
        z, self.n = z[:, self.columns], support[self.columns]

        x = one_hot(natives.predictors)
        p = r1.model.probabilities(x)
        errors = np.eye(len(self.forms))[natives.outcome.codes] - p
        self.expected, self.errors = z.T @ p, z.T @ errors
        self.factor = linalg.cho_factor((z.T @ z).toarray() + RIDGE * np.eye(len(self.columns)))

        units = min(len(r1.influence), MAX_CLUSTERS)
        self.df = np.array(units - 1)
        influence = summing(np.arange(len(r1.influence)) % units, units) @ r1.influence
        # Per form, each writer's part in each column's summed error, net of what R1 learns from them.
        self.parts = []
        for error, slopes in zip(errors.T, r1.model.slopes(p), strict=True):
            own = (summing(r1.clusters % units, units, error) @ z).toarray()
            learnt = np.hstack([(z.T @ (sparse.diags_array(row) @ x)).toarray() for row in slopes])
            self.parts.append((own - own.mean(axis=0)) * np.sqrt(units / (units - 1)) - influence @ learnt.T)

    def features(self, sample: Sample) -> sparse.csr_array:
        return self.layout.matrix(self._commonest_first(sample))[:, self.columns]

    def native_excess(self, mean_features: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For cells of learner rows, by form: the excess that natives would show there, and its p."""
        weights = linalg.cho_solve(self.factor, mean_features.T)
        excess = weights.T @ self.errors
        se = np.column_stack([np.linalg.norm(part @ weights, axis=0) for part in self.parts])
        return excess, t_p_value(ratio(excess, se), self.df)

    def table(self) -> pd.DataFrame:
        """The natives' written and expected shares in each pair of levels that is large enough to test."""
        n = self.n[:, None]
        se = np.column_stack([np.linalg.norm(part, axis=0) for part in self.parts])
        contexts = [self.layout.levels_of(column) for column in self.columns.tolist()]
        is_pair = np.array([len(context) == 2 for context in contexts])[:, None]
        large = (n >= MIN_ROWS) & (np.minimum(self.expected, n - self.expected) >= MIN_EXPECTED)
        column, form = np.nonzero(is_pair & large & (se > 1e-9))
        names = ["predictor", "level", "second_predictor", "second_level"]
        table = pd.DataFrame([(*contexts[c][0], *contexts[c][1]) for c in column], columns=names)
        p = t_p_value(self.errors[column, form] / se[column, form], self.df)
        return table.assign(
            form=np.array(self.forms, dtype=object)[form],
            n=self.n[column],
            observed=((self.expected + self.errors) / n)[column, form],
            expected=(self.expected / n)[column, form],
            excess=(self.errors / n)[column, form],
            p=p,
            p_adjusted=holm(p),
        )

    def _commonest_first(self, sample: Sample) -> dict[str, Variable]:
        """Keeps the matrix sparse, and independent of reference levels. Numbers enter as their bands."""
        return {
            v.name: Variable(v.name, tuple(v.named(order)), np.argsort(order)[v.codes])
            for v, order in zip(sample.predictors, self.orders, strict=True)
        }
