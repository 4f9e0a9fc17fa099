"""R1: what would a native writer choose? Its fit, its cross-validation and its verdict on learners."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import special

from analysis.mupdar.multinomial import (
    Multinomial,
    contexts,
    fit_multinomial,
    fit_unpenalised,
    one_hot,
    one_hot_names,
)
from analysis.mupdar.numerics import summing
from analysis.mupdar.sample import Sample
from analysis.mupdar.variables import Variable

FOLDS = 5
TRUSTED_C = 0.8


@dataclass(frozen=True)
class R1:
    model: Multinomial
    clusters: np.ndarray  # each native row's writer, or the row itself if there are not two writers
    influence: np.ndarray  # each cluster's pull on the weights; its squares add up to their variance
    fold: np.ndarray
    held_out: np.ndarray  # each native row's probabilities from the fit that did not see it
    tables: dict[str, pd.DataFrame]


class _Contexts:
    """The natives' distinct contexts, which are far fewer than their rows."""

    def __init__(self, natives: Sample) -> None:
        self.natives, self.by_row = natives, one_hot(natives.predictors)
        self.of_row, examples = contexts(natives.predictors)
        self.x = self.by_row[examples].toarray()

    def counts(self, rows: np.ndarray | slice = np.s_[:]) -> np.ndarray:
        forms = len(self.natives.outcome.levels)
        cells = self.of_row[rows] * forms + self.natives.outcome.codes[rows]
        return np.bincount(cells, minlength=len(self.x) * forms).reshape(len(self.x), -1)

    def assess(
        self,
        model: Multinomial,
        coefficients: np.ndarray,
        fold: np.ndarray,
        refit: Callable[[np.ndarray], Multinomial],
    ) -> tuple[np.ndarray, dict[str, pd.DataFrame]]:
        natives, p = self.natives, model.probabilities(self.x)[self.of_row]
        held_out = np.empty_like(p)
        for held in (fold == k for k in range(fold.max() + 1)):
            held_out[held] = refit(self.counts(~held)).probabilities(self.x)[self.of_row[held]]
        sizes = np.bincount(fold)
        accuracy = np.bincount(fold, most_probable(held_out) == natives.outcome.codes) / sizes
        figures = _fit_figures(natives, p, model.penalty)
        figures |= {"cv_accuracy": float(accuracy.mean()), "cv_sd": float(accuracy.std(ddof=1))}
        figures["cv_c"] = float(np.mean(list(concordance(held_out, natives.outcome).values())))
        named = pd.DataFrame(one_hot_names(natives.predictors), columns=["predictor", "level"])
        named[[f"b_{form}" for form in natives.outcome.levels]] = coefficients
        folds = pd.DataFrame({"fold": np.arange(len(sizes)) + 1, "n": sizes, "accuracy": accuracy})
        return held_out, {"r1_fit": pd.DataFrame([figures]), "r1_folds": folds, "r1_coefficients": named}


def fit_r1(natives: Sample, notes: list[str]) -> R1:
    data, clusters = _Contexts(natives), _clusters(natives, notes)
    x, counts, fold = data.x, data.counts(), clusters % FOLDS
    model = fit_multinomial(x, counts)
    coefficients = np.where(np.outer(x.any(axis=0), model.seen), model.coefficients, np.nan)
    assessed = data.assess(model, coefficients, fold, lambda part: fit_multinomial(x, part, start=model))

    written = np.eye(counts.shape[1])[natives.outcome.codes]
    residuals = (written - model.probabilities(x)[data.of_row]) @ model.basis
    units = clusters.max() + 1
    scores = np.hstack([(summing(clusters, units, part) @ data.by_row).toarray() for part in residuals.T])
    influence = np.linalg.solve(model.hessian(x, counts.sum(axis=1)), (scores - scores.mean(axis=0)).T).T
    return R1(model, clusters, influence * np.sqrt(units / (units - 1)), fold, *assessed)


def fit_thesis_r1(natives: Sample, notes: list[str]) -> R1:
    """Unpenalised and cross-validated by row. Under separation it has no variance, so no `influence`."""
    data, rows = _Contexts(natives), np.arange(len(natives))
    references = {(v.name, v.levels[0]) for v in natives.predictors if v.numbers is None}
    columns = np.flatnonzero([name not in references for name in one_hot_names(natives.predictors)])
    model, coefficients = fit_unpenalised(data.x, data.counts(), columns)
    if gaps := np.isnan(coefficients[np.ix_(columns, np.flatnonzero(model.seen)[1:])]).sum():
        notes.append(
            f"Without a penalty, {gaps} of R1’s coefficients have no finite estimate: natives always or "
            "never write a form there, or the level coincides with others. They are left empty. "
            "Where such levels meet in a context that natives lack, the data do not fix the prediction, and "
            "another program may give another."
        )
    held_out, tables = data.assess(
        model, coefficients, rows % FOLDS, lambda part: fit_unpenalised(data.x, part, columns)[0]
    )
    baseline = f"b_{natives.outcome.levels[model.seen.argmax()]}"
    tables["r1_coefficients"] = tables["r1_coefficients"].iloc[columns].drop(columns=baseline)
    return R1(model, rows, np.empty((0, 0)), rows % FOLDS, held_out, tables)


def most_probable(p: np.ndarray) -> np.ndarray:
    """A tie goes to the first form, and rounding error does not break one."""
    return np.argmax(p >= p.max(axis=1, keepdims=True) - 1e-12, axis=1)


def deviations(p: np.ndarray, written: np.ndarray) -> np.ndarray:
    return np.where(most_probable(p) == written, 0.0, 0.5 - p[np.arange(len(p)), written])


def concordance(p: np.ndarray, written: Variable) -> dict[str, float]:
    """Each written form's one-against-rest AUC. Their mean is C."""
    used = np.flatnonzero(written.counts())
    return {f"auc_{written.levels[k]}": _auc(p[:, k], written.codes == k) for k in used}


def _clusters(natives: Sample, notes: list[str]) -> np.ndarray:
    writers = natives.clusters.max() + 1
    if writers == 1:
        notes.append(
            "There is only one native writer, so folds and errors go by row, and the tests compare learners "
            "with that one person, not with natives in general. Add native writers."
        )
        return np.arange(len(natives))
    if writers < FOLDS:
        notes.append(
            f"There are only {writers} native writers, so cross-validation by writer has {writers} folds, "
            f"not {FOLDS}, and the tests of overuse are rough."
        )
    return natives.clusters


def _fit_figures(natives: Sample, p: np.ndarray, penalty: float) -> dict[str, float]:
    written, totals = natives.outcome.codes, natives.outcome.counts()
    loglik = float(np.log(p[np.arange(len(p)), written]).sum())
    null_loglik = float(special.xlogy(totals, totals / len(p)).sum())
    areas = concordance(p, natives.outcome)
    return {
        "n": len(p),
        "objective": penalty - loglik,
        "loglik": loglik,
        "null_loglik": null_loglik,
        "mcfadden_r2": 1 - loglik / null_loglik,
        "accuracy": float(np.mean(most_probable(p) == written)),
        "baseline": float(totals.max() / len(p)),
        "c": float(np.mean(list(areas.values()))),
        **areas,
    }


def _auc(score: np.ndarray, is_form: np.ndarray) -> float:
    others, own = np.sort(score[~is_form]), np.sort(score[is_form])
    beaten = np.searchsorted(others, own, "left") + np.searchsorted(others, own, "right")
    return float(beaten.mean() / (2 * len(others)))
