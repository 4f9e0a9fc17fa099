"""The default analysis, stage by stage."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import numpy as np
import pandas as pd

from analysis.mupdar import r2
from analysis.mupdar.design import Design
from analysis.mupdar.excess import excess_use
from analysis.mupdar.findings import summarise
from analysis.mupdar.matches import choices, match_tables
from analysis.mupdar.multinomial import one_hot
from analysis.mupdar.numerics import NotEstimable
from analysis.mupdar.r1 import deviations, fit_r1, most_probable
from analysis.mupdar.result import Result
from analysis.mupdar.sample import Sample, split
from analysis.mupdar.wording import counted, listed

Progress = Callable[[int, int, str], None]
STAGES = (
    "Checking the table",
    "Fitting R1 to the natives",
    "Measuring overuse and underuse",
    "Comparing the R2 models",
    "Testing the full R2 model",
    "Modelling match and mismatch",
    "Analysis finished",
)
MIN_R2_WRITERS = 2  # with one, a group's effect is that writer's
DEVIANT_PER_GROUP = 20


def analyse(frame: pd.DataFrame, design: Design, progress: Progress | None = None) -> Result:
    """Run MuPDAR. Raises `Refusal` if nothing can be said; lesser trouble becomes a note."""
    stages = enumerate(STAGES)

    def advance() -> None:
        done, message = next(stages)
        if progress:
            progress(done, len(STAGES) - 1, message)

    notes: list[str] = []
    advance()
    natives, learners, left_out = split(frame, design, notes)
    advance()
    r1 = fit_r1(natives, notes)
    p = r1.model.probabilities(one_hot(learners.predictors))
    predicted, deviation = most_probable(p), deviations(p, learners.outcome.codes)
    advance()
    tables = {
        "predictions": _predictions(frame, learners, p, predicted, deviation),
        "left_out": _identities(frame, left_out.index.to_numpy()).assign(reason=left_out.to_numpy()),
        "r1_fit": pd.DataFrame([r1.figures]),
        "r1_folds": r1.folds,
        "r1_coefficients": r1.coefficients,
        **match_tables(choices(natives, r1.held_out, learners, predicted)),
    }
    tables["most_deviant"] = _most_deviant(frame, learners, tables["predictions"])
    tables["excess_use"], tables["excess_use_overall"] = excess_use(r1, natives, learners, p)
    tables |= _r2_tables(learners, deviation, predicted != learners.outcome.codes, notes, advance)
    summary = summarise(design, tables, natives, learners, notes)
    if progress:
        progress(len(STAGES) - 1, len(STAGES) - 1, STAGES[-1])
    return Result(design, tables, summary)


def _r2_tables(
    learners: Sample,
    deviation: np.ndarray,
    mismatch: np.ndarray,
    notes: list[str],
    advance: Callable[[], None],
) -> r2.Tables:
    found: r2.Tables = {}
    advance()
    with _noting("R2", notes):
        rows = _modelled_rows(learners, notes)
        models = r2.R2(learners.take(rows), deviation[rows], notes)
        found |= models.candidates()
        advance()
        with _noting("The full R2 model", notes):
            found |= models.full_model()
        advance()
        with _noting("Approach 1", notes):
            found |= models.approach1(mismatch[rows])
    return {
        name: found.get(name, pd.DataFrame()).reindex(columns=columns.split()).reset_index(drop=True)
        for name, columns in r2.COLUMNS.items()
    }


@contextmanager
def _noting(model: str, notes: list[str]) -> Iterator[None]:
    try:
        yield
    except NotEstimable as cause:
        notes.append(f"{model} was not fitted, because {cause}.")
    except np.linalg.LinAlgError:
        notes.append(f"{model} was not fitted, because its predictors are too nearly alike. Use fewer.")


def _modelled_rows(learners: Sample, notes: list[str]) -> np.ndarray:
    group = learners.group
    enough = learners.clusters_per_group() >= MIN_R2_WRITERS
    if not enough.any():
        raise NotEstimable(f"no learner group has {MIN_R2_WRITERS} or more writers")
    rows = enough[group.codes]
    if not enough.all():
        names = listed(list(group.named(np.flatnonzero(~enough))), limit=50)
        notes.append(
            "Scored and described, but left out of R2 and Approach 1 for having a single writer: "
            f"{names} ({counted(np.sum(~rows), 'row')})."
        )
    if enough.sum() == 1:
        notes.append(
            f"R2 has one learner group, so it has no {group.name} terms: its candidate “l1” is the same "
            "model as “main”, and “full” as “form”."
        )
    return rows


def _identities(frame: pd.DataFrame, rows: np.ndarray) -> pd.DataFrame:
    """Rows go by `np_id` or, without one, by their number among the data rows."""
    given = frame[[name for name in ("np_id", "source", "essay_id") if name in frame]]
    table = given.iloc[rows].reset_index(drop=True)
    if "np_id" not in table:
        table.insert(0, "np_id", rows + 1)
    return table


def _predictions(
    frame: pd.DataFrame, learners: Sample, p: np.ndarray, predicted: np.ndarray, deviation: np.ndarray
) -> pd.DataFrame:
    outcome, identities = learners.outcome, _identities(frame, learners.rows)
    table = identities[["np_id"]].assign(predicted=outcome.named(predicted), deviation=deviation)
    table[[f"p_{form}" for form in outcome.levels]] = p
    if len(outcome.levels) == 2:
        table["signed_deviation"] = np.where(predicted == outcome.codes, 0.0, p[:, 1] - 0.5)
    return table.assign(form=outcome.named(outcome.codes), l1=learners.group.named(learners.group.codes))


def _most_deviant(frame: pd.DataFrame, learners: Sample, predictions: pd.DataFrame) -> pd.DataFrame:
    ranked = predictions.loc[predictions["deviation"] > 0, ["l1", "form", "predicted", "deviation"]]
    ranked = ranked.sort_values("deviation", ascending=False, kind="stable")
    top = ranked.groupby("l1").head(DEVIANT_PER_GROUP)
    rows = learners.rows[top.index]
    shown = dict.fromkeys(["left", "phrase", "right", *(variable.name for variable in learners.predictors)])
    context = frame[[name for name in shown if name in frame]].iloc[rows]
    table = pd.concat(
        [part.reset_index(drop=True) for part in (_identities(frame, rows), top, context)], axis=1
    )
    return table.loc[:, ~table.columns.duplicated()]
