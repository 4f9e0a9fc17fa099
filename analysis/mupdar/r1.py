"""R1: what would a native writer choose? Its fit, its cross-validation and its verdict on learners."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import special

from analysis.mupdar.multinomial import Multinomial, contexts, fit_multinomial, one_hot, one_hot_names
from analysis.mupdar.numerics import summing
from analysis.mupdar.sample import Sample

FOLDS = 5
TRUSTED_C = 0.8


@dataclass(frozen=True)
class R1:
    model: Multinomial
    influence: np.ndarray  # each native writer's pull on the weights; its squares add up to their variance
    held_out: np.ndarray  # the form predicted for each native row by the fit that did not see it
    figures: dict[str, float]
    folds: pd.DataFrame
    coefficients: pd.DataFrame


def fit_r1(natives: Sample, notes: list[str]) -> R1:
    written, forms = natives.outcome.codes, natives.outcome.levels
    by_row = one_hot(natives.predictors)
    context, examples = contexts(natives.predictors)
    x = by_row[examples].toarray()

    def counts(rows: np.ndarray | slice) -> np.ndarray:
        cells = context[rows] * len(forms) + written[rows]
        return np.bincount(cells, minlength=len(x) * len(forms)).reshape(len(x), -1)

    all_counts = counts(slice(None))
    model = fit_multinomial(x, all_counts)
    p = model.probabilities(x)[context]

    clusters = _clusters(natives, notes)
    fold = clusters % FOLDS
    held_out = np.empty_like(written)
    for held in (fold == k for k in range(fold.max() + 1)):
        trained = fit_multinomial(x, counts(~held), start=model)
        held_out[held] = most_probable(trained.probabilities(x))[context[held]]
    sizes = np.bincount(fold)
    accuracy = np.bincount(fold, held_out == written) / sizes

    residuals = (np.eye(len(forms))[written] - p) @ model.basis
    units = clusters.max() + 1
    scores = np.hstack([(summing(clusters, units, column) @ by_row).toarray() for column in residuals.T])
    influence = np.linalg.solve(model.hessian(x, all_counts.sum(axis=1)), (scores - scores.mean(axis=0)).T).T

    figures = _fit_figures(natives, p, model.penalty)
    figures |= {"cv_accuracy": float(accuracy.mean()), "cv_sd": float(accuracy.std(ddof=1))}
    if figures["c"] < TRUSTED_C:
        notes.append(
            f"R1 tells the natives’ choices apart poorly (C = {figures['c']:.3f}, under {TRUSTED_C}), so the "
            "results that rest on it are not to be trusted. Check the codes, or add predictors."
        )
    coefficients = pd.DataFrame(one_hot_names(natives.predictors), columns=["predictor", "level"])
    for form, column, seen in zip(forms, model.coefficients.T, model.seen, strict=True):
        coefficients[f"b_{form}"] = np.where(seen & x.any(axis=0), column, np.nan)
    folds = pd.DataFrame({"fold": np.arange(len(sizes)) + 1, "n": sizes, "accuracy": accuracy})
    return R1(model, influence * np.sqrt(units / (units - 1)), held_out, figures, folds, coefficients)


def most_probable(p: np.ndarray) -> np.ndarray:
    """A tie goes to the first form, and rounding error does not break one."""
    return np.argmax(p >= p.max(axis=1, keepdims=True) - 1e-12, axis=1)


def deviations(p: np.ndarray, written: np.ndarray) -> np.ndarray:
    return np.where(most_probable(p) == written, 0.0, 0.5 - p[np.arange(len(p)), written])


def _clusters(natives: Sample, notes: list[str]) -> np.ndarray:
    writers = natives.clusters.max() + 1
    if writers == 1:
        notes.append(
            "There is only one native writer, so cross-validation is by row, and the tests compare learners "
            "with that one person, not with natives in general. Add native writers."
        )
        return np.arange(len(natives))
    if writers < FOLDS:
        notes.append(
            f"There are only {writers} native writers, so cross-validation has {writers} folds, not {FOLDS}, "
            "and the tests of overuse are rough."
        )
    return natives.clusters


def _fit_figures(natives: Sample, p: np.ndarray, penalty: float) -> dict[str, float]:
    written, totals = natives.outcome.codes, natives.outcome.counts()
    loglik = float(np.log(p[np.arange(len(p)), written]).sum())
    null_loglik = float(special.xlogy(totals, totals / len(p)).sum())
    areas = {
        f"auc_{form}": _auc(p[:, k], written == k)
        for k, form in enumerate(natives.outcome.levels)
        if totals[k]
    }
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
