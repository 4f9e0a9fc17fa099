"""The tables that have one line for a row of the data."""

import numpy as np
import pandas as pd

from analysis.mupdar.matches import acceptable_forms
from analysis.mupdar.r1 import deviations, most_probable
from analysis.mupdar.sample import Sample

DEVIANT_PER_GROUP = 20


def identities(frame: pd.DataFrame, rows: np.ndarray) -> pd.DataFrame:
    """Rows go by `np_id` or, without one, by their number among the data rows."""
    given = frame[[name for name in ("np_id", "source", "essay_id") if name in frame]]
    table = given.iloc[rows].reset_index(drop=True)
    if "np_id" not in table:
        table.insert(0, "np_id", rows + 1)
    return table


def predictions(frame: pd.DataFrame, learners: Sample, p: np.ndarray, middle_ground: bool) -> pd.DataFrame:
    outcome, named, predicted = learners.outcome, identities(frame, learners.rows), most_probable(p)
    table = named[["np_id"]].assign(
        predicted=outcome.named(predicted), deviation=deviations(p, outcome.codes)
    )
    table[[f"p_{form}" for form in outcome.levels]] = p
    if len(outcome.levels) == 2:
        table["signed_deviation"] = np.where(predicted == outcome.codes, 0.0, p[:, 1] - 0.5)
    table = table.assign(form=outcome.named(outcome.codes), l1=learners.group.named(learners.group.codes))
    if middle_ground:
        acceptable = acceptable_forms(p)
        table["middle_ground"] = np.where(acceptable.sum(axis=1) > 1, "yes", "no")
        table["acceptable"] = np.where(acceptable[np.arange(len(p)), outcome.codes], "yes", "no")
    # An np_id need only be unique within its essay and source.
    return table.join(named.drop(columns="np_id"))


def most_deviant(frame: pd.DataFrame, learners: Sample, scored: pd.DataFrame) -> pd.DataFrame:
    ranked = scored.loc[scored["deviation"] > 0, ["l1", "form", "predicted", "deviation"]]
    ranked = ranked.sort_values("deviation", ascending=False, kind="stable")
    top = ranked.groupby("l1").head(DEVIANT_PER_GROUP)
    rows = learners.rows[top.index]
    shown = dict.fromkeys(["left", "phrase", "right", *(variable.name for variable in learners.predictors)])
    context = frame[[name for name in shown if name in frame]].iloc[rows]
    table = pd.concat(
        [part.reset_index(drop=True) for part in (identities(frame, rows), top, context)], axis=1
    )
    return table.loc[:, ~table.columns.duplicated()]
