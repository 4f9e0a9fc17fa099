"""A result's tables with the headings, labels and precision that a reader needs."""

from typing import Any
from urllib.parse import urlencode

import pandas as pd

from analysis.mupdar.result import Result
from analysis.report import Table

# Column: heading, format.
COLUMNS = {
    "predictor": ("Predictor", ""),
    "level": ("Level", ""),
    "reference": ("Against", ""),
    "model": ("Model", ""),
    "term": ("Term", ""),
    "first": ("Group", ""),
    "second": ("Against", ""),
    "untested": ("Not tested", ""),
    "fold": ("Fold", "d"),
    "n": ("n", ",d"),
    "essays": ("Essays", ",d"),
    "selection": ("Essays with", ""),
    "changed": ("Forms changed", ",d"),
    "match_written": ("Match as written", ".1%"),
    "match_corrected": ("Match as corrected", ".1%"),
    "gained": ("Gained", ",d"),
    "lost": ("Lost", ",d"),
    "second_predictor": ("With", ""),
    "second_level": ("Its level", ""),
    "native_excess": ("Natives would show", "+.1%"),
    "miscalibrated": ("R1 in doubt", ""),
    "open": ("In the middle ground", ".1%"),
    "match_clear": ("Match outside it", ".1%"),
    "acceptable": ("Acceptable", ".1%"),
    "measure": ("Measure", ""),
    "x_from": ("From", "g"),
    "x_to": ("To", "g"),
    "edf": ("Curve’s df", ".1f"),
    "change": ("Change", "+.2f"),
    "importance": ("Importance", ".3f"),
    "lowest": ("Lowest fold", ".3f"),
    "highest": ("Highest fold", ".3f"),
    "writers": ("Writers", ",d"),
    "observed": ("Written", ".1%"),
    "expected": ("Expected", ".1%"),
    "excess": ("Difference", "+.1%"),
    "difference": ("Difference", "+.1%"),
    "match": ("Match", ".1%"),
    "accuracy": ("Accuracy", ".1%"),
    "precision": ("Precision", ".0%"),
    "recall": ("Recall", ".0%"),
    "d_prime": ("d′", ".2f"),
    "c": ("C", ".2f"),
    "estimate": ("Estimate", ".3f"),
    "mean": ("Model mean", ".3f"),
    "raw_mean": ("Raw mean", ".3f"),
    "deviation": ("Deviation", ".3f"),
    "se": ("SE", ".3f"),
    "lower": ("95% from", ".3f"),
    "upper": ("to", ".3f"),
    "df": ("df", ",.0f"),
    "num_df": ("df", "d"),
    "den_df": ("Error df", ",.1f"),
    "f": ("F", ",.2f"),
    "z": ("z", ".2f"),
    "p": ("p", "p"),
    "p_z": ("p of z", "p"),
    "p_adjusted": ("p (Holm)", "p"),
    "p_bonferroni": ("p (Bonferroni)", "p"),
    "rank": ("Coefficients", ",d"),
    "loglik": ("Log-likelihood", ",.1f"),
    "aic": ("AIC", ",.1f"),
    "bic": ("BIC", ",.1f"),
    "r2_marginal": ("Marginal R²", ".3f"),
    "r2_conditional": ("Conditional R²", ".3f"),
    "var_writer": ("Writer variance", ".5f"),
    "var_residual": ("Residual variance", ".5f"),
    "gvif": ("GVIF", ".2f"),
    "gvif_adjusted": ("GVIF^(1/2df)", ".2f"),
}


def labelled(result: Result, data: pd.DataFrame) -> pd.DataFrame:
    design, data = result.design, data.copy()
    if "predictor" in data:
        for column in {"level", "reference"}.intersection(data.columns):
            data[column] = list(map(design.level_label, data["predictor"], data[column], strict=True))
        data["predictor"] = data["predictor"].map(design.label)
    if "second_predictor" in data:
        data["second_level"] = list(
            map(design.level_label, data["second_predictor"], data["second_level"], strict=True)
        )
        data["second_predictor"] = data["second_predictor"].map(design.label)
    return data


def queries(data: pd.DataFrame, columns: str, **more: str) -> list[str]:
    """For each line, the query that names the rows behind it; the application turns it into a link."""
    names = columns.split()
    return [urlencode(dict(zip(names, line, strict=True)) | more) for line in data[names].to_numpy()]


def table(result: Result, data: pd.DataFrame, caption: str, columns: str = "", **options: Any) -> Table:
    design = result.design
    headings = {name: heading for name, (heading, _) in COLUMNS.items()}
    headings |= {"l1": design.label(design.group), "form": design.label(design.outcome)}
    headings["n"] = design.units.capitalize()
    formats = {name: spec for name, (_, spec) in COLUMNS.items()}
    return Table(
        labelled(result, data[columns.split()] if columns else data),
        caption,
        formats | options.pop("formats", {}),
        headings | options.pop("headings", {}),
        **options,
    )
