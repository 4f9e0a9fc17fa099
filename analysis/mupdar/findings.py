"""What a run found, in figures and plain sentences."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from analysis.mupdar.design import Design
from analysis.mupdar.excess import rests_on_unseen_levels
from analysis.mupdar.numerics import ALPHA
from analysis.mupdar.r1 import TRUSTED_C
from analysis.mupdar.result import Tables
from analysis.mupdar.sample import Sample
from analysis.mupdar.wording import counted, listed

MAX_GROUP_FINDINGS = 12
TELLING_WRITERS = 5
_EXCESS_TABLES = ("excess_use", "excess_use_overall")
Cell = dict[Any, Any]


def summarise(
    design: Design, tables: Tables, natives: Sample, learners: Sample, expected: np.ndarray, notes: list[str]
) -> dict[str, Any]:
    r1, predictions = tables["r1_fit"].iloc[0], tables["predictions"]
    summary = {
        "rows": len(natives) + len(learners),
        "native_rows": len(natives),
        "learner_rows": len(learners),
        "left_out_rows": len(tables["left_out"]),
        "forms": list(learners.outcome.levels),
        "groups": list(learners.group.levels),
        "predictors": [variable.name for variable in learners.predictors],
        "numeric_predictors": [v.name for v in learners.predictors if v.numbers is not None],
        "covariates": [v.name for v in learners.covariates if len(v.levels) > 1],
        "has_writers": learners.writer is not None,
        "r1_cv_accuracy": float(r1["cv_accuracy"]),
        "r1_c": float(r1["c"]),
        "native_match": float(tables["match_rates"]["match"].iloc[0]),
        "learner_match": float((predictions["form"] == predictions["predicted"]).mean()),
        "tests": sum(int(tables[name]["p"].count()) for name in _EXCESS_TABLES),
        "differences": sum(len(established(tables[name])) for name in _EXCESS_TABLES),
    }
    findings = [
        f"Learners wrote the form that the native model (R1) expects in {summary['learner_match']:.0%} of "
        f"{design.counted(len(learners))}. Natives do so in {summary['native_match']:.0%}, and that, not "
        "100%, is the yardstick.",
        *_group_findings(design, tables, learners, expected),
        *_correction_findings(tables),
        *_course_findings(design, tables),
    ]
    return {**summary, "warnings": list(_warnings(design, tables)), "findings": findings, "notes": notes}


def significant(excess: pd.DataFrame) -> pd.DataFrame:
    """The cells that survive Holm's adjustment, largest difference first."""
    cells = excess[excess["p_adjusted"] < ALPHA]
    return cells.sort_values("excess", key=lambda column: -column.abs().round(9), kind="stable")


def established(excess: pd.DataFrame) -> pd.DataFrame:
    """The significant cells that R1's own errors do not explain."""
    return significant(excess[excess["miscalibrated"] != "yes"])


def _warnings(design: Design, tables: Tables) -> Iterator[str]:
    yield from _poor_fit(tables["r1_fit"].iloc[0])
    aside = pd.concat(significant(tables[name]) for name in _EXCESS_TABLES).query("miscalibrated == 'yes'")
    if guessed := int(rests_on_unseen_levels(*aside[["excess", "unseen_excess"]].to_numpy().T).sum()):
        yield (
            "R1 can only guess at levels that natives never use. That may account for "
            f"{counted(guessed, 'apparent difference')} between learners and natives, marked “?” and not "
            "among the findings. Add native texts with those levels, or merge them with others."
        )
    yield from _miscalibration(design, significant(tables["r1_calibration"]), len(aside) - guessed)


def _poor_fit(r1: pd.Series) -> Iterator[str]:
    if r1["c"] < TRUSTED_C:
        yield (
            f"R1 tells the natives’ choices apart poorly (C = {r1['c']:.3f}, under {TRUSTED_C}), so the "
            "results that rest on it are not to be trusted. Check the codes, or add predictors."
        )
    elif r1["cv_c"] < TRUSTED_C:  # with few natives, even random codes give a high C on the rows fitted
        yield (
            f"R1 fits its own rows (C = {r1['c']:.3f}) but predicts other natives poorly (cross-validated "
            f"C = {r1['cv_c']:.3f}, under {TRUSTED_C}), so the results that rest on it are not to be "
            "trusted. Add native texts, or choose fewer predictors."
        )


def _miscalibration(design: Design, misfits: pd.DataFrame, doubtful: int) -> Iterator[str]:
    if not doubtful and misfits.empty:
        return
    text = (
        "R1 is miscalibrated on natives: it cannot follow how their choice depends on two contexts at once."
    )
    for cell in misfits.head(1).to_dict("records"):
        first = design.context_label(cell["predictor"], cell["level"])
        second = design.context_label(cell["second_predictor"], cell["second_level"])
        text += (
            f" With “{first}” and “{second}” they write {design.form_label(cell['form'])} "
            f"{cell['observed']:.0%} of the time, where R1 expects {cell['expected']:.0%}."
        )
    if doubtful:
        yield (
            f"{text} That may account for {counted(doubtful, 'apparent difference')} between learners and "
            "natives. An excess there proves nothing, so it is marked “?” and is not among the findings."
        )
    else:
        yield f"{text} No finding seems to come from this, but single predictions are less sure."


def _group_findings(design: Design, tables: Tables, learners: Sample, expected: np.ndarray) -> Iterator[str]:
    """One item per group that differs, the largest difference first; then the rest in one breath."""
    cells, overall = (established(tables[name]) for name in _EXCESS_TABLES)
    differing = list(dict.fromkeys([*overall["l1"], *cells["l1"]]))
    errors = np.eye(expected.shape[1])[learners.outcome.codes] - expected
    for group in differing[:MAX_GROUP_FINDINGS]:
        habits = overall[overall["l1"] == group].to_dict("records")
        contexts = _distinct_contexts(cells[cells["l1"] == group], habits, learners, errors)
        yield _group_finding(
            design, group, habits, contexts[: 2 if len(differing) <= 3 else 1], errors.shape[1]
        )
    if more := differing[MAX_GROUP_FINDINGS:]:
        yield f"{listed(more)} writers differ from natives too; the charts show how."
    # A test on a handful of writers can hardly find anything, so its silence says nothing.
    tested = set(tables["excess_use_overall"].dropna(subset="p").query(f"df >= {TELLING_WRITERS - 1}")["l1"])
    if alike := sorted(tested - set(differing)):
        yield (
            f"{listed(alike)} writers show no clear difference from natives. Small differences need more "
            "data, so this does not show that there are none."
        )
    if small := sorted(set(learners.group.levels) - tested - set(differing)):
        yield f"Too few {design.units} or writers to tell: {listed(small)}."


def _distinct_contexts(
    cells: pd.DataFrame, habits: list[Cell], learners: Sample, errors: np.ndarray
) -> list[Cell]:
    """Contexts overlap, so one counts only if its excess holds outside those already named, and it is
    more than the group's habit everywhere."""
    predictors = {variable.name: variable for variable in learners.predictors}
    everywhere = {habit["form"]: habit["excess"] for habit in habits}
    # A large excess in a small cell is partly luck, so cells rank by the near end of their interval.
    near_end = cells[["lower", "upper"]].abs().min(axis=1).round(9)
    surest = np.argsort(-near_end.to_numpy(), kind="stable")
    if len(learners.outcome.levels) == 2:  # mirrored cells tie, so speak of one form throughout
        form = habits[0]["form"] if habits else learners.outcome.levels[1]
        surest = surest[cells["form"].to_numpy()[surest] == form]
    named = np.zeros(len(learners), dtype=bool)
    chosen: list[Cell] = []
    for cell in cells.iloc[surest].to_dict("records"):
        variable, form = predictors[cell["predictor"]], learners.outcome.levels.index(cell["form"])
        fresh = ~named & (variable.codes == variable.levels.index(cell["level"]))
        fresh &= learners.group.codes == learners.group.levels.index(cell["l1"])
        stands_out = everywhere.get(cell["form"], 0) / cell["excess"] < 2 / 3
        if stands_out and errors[fresh, form].sum() / (cell["n"] * cell["excess"]) > 1 / 2:
            chosen.append(cell)
            named |= fresh
            if len(chosen) == 2:
                break
    return chosen


def _group_finding(design: Design, group: str, habits: list[Cell], contexts: list[Cell], forms: int) -> str:
    """A sentence for each way of using a form: its figures overall, then the contexts where it peaks."""

    def habit(cell: Cell) -> str:
        return f"{'overuse' if cell['excess'] > 0 else 'underuse'} {design.form_label(cell['form'])}"

    def shares(cell: Cell) -> str:
        digits = 0 if abs(cell["excess"]) >= 0.02 else 1
        return f"{cell['observed']:.{digits}%} against {cell['expected']:.{digits}%}"

    if forms == 2:  # one form's overuse is all that the other's underuse would say
        habits = habits[:1]
    sentences: list[str] = []
    for way in dict.fromkeys(map(habit, [*habits, *contexts])):
        overall = [cell for cell in habits if habit(cell) == way]
        places = [
            f"with “{design.context_label(cell['predictor'], cell['level'])}” ({shares(cell)})"
            for cell in contexts
            if habit(cell) == way
        ]
        figures = f", at {shares(overall[0])}" if overall and not sentences else ""
        where = f"{', above all' if overall else ''} {listed(places)}" if places else ""
        sentences.append(f"{'They' if sentences else f'{group} writers'} {way}{figures}{where}.")
    first = next(shares(cell) for cell in [*habits, *contexts])
    return " ".join(sentences).replace(first, f"{first} expected", 1)


def _correction_findings(tables: Tables) -> Iterator[str]:
    for row in tables.get("corrections", pd.DataFrame()).head(1).to_dict("records"):
        rates = (
            f"R1 matches {row['match_corrected']:.1%} of the teachers’ forms and {row['match_written']:.1%} "
            f"of the learners’, in {counted(row['essays'], 'corrected essay')}"
        )
        if not row["p"] < ALPHA:
            yield f"{rates}: no clear difference."
        elif row["gained"] > row["lost"]:
            yield f"{rates}, which supports R1 as a standard."
        else:
            yield f"{rates}. Teachers correct away from R1, which speaks against it as a standard."


def _course_findings(design: Design, tables: Tables) -> Iterator[str]:
    if "course_changes" not in tables or not design.course:
        return
    changes, over = tables["course_changes"], design.label(design.course)
    clear = changes[changes["p_adjusted"] < ALPHA].sort_values("p")
    trends = [
        f"{row['l1']} writers’ {'sensitivity to' if row['measure'] == 'd_prime' else 'reluctance to use'} "
        f"{row['form']} {'rises' if row['change'] > 0 else 'falls'}"
        for row in clear.to_dict("records")
    ]
    yield (
        f"As “{over}” goes up, {listed(trends, limit=3)}."
        if trends
        else f"Neither sensitivity (d′) nor bias (C) changes clearly with “{over}”."
    )
