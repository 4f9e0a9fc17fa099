"""Which forms native speakers accept in a slot, beside the learner's form and R1's probabilities."""

import numpy as np
import pandas as pd

from analysis.judgements.data import Judgements
from analysis.judgements.statistics import (
    concordance_index,
    mcnemar,
    rank_correlation,
    rater_agreement,
    wilson_interval,
)
from analysis.mupdar.numerics import ratio

BANDS = (0, 0.05, 0.2, 0.5, 0.8, 0.95, 1)
VERDICTS = ("only R1’s form fits", "both fit", "only the learner’s form fits", "neither fits")


def fit_tables(everything: Judgements) -> dict[str, pd.DataFrame]:
    """An item's `truth` is the learner's form. Items also have `l1` and `p_<choice>`, NaN without a model.

    A form fits a slot if more than half of the slot's raters marked it.
    """
    data = everything.counted()
    marked = np.nanmean(data.weights, axis=0)
    fits = marked > 0.5
    slots = data.items.assign(
        raters=data.answered.sum(axis=0),
        **{f"marked_{choice}": column for choice, column in zip(data.choices, marked.T, strict=True)},
        forms_fitting=fits.sum(axis=1),
        learner_marked=marked[data.truth],
        learner_fits=fits[data.truth],
    )
    codes = {choice: data.weights[:, :, place] for place, choice in enumerate(data.choices)}
    tables = {"raters": _raters(data), "agreement": rater_agreement(codes, data.answered)}
    p = data.items[[f"p_{choice}" for choice in data.choices]].to_numpy(dtype=float)
    if not np.isnan(p).any():
        slots = _with_r1(slots, data, p, fits)
        tables |= {"r1": _r1_summary(slots, p, marked), "calibration": _calibration(p, marked)}
    forms = slots.assign(truth=pd.Categorical(slots["truth"], data.choices))
    return tables | {"slots": slots, "by_l1": _rates(slots, "l1"), "by_form": _rates(forms, "truth")}


def _with_r1(slots: pd.DataFrame, data: Judgements, p: np.ndarray, fits: np.ndarray) -> pd.DataFrame:
    learner_p, top = p[data.truth], p.argmax(axis=1)
    departs = learner_p < p.max(axis=1)
    predicted = np.where(departs, top, data.truth.argmax(axis=1))
    r1_fits, learner_fits = fits[np.arange(len(p)), predicted], fits[data.truth]
    verdict = np.select([r1_fits & ~learner_fits, r1_fits, learner_fits], VERDICTS[:3], VERDICTS[3])
    return slots.assign(
        predicted=np.array(data.choices)[predicted],
        departs=departs,
        deviation=np.where(departs, 0.5 - learner_p, 0.0),
        r1_fits=r1_fits,
        verdict=np.where(departs, verdict, ""),
    )


def _r1_summary(slots: pd.DataFrame, p: np.ndarray, marked: np.ndarray) -> pd.DataFrame:
    verdicts = slots["verdict"].value_counts().reindex(VERDICTS, fill_value=0)
    only_r1, both, only_learner, neither = verdicts
    row = {
        "slots": len(slots),
        "departing": slots["departs"].sum(),
        "only_r1": only_r1,
        "both": both,
        "only_learner": only_learner,
        "neither": neither,
        "p": mcnemar(only_r1, only_learner),
        "matching_fit": slots.loc[~slots["departs"], "learner_fits"].mean(),
        "c": concordance_index(p.ravel(), marked.ravel() > 0.5),
        "rho": rank_correlation(p.ravel(), marked.ravel()),
        "deviation_rho": rank_correlation(
            slots["deviation"].to_numpy(), 1 - slots["learner_marked"].to_numpy()
        ),
    }
    return pd.DataFrame([row])


def _calibration(p: np.ndarray, marked: np.ndarray) -> pd.DataFrame:
    cells = pd.DataFrame({"p": p.ravel(), "marked": marked.ravel()})
    bands = cells.groupby(np.digitize(cells["p"], BANDS[1:-1]))
    return bands.agg(forms=("p", "size"), probability=("p", "mean"), marked=("marked", "mean"))


def _rates(slots: pd.DataFrame, by: str) -> pd.DataFrame:
    groups = slots.groupby(by, observed=True)
    n, fitting = groups.size(), groups["learner_fits"].sum()
    low, high = wilson_interval(fitting.to_numpy(), n.to_numpy())
    table = pd.DataFrame({"slots": n, "learner_fits": fitting / n, "low": low, "high": high})
    if "r1_fits" in slots:
        table = table.assign(r1_fits=groups["r1_fits"].mean(), departs=groups["departs"].mean())
    return table.reset_index().astype({by: str})


def _raters(data: Judgements) -> pd.DataFrame:
    """`with_others` shows up a careless rater: how often their mark is that of another rater of the slot."""
    marks, answered = np.nan_to_num(data.weights), data.answered
    others = (answered.sum(axis=0) - answered)[:, :, None] * answered[:, :, None]
    others_marking = marks.sum(axis=0) - marks
    alike = np.where(marks > 0, others_marking, others - others_marking) * answered[:, :, None]
    n = answered.sum(axis=1)
    return data.raters.drop(columns="counted").assign(
        answered=n,
        forms_per_slot=marks.sum(axis=(1, 2)) / n,
        learner_marked=(marks * data.truth).sum(axis=(1, 2)) / n,
        with_others=ratio(alike.sum(axis=(1, 2)), others.sum(axis=(1, 2)) * len(data.choices)),
    )
