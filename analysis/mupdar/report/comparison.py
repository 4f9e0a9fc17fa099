"""Two runs side by side: what was done differently, and which conclusions hold in both."""

import numpy as np
import pandas as pd

from analysis.mupdar.numerics import ALPHA
from analysis.mupdar.options import described, moved_references
from analysis.mupdar.report.marks import number
from analysis.mupdar.report.tables import labelled, table
from analysis.mupdar.result import Result
from analysis.mupdar.wording import counted, listed
from analysis.report import Block, Chart, Findings, Paragraph, Report, Section, Table

TABLES = ("excess_use", "match_rates")  # all that a comparison reads
CELL = ["predictor", "level", "l1", "form"]
VERDICTS = {"both": "#d55e00", "only A": "#2b83ba", "only B": "#009e73", "neither": "#8a9099"}
FIGURES = {
    "learner_rows": ("Learners’ {units}", ","),
    "native_rows": ("Natives’ {units}", ","),
    "r1_c": ("R1’s concordance", ".3f"),
    "native_match": ("Natives match R1", ".1%"),
    "learner_match": ("Learners match R1", ".1%"),
    "tests": ("Tests of overuse", ","),
    "differences": ("Differences found", ","),
}


def compare(
    first: Result, second: Result, names: tuple[str, str] = ("the first run", "the second run")
) -> Report:
    cells = compared_cells(first, second)
    counts = cells["found_in"].value_counts()
    one_sided = [f"{n:,} only in {side}" for side in "AB" if (n := counts.get(f"only {side}", 0))]
    findings = [
        f"The runs share {counted(counts.get('both', 0), 'difference')} from natives, and there are "
        f"{listed(one_sided) or 'no others'}."
    ]
    tested = cells.dropna(subset=["p_adjusted_a", "p_adjusted_b"])
    if len(tested):
        gaps = 100 * (tested["excess_b"] - tested["excess_a"]).abs()
        findings.append(
            f"In the {counted(len(tested), 'cell')} that both test, the excess moves by {gaps.mean():.1f} "
            f"percentage points on average, and by {gaps.max():.1f} at most. A cell near the threshold can "
            "change its verdict without moving much."
        )
    if opposed := ((cells["found_in"] == "both") & (cells["excess_a"] * cells["excess_b"] < 0)).sum():
        findings.append(f"In {counted(opposed, 'cell')}, one run finds overuse and the other underuse.")
    overview: list[Block] = [Findings(findings), _options(first, second), _figures(first, second)]

    rates = first["match_rates"].merge(second["match_rates"], "outer", on="l1", suffixes=("_a", "_b"))
    headings = {"match_a": "A", "match_b": "B", "excess_a": "A", "excess_b": "B", "found_in": "Found in"}
    formats = {"match_a": ".1%", "match_b": ".1%", "excess_a": "+.1%", "excess_b": "+.1%"}
    for side in "ab":
        headings[f"p_adjusted_{side}"], formats[f"p_adjusted_{side}"] = f"p in {side.upper()}", "p"
    style = {"headings": headings, "formats": formats}
    columns = "l1 form predictor level excess_a excess_b p_adjusted_a p_adjusted_b found_in"
    changed, held = (cells[cells["found_in"].isin(kinds)] for kinds in (["only A", "only B"], ["both"]))
    note = "A dash marks a cell that the run does not have or does not test."
    excess: list[Block] = [
        *([_scatter(first, tested)] if len(tested) else []),
        table(first, changed, "Differences that one run finds", columns, note=note, **style),
        table(first, held, "Differences that both find", columns, **style),
    ]
    sections = [
        Section("In short", overview),
        Section("Overuse and underuse", excess),
        Section("Matches", [table(first, rates, "Match rates", "l1 match_a match_b", **style)]),
    ]
    banner = " ".join(dict.fromkeys(filter(None, (run.summary.get("banner") for run in (first, second)))))
    return Report("Two runs compared", banner, sections, f"A is {names[0]}. B is {names[1]}.")


def compared_cells(first: Result, second: Result) -> pd.DataFrame:
    cells = first["excess_use"].merge(second["excess_use"], "outer", on=CELL, suffixes=("_a", "_b"))
    a, b = ((cells[f"p_adjusted_{s}"] < ALPHA) & (cells[f"miscalibrated_{s}"] != "yes") for s in "ab")
    cells["found_in"] = np.select([a & b, a, b], list(VERDICTS)[:3], "neither")
    return cells.iloc[np.argsort(-cells[["excess_a", "excess_b"]].abs().max(axis=1).to_numpy())]


def _options(first: Result, second: Result) -> Block:
    a, b = described(first.design), described(second.design)
    # Of these long lists, only what differs is worth reading.
    runs = (first.design, second.design)
    shared = set(first.design.predictors) & set(second.design.predictors)
    for design, other, words in ((*runs, a), (*runs[::-1], b)):
        own = [design.label(name) for name in design.predictors if name not in shared]
        words["Predictors"] = listed([f"the {len(shared)} shared ones", *own], limit=100)
        words["Reference levels"] = moved_references(design, other) or "not set"
    if rows := [(option, a[option], b[option]) for option in a if a[option] != b[option]]:
        return Table(pd.DataFrame(rows, columns=["Option", "A", "B"]), "Options that differ")
    return Paragraph("The two runs have the same options.")


def _figures(first: Result, second: Result) -> Table:
    rows = [
        (label.format(units=first.design.units), *(format(run.summary[key], spec) for run in (first, second)))
        for key, (label, spec) in FIGURES.items()
    ]
    return Table(pd.DataFrame(rows, columns=["Figure", "A", "B"]), "Key figures")


def _scatter(result: Result, cells: pd.DataFrame) -> Chart:
    data = labelled(result, cells[[*CELL, "excess_a", "excess_b", "found_in"]].iloc[::-1])
    reach = 1.05 * max(0.01, data[["excess_a", "excess_b"]].abs().to_numpy().max())
    axis = {"axis": {"format": "+.0%", "tickCount": 6}, "scale": {"domain": [-reach, reach]}}
    colours = {"domain": list(VERDICTS), "range": list(VERDICTS.values())}
    titles = {"l1": "Group", "form": "Form", "predictor": "Predictor", "level": "Level"}
    encoding = {
        "x": number("excess_a", "Written minus expected in A", **axis),
        "y": number("excess_b", "Written minus expected in B", **axis),
        "color": {"field": "found_in", "title": "Found in", "scale": colours},
        "tooltip": [{"field": field, "title": title} for field, title in titles.items()],
    }
    spec = {"mark": {"type": "point", "size": 30}, "encoding": encoding, "width": 380, "height": 380}
    return Chart(spec, data, "Each cell in both runs", "Where the runs agree, points lie on the diagonal.")
