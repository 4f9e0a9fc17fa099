"""What a run found, in figures and plain sentences."""

from typing import Any

import pandas as pd

from analysis.mupdar.design import Design
from analysis.mupdar.r1 import TRUSTED_C
from analysis.mupdar.sample import Sample
from analysis.mupdar.wording import counted

ALPHA = 0.05
MAX_CELL_FINDINGS = 8


def summarise(
    design: Design, tables: dict[str, pd.DataFrame], natives: Sample, learners: Sample, notes: list[str]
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
    }
    findings = [
        *_match_findings(summary, tables["match_rates"]),
        *_overall_findings(design, tables["excess_use_overall"]),
        *_cell_findings(design, tables["excess_use"]),
    ]
    return {**summary, "findings": findings, "notes": notes}


def significant(excess: pd.DataFrame) -> pd.DataFrame:
    """The cells that survive Holm's adjustment, largest difference first."""
    cells = excess[excess["p_adjusted"] < ALPHA]
    return cells.sort_values("excess", key=lambda column: -column.abs().round(9), kind="stable")


def context_label(design: Design, predictor: str, level: str) -> str:
    return f"{design.label(predictor)}: {design.level_label(predictor, level)}"


def _match_findings(summary: dict[str, Any], rates: pd.DataFrame) -> list[str]:
    findings = [
        f"Learners wrote the form that the native model (R1) expects in {summary['learner_match']:.0%} of "
        f"{summary['learner_rows']:,} cases. Natives themselves did so in {summary['native_match']:.0%} of "
        f"{summary['native_rows']:,}, on rows that the model had not seen: that, not 100%, is the yardstick."
    ]
    if summary["r1_c"] < TRUSTED_C:
        findings.append(
            f"R1 predicts natives poorly (C = {summary['r1_c']:.3f}, under {TRUSTED_C}). Treat everything "
            "below with caution."
        )
    groups = rates.iloc[1:].dropna(subset="se").sort_values("match")
    if len(groups) > 1:
        low, high = (
            f"{row['match']:.0%} ({row['l1']}, {counted(row['n'], 'case')})"
            for row in groups.iloc[[0, -1]].to_dict("records")
        )
        findings.append(f"Among learner groups the match rate runs from {low} to {high}.")
    return findings


def _overall_findings(design: Design, overall: pd.DataFrame) -> list[str]:
    findings = []
    for group, cells in significant(overall).groupby("l1", sort=True):
        habits = [
            f"{_verb(cell)} {design.level_label(design.outcome, cell['form'])} "
            f"at {cell['observed']:.1%} against {cell['expected']:.1%} expected"
            for cell in cells.to_dict("records")
        ]
        findings.append(f"Over all contexts, {group} writers {', and '.join(habits)}.")
    return findings


def _cell_findings(design: Design, excess: pd.DataFrame) -> list[str]:
    tested, cells = int(excess["p"].count()), significant(excess)
    if not tested:
        return ["No context has enough cases and writers for a test of overuse or underuse."]
    if cells.empty:
        return [
            "No single context shows overuse or underuse that survives adjustment for "
            f"{counted(tested, 'test')}. That does not show that learners and natives are alike: small "
            "differences need more data."
        ]
    # Overuse of one form is underuse of another, so a context gets one sentence. Groups take turns.
    distinct = cells.drop_duplicates(["l1", "predictor", "level"])
    turns = distinct.assign(turn=distinct.groupby("l1").cumcount()).sort_values("turn", kind="stable")
    sentences = [
        f"{cell['l1']} writers {_verb(cell)} {design.level_label(design.outcome, cell['form'])} in the "
        f"context “{context_label(design, cell['predictor'], cell['level'])}”: {cell['observed']:.0%} of "
        f"{cell['n']:,} cases, where natives would use it in {cell['expected']:.0%}."
        for cell in turns.head(MAX_CELL_FINDINGS).to_dict("records")
    ]
    count = f"Of {counted(tested, 'test')} of a form in a context, {len(cells):,} "
    return [*sentences, count + f"{'shows' if len(cells) == 1 else 'show'} a difference after adjustment."]


def _verb(cell: dict) -> str:
    return "overuse" if cell["excess"] > 0 else "underuse"
