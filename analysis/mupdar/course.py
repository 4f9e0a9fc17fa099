"""How sensitivity (d′) and bias (C) change with proficiency, age or any other number."""

import re

import numpy as np
import pandas as pd
from scipy import special

from analysis.mupdar.additive import AdditiveModel
from analysis.mupdar.design import Design
from analysis.mupdar.matches import Choices, sensitivity
from analysis.mupdar.numerics import NotEstimable, holm, t_p_value
from analysis.mupdar.sample import Sample
from analysis.mupdar.variables import numbers_in
from analysis.mupdar.wording import listed

MIN_WRITERS = 5
POINTS = 25
BANDS = ("A1", "A2", "B1", "B2", "C1", "C2")
MEASURES = ("d_prime", "c")
_BAND = re.compile(r"([ABC][12])(\+|[_.]2)?(?:[_.][01])?")


def band_number(level: str) -> float:
    """A1 is 1 and C2 is 6. B1+ and B1_2 are half a band above B1, and B1/B2 is the mean of its ends."""
    ends = [_BAND.fullmatch(end) for end in re.split("[/–-]", level.upper().replace(" ", ""))]
    return float(np.mean([BANDS.index(e[1]) + 1 + 0.5 * bool(e[2]) if e else np.nan for e in ends]))


def course_tables(
    frame: pd.DataFrame, design: Design, learners: Sample, predicted: np.ndarray, notes: list[str]
) -> dict[str, pd.DataFrame]:
    if learners.writer is None:
        raise NotEstimable("d′ and C belong to writers, and none are given")
    x, scale = _positions(frame[design.course].iloc[learners.rows], design, notes)
    known = ~np.isnan(x)
    scores = _scores(learners.take(known), predicted[known], x[known])
    curves, changes, left_out = [], [], []
    for form, defined in scores.dropna(subset="d_prime").groupby("form", sort=False):
        spread = defined.groupby("l1")[["writer_id", "x"]].transform("nunique")
        rows = defined[(spread["writer_id"] >= MIN_WRITERS) & (spread["x"] > 1)]
        for measure in MEASURES if len(rows) else ():
            try:
                curve, change = _curves(rows, measure)
            except NotEstimable:
                left_out.append(f"{form}, where writers do not differ")
                break
            curves.append(curve.assign(measure=measure, form=form))
            changes.append(change.assign(measure=measure, form=form))
    need = f"{MIN_WRITERS} writers and two values of {design.course}"
    if not curves:
        raise NotEstimable(f"no group has {need}")
    change = pd.concat(changes, ignore_index=True)
    if few := sorted(set(learners.group.levels) - set(change["l1"])):
        notes.append(f"A course of d′ and C needs {need}, so there is none for {listed(few, 'or', 50)}.")
    if left_out:
        notes.append(f"There is no course of d′ and C for {listed(left_out)}.")
    keys = ["measure", "form", "l1"]
    tables = {
        "course_curves": pd.concat(curves, ignore_index=True),
        "course_changes": change.assign(p_adjusted=holm(change["p"].to_numpy()), scale=scale),
    }
    return {"course_scores": scores} | {name: t.set_index(keys).reset_index() for name, t in tables.items()}


def _positions(column: pd.Series, design: Design, notes: list[str]) -> tuple[np.ndarray, str]:
    codes, levels = pd.factorize(column.astype("str").fillna(""))
    bands = np.array([band_number(level) for level in levels])[codes]
    numbers = numbers_in(column)[0]
    is_cefr = np.isfinite(bands).sum() > np.isfinite(numbers).sum()
    x = bands if is_cefr else numbers
    if np.isnan(x).all():
        raise NotEstimable(f"{design.course} holds neither numbers nor CEFR levels for learners")
    if gaps := np.isnan(x).sum():
        kind = "CEFR level" if is_cefr else "number"
        notes.append(
            f"Left out of the course of d′ and C: {design.counted(gaps)} with no {kind} in {design.course}."
        )
    return x, "CEFR" if is_cefr else "number"


def _scores(learners: Sample, predicted: np.ndarray, x: np.ndarray) -> pd.DataFrame:
    """One row per form and writer, or several if the writer wrote at several values."""
    assert learners.writer
    keys = pd.DataFrame({"writer": learners.writer.codes, "group": learners.group.codes, "x": x})
    unit = keys.groupby(list(keys)).ngroup().to_numpy()
    forms = learners.outcome.levels
    first = np.unique(unit, return_index=True)[1].repeat(len(forms))
    counts = Choices(learners.group, learners.writer, learners.outcome, predicted).confusion(unit)
    return pd.DataFrame(
        {
            "writer_id": learners.writer.named(learners.writer.codes[first]),
            "l1": learners.group.named(learners.group.codes[first]),
            "x": x[first],
            "form": forms * len(counts),
            **sensitivity(counts),
        }
    )


def _curves(rows: pd.DataFrame, measure: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    group, names = pd.factorize(rows["l1"], sort=True)
    writer = pd.factorize(rows["writer_id"])[0]
    model = AdditiveModel(rows["x"].to_numpy(), rows[measure].to_numpy(), group, writer)
    by_group = rows.groupby(group)
    low, high = by_group["x"].min().to_numpy(), by_group["x"].max().to_numpy()
    writers = by_group["writer_id"].nunique().to_numpy()
    df = np.maximum(writers - model.edf - 1, 1)
    t = special.stdtrit(df, 0.975)

    x, own = np.linspace(low, high, POINTS).T.ravel(), np.arange(len(names)).repeat(POINTS)
    grid = model.matrix(x, own)
    fit, se = model.estimate(grid)
    curve = {"l1": names[own], "x": x, "estimate": fit, "se": se}
    curve |= {"lower": fit - t[own] * se, "upper": fit + t[own] * se}
    step, se = model.estimate(grid[POINTS - 1 :: POINTS] - grid[::POINTS])
    change = {"l1": names, "writers": writers, "x_from": low, "x_to": high, "edf": model.edf}
    change |= {"change": step, "se": se, "lower": step - t * se, "upper": step + t * se}
    return pd.DataFrame(curve), pd.DataFrame({**change, "p": t_p_value(step / se, df)})
