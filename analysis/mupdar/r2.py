"""R2: where do the learners' mismatches fall? The linear models of the deviation, and Approach 1."""

import numpy as np
import pandas as pd
from scipy import sparse

from analysis.mupdar.logistic import LogisticMixedModel
from analysis.mupdar.mixed import MixedModel, Satterthwaite, Sums, fit_mixed
from analysis.mupdar.numerics import SEPARATED_SE, NotEstimable, summing, z_p_value
from analysis.mupdar.replication import equal_weights, type3_hypotheses
from analysis.mupdar.result import Tables
from analysis.mupdar.sample import Sample
from analysis.mupdar.terms import Layout, Span, Term, independent_columns
from analysis.mupdar.variables import Variable
from analysis.mupdar.wording import counted, listed

MAX_COLUMNS = 5000
FIGURES = "rank loglik aic bic r2_marginal r2_conditional var_writer var_residual"
# Each table's columns, so that a model that cannot be fitted still leaves its files.
COLUMNS = {
    "r2_candidates": f"model {FIGURES}",
    "r2_vif": "term df gvif gvif_adjusted",
    "r2_fit": f"n {FIGURES}",
    "r2_coefficients": "term estimate se df p lower upper",
    "r2_tests": "term num_df den_df f p",
    "r2_means": "predictor level l1 form n raw_mean mean se df lower upper",
    "r2_contrasts": "predictor level reference l1 form estimate se df p lower upper p_bonferroni",
    "r2_tests_type2": "term num_df den_df f p",
    "r2_equal_means": "predictor level l1 form n mean se df lower upper",
    "approach1_fit": "n rank loglik aic var_writer",
    "approach1_coefficients": "term estimate se p",
}
THESIS_ONLY = ("r2_tests_type2", "r2_equal_means")
OF_ONE_MODEL = ("r2_fit", "r2_coefficients", "r2_tests", "r2_means", "r2_contrasts")


class R2:
    """The full model's matrix and sums, made once; the other models use some of its columns.

    With `two_way`, the full model is (form + group) × X + form:group.
    """

    def __init__(
        self, learners: Sample, deviation: np.ndarray, notes: list[str], two_way: bool = False
    ) -> None:
        self.deviation, self.notes = deviation, notes
        self.form, self.group = learners.outcome.compact(), learners.group
        self.predictors = [variable.compact() for variable in learners.predictors]
        self.variables = {v.name: v for v in (self.form, self.group, *self.predictors, *learners.covariates)}
        self.writers = learners.writer.codes if learners.writer else None

        form, group = self.form.name, self.group.name
        main: list[Term] = [(), *((name,) for name in self.variables)]
        by_form, by_group, by_both = (
            [(*lead, v.name) for v in self.predictors] for lead in ((form,), (group,), (form, group))
        )
        self.models: dict[str, list[Term]] = {
            "main": main,
            "form": [*main, (form, group), *by_form],
            "l1": [*main, (form, group), *by_group],
            "full": [*main, (form, group), *by_form, *by_group, *by_both],
        }
        if two_way:
            self.models = {"main": main, "full": [*main, *by_form, *by_group, (form, group)]}
        self.layout = Layout(self.variables, self.models["full"])
        if self.layout.width > MAX_COLUMNS:
            raise NotEstimable(
                f"its full model would have {self.layout.width:,} columns, and the limit is {MAX_COLUMNS:,}. "
                "Use fewer groups, predictors or levels"
            )
        self.x = self.layout.matrix(self.variables)
        self.sums = Sums.of(self.x, deviation, self.writers)
        self.kept = {
            name: independent_columns(self.sums.xx, self.layout.columns_of(terms))
            for name, terms in self.models.items()
        }

    def candidates(self) -> Tables:
        rows, tables = [], {}
        for name, kept in self.kept.items():
            row = {"model": name, "rank": len(kept)}
            try:
                model = fit_mixed(self.sums.select(kept), reml=False)
            except NotEstimable as cause:
                self.notes.append(f"R2’s candidate “{name}” has no figures, because {cause}.")
            else:
                row |= model.figures()
                if name == "main":
                    tables["r2_vif"] = self._inflation(model)
            rows.append(row)
        return {"r2_candidates": pd.DataFrame(rows), **tables}

    def full_model(self, thesis: bool = False) -> Tables:
        kept = self.kept["full"]
        model = fit_mixed(self.sums.select(kept), reml=True)
        tests, span = Satterthwaite(model), Span.of(self.layout, self.sums.xx, kept)
        self._note_limits(model, kept)
        coefficients = pd.DataFrame(tests.t_tests(sparse.eye_array(len(kept), format="csr")), index=kept)
        terms = [
            {"term": ":".join(term), **tests.f_test(*span.type2_hypothesis(term))}
            for term, columns in self.layout.columns.items()
            if term and columns
        ]
        x = self.x[:, kept]
        contrasts = [self._contrasts(v, tests, span) for v in self.predictors if self.layout.columns[v.name,]]
        tables = {
            "r2_fit": pd.DataFrame([{"n": self.sums.n, **model.figures()}]),
            "r2_coefficients": coefficients.reindex(range(self.layout.width)).assign(term=self.layout.names),
            "r2_tests": pd.DataFrame(terms),
            "r2_means": pd.concat([self._means(v, x, tests) for v in self.predictors], ignore_index=True),
            "r2_contrasts": pd.concat(contrasts or [pd.DataFrame()], ignore_index=True),
        }
        if thesis:
            type3 = [
                {"term": ":".join(term), **tests.f_test(hypothesis, np.arange(len(kept)))}
                for term, hypothesis in type3_hypotheses(span, self.variables, x)
            ]
            means = pd.concat([self._equal_means(v, tests, span) for v in self.predictors], ignore_index=True)
            tables |= {"r2_tests": pd.DataFrame(type3), "r2_tests_type2": tables["r2_tests"]}
            tables["r2_equal_means"] = means
            if gaps := means["mean"].isna().sum():
                self.notes.append(
                    f"In {gaps:,} of {len(means):,} cells there is no equal-weight mean, because it "
                    "would average over combinations that never occur. Charts then show observed means."
                )
        return tables

    def approach1(self, mismatch: np.ndarray) -> Tables:
        kept, columns = self.kept["main"], self.layout.columns_of(self.models["main"])
        model = LogisticMixedModel(self.x[:, kept], mismatch.astype(float), self.writers)
        table = pd.DataFrame({"estimate": model.beta, "se": model.se}, index=kept)
        table["p"] = z_p_value(model.beta / model.se)
        if (separated := model.se > SEPARATED_SE).any():
            table.loc[separated] = np.nan
            self.notes.append(
                f"Approach 1 has no finite estimate for {self._listed(kept[separated])}: "
                "the rows concerned all match, or all fail to."
            )
        has_writers = self.writers is not None
        fit = {
            "n": self.sums.n,
            "rank": len(kept),
            "loglik": model.loglik,
            "aic": 2 * (len(kept) + has_writers - model.loglik),
            "var_writer": model.variance if has_writers else np.nan,
        }
        coefficients = table.reindex(columns).assign(term=self.layout.names[columns])
        return {"approach1_fit": pd.DataFrame([fit]), "approach1_coefficients": coefficients}

    def _listed(self, columns: np.ndarray) -> str:
        return listed([self.layout.described(column) for column in columns.tolist()])

    def _note_limits(self, model: MixedModel, kept: np.ndarray) -> None:
        main = np.setdiff1d(self.layout.columns_of(self.models["main"]), kept)
        if dropped := self.layout.width - len(kept):
            among = f" Among the main effects: {self._listed(main)}." if len(main) else ""
            self.notes.append(
                f"R2 cannot estimate {counted(dropped, 'coefficient')} of {self.layout.width:,}, because the "
                f"combination never occurs or always coincides with others. They are left empty.{among}"
            )
        if self.writers is not None and model.share == 0:
            self.notes.append(
                "R2’s writer variance is 0. That is common: once form and context are known, the writer "
                "cannot change the deviation."
            )

    def _inflation(self, model: MixedModel) -> pd.DataFrame:
        """Fox and Monette's generalised VIF of each main effect, from the coefficients' covariance."""
        covariance, columns = model.unscaled[1:, 1:], self.kept["main"][1:]
        precision = np.linalg.inv(covariance)
        rows = []
        for term in self.models["main"][1:]:
            own = np.flatnonzero(np.isin(columns, self.layout.columns[term]))
            if len(own):
                log = sum(np.linalg.slogdet(part[np.ix_(own, own)])[1] for part in (covariance, precision))
                rows.append((term[0], len(own), np.exp(log), np.exp(log / (2 * len(own)))))
        return pd.DataFrame(rows, columns=COLUMNS["r2_vif"].split())

    def _means(self, focal: Variable, x: sparse.csr_array, tests: Satterthwaite) -> pd.DataFrame:
        shape = (len(self.group.levels), len(self.form.levels), len(focal.levels))
        cells = np.ravel_multi_index((self.group.codes, self.form.codes, focal.codes), shape)
        cell, keys = pd.factorize(cells, sort=True)
        n = np.bincount(cell)
        average = summing(cell, len(keys), 1 / n[cell])
        described = {**self._keys(focal, *np.unravel_index(keys, shape)), "n": n}
        table = pd.DataFrame(
            {**described, "raw_mean": average @ self.deviation, **tests.t_tests(average @ x)}
        )
        return table.rename(columns={"estimate": "mean"})

    def _equal_means(self, focal: Variable, tests: Satterthwaite, span: Span) -> pd.DataFrame:
        crossed = (self.group, self.form, focal)
        shape = tuple(len(variable.levels) for variable in crossed)
        cells = np.indices(shape).reshape(3, -1)
        weights = equal_weights(
            self.layout, self.variables, {v.name: cells[i] for i, v in enumerate(crossed)}
        )
        table = pd.DataFrame(tests.t_tests(weights[:, span.kept])).rename(columns={"estimate": "mean"})
        table.loc[~span.estimable(weights)] = np.nan
        n = np.bincount(np.ravel_multi_index([v.codes for v in crossed], shape), minlength=len(table))
        return table.assign(**self._keys(focal, *cells), n=n)

    def _contrasts(self, focal: Variable, tests: Satterthwaite, span: Span) -> pd.DataFrame:
        """Each level against the reference (or a slope per SD) within form and group, all else equal."""
        steps = len(self.layout.columns[focal.name,])
        group, form, step = np.indices((len(self.group.levels), len(self.form.levels), steps)).reshape(3, -1)
        numbers = None if focal.numbers is None else np.ones(len(step))
        grid = (
            Variable(self.group.name, self.group.levels, group),
            Variable(self.form.name, self.form.levels, form),
            Variable(focal.name, focal.levels, step + 1, numbers),
        )
        terms = [term for term in self.layout.columns if focal.name in term]
        contrasts = self.layout.matrix({variable.name: variable for variable in grid}, terms)
        table = pd.DataFrame(tests.t_tests(contrasts[:, span.kept]))
        table.loc[~span.estimable(contrasts)] = np.nan
        table["p_bonferroni"] = np.minimum(1, table["p"] * steps)
        if numbers is None:
            return table.assign(**self._keys(focal, group, form, step + 1), reference=focal.levels[0])
        return table.assign(**self._keys(focal, group, form, step) | {"level": "+1 SD"}, reference="")

    def _keys(self, focal: Variable, group: np.ndarray, form: np.ndarray, level: np.ndarray) -> dict:
        names = {"level": focal.named(level), "l1": self.group.named(group), "form": self.form.named(form)}
        return {"predictor": focal.name, **names}
