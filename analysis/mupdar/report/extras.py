"""The sections on sensitivity and bias, the middle ground and the forests."""

import numpy as np
import pandas as pd

from analysis.mupdar.calibration import MIN_ROWS
from analysis.mupdar.matches import CLEAR_MARGIN
from analysis.mupdar.report.marks import MAX_GROUPS_IN_COLOUR, WIDTH, Spec, names, number, panels
from analysis.mupdar.report.tables import labelled, queries, table
from analysis.mupdar.result import Result
from analysis.report import Block, Chart, KeyFigure, KeyFigures, Paragraph, Section

MEASURES = {"d_prime": "Sensitivity (d′)", "c": "Bias (C)"}
SYMBOLS = {"d_prime": "d′", "c": "C"}
CEFR_AXIS: Spec = {
    "values": [1, 2, 3, 4, 5, 6],
    "labelExpr": "['A1','A2','B1','B2','C1','C2'][datum.value - 1]",
}


def sensitivity(result: Result) -> Section:
    blocks: list[Block] = [
        Paragraph(
            "Knowing where a form belongs is one thing, and a taste for it another. A higher d′ means a "
            "better sense of where R1 expects the form. A higher C means more reluctance to use it. Compare "
            "with the natives, whose C is not 0 either."
        ),
        _sensitivity_chart(result),
        table(result, result["sensitivity"], "Sensitivity and bias", "l1 form d_prime c", collapsed=True),
    ]
    if "course_changes" in result.tables and (course := result.design.course):
        over = result.design.label(course)
        changes = result["course_changes"].assign(measure=lambda rows: rows["measure"].map(SYMBOLS))
        caption = f"Change from the lowest to the highest “{over}”"
        columns = "measure form l1 writers x_from x_to edf change lower upper p_adjusted"
        note = "A curve with 1 df is a straight line. Short texts pull a writer’s d′ and C towards 0."
        if _is_cefr(result):
            note += " CEFR levels count from A1 = 1 to C2 = 6."
        style: Spec = {"note": note, "formats": {"lower": "+.2f", "upper": "+.2f"}}
        parts: list[Block] = [
            *(_course_chart(result, m, over) for m in MEASURES),
            table(result, changes, caption, columns, **style),
        ]
        blocks.append(Section(f"Their course over “{over}”", parts))
    return Section("Sensitivity and bias", blocks)


def _is_cefr(result: Result) -> bool:
    return result["course_changes"]["scale"].iloc[0] == "CEFR"


def _sensitivity_chart(result: Result) -> Chart:
    scores = result["sensitivity"]
    natives = scores["l1"] == scores["l1"].iloc[0]
    data = scores.assign(kind=natives.map({True: "Natives, cross-validated", False: "Learners"}))
    data = data.melt(["l1", "form", "kind"], list(MEASURES), "measure").dropna()
    sizes = result["match_rates"].set_index("l1")["n"]
    data = data[data["l1"].map(sizes) >= min(MIN_ROWS, sizes.max())]
    links = np.where(data["kind"] == "Learners", queries(data, "l1 form"), "").tolist()
    data = data.assign(measure=data["measure"].map(MEASURES), form=data["form"].map(result.design.form_label))
    tooltip = [{"field": "l1", "title": "Group"}, number("value", "Value", format=".2f")]
    encoding = {
        "y": names("l1", data),
        "x": number("value", "", axis={"tickCount": 4}),
        "color": {"field": "kind", "title": None},
        "shape": {
            "field": "measure",
            "title": None,
            "sort": list(MEASURES.values()),
            "legend": {"symbolFillColor": "#8a9099"},
        },
        "tooltip": [*tooltip, {"field": "measure", "title": "Measure"}],
    }
    note = (
        f"Groups with under {MIN_ROWS} {result.design.units} are not drawn." if sizes.min() < MIN_ROWS else ""
    )
    spec = panels({"mark": "point", "encoding": encoding}, data)
    return Chart(spec, data, "Sensitivity and bias for each form", note, links=links)


def _course_chart(result: Result, measure: str, over: str) -> Chart:
    curves = result["course_curves"]
    sizes = result["course_changes"].groupby("l1")["writers"].max()
    curves = curves[
        (curves["measure"] == measure) & curves["l1"].isin(sizes.nlargest(MAX_GROUPS_IN_COLOUR).index)
    ]
    data = curves.assign(form=curves["form"].map(result.design.form_label))
    shared = {
        "x": number(
            "x", over, scale={"zero": False}, axis=CEFR_AXIS if _is_cefr(result) else {"tickCount": 4}
        ),
        "color": {"field": "l1", "title": None, "legend": {"symbolOpacity": 1}},
    }
    y: Spec = {"title": MEASURES[measure], "scale": {"zero": False}}
    band = {**shared, "y": number("lower", **y), "y2": {"field": "upper"}}
    layers = [
        {"mark": {"type": "area", "opacity": 0.15, "tooltip": False}, "encoding": band},
        {"mark": "line", "encoding": {**shared, "y": number("estimate", **y)}},
    ]
    note = "Curves from an additive mixed model of the writers’ own scores, with 95% intervals."
    if len(sizes) > MAX_GROUPS_IN_COLOUR:
        note += f" The {MAX_GROUPS_IN_COLOUR} largest groups are drawn; the table has all."
    return Chart(
        panels({"height": 190, "layer": layers}, data), data, f"{MEASURES[measure]} over “{over}”", note
    )


def middle_ground(result: Result) -> list[Block]:
    if "middle_ground" not in result.tables:
        return []
    why = (
        "Often natives would accept more than one form. A form counts as acceptable here if its probability "
        f"is within {100 * CLEAR_MARGIN:.0f} points of the highest, and a {result.design.unit} with two such "
        "forms lies in the middle ground."
    )
    rates = table(result, result["middle_ground"], "Matches with a middle ground")
    return [Section("The middle ground", [Paragraph(why), rates])]


def forests(result: Result) -> Section | None:
    if "forest_fit" not in result.tables:
        return None
    fits = result["forest_fit"].set_index("model").to_dict("index")
    regression = f"the regression: {result.summary['native_match']:.1%}"
    figures = [
        KeyFigure("Natives match the forest", f"{fits['R1']['cv_accuracy']:.1%}", regression),
        KeyFigure("Its concordance", f"{fits['R1']['cv_c']:.3f}", "cross-validated"),
    ]
    if "R2" in fits:
        figures.append(KeyFigure("Deviation explained", f"{fits['R2']['cv_r2']:.1%}", "cross-validated R²"))
    blocks: list[Block] = [
        Paragraph(
            "A forest finds interactions by itself. If it predicts natives no better than the regression, "
            "R1 misses little. A second forest predicts the learners’ deviations from the first."
        ),
        KeyFigures(figures),
        *(_importance_chart(result, str(model)) for model in fits),
        table(result, result["forest_middle_ground"], "Matches with the forest"),
        table(result, result["forest_importance"], "Permutation importance"),
    ]
    return Section("Random forests (MuPDARF)", blocks)


def _importance_chart(result: Result, model: str) -> Chart:
    importance = result["forest_importance"]
    data: pd.DataFrame = labelled(result, importance[importance["model"] == model])
    caption, loss = {
        "R1": ("What the natives’ choice depends on", "Accuracy lost when shuffled"),
        "R2": ("What the learners’ deviation depends on", "R² lost when shuffled"),
    }[model]
    y = names("predictor", data)
    x: Spec = {"title": loss, "axis": {"format": ".1%"}}
    tooltip = [number("importance", loss, format=".1%")]
    layers = [
        {"mark": "rule", "encoding": {"y": y, "x": number("lowest", **x), "x2": {"field": "highest"}}},
        {"mark": "point", "encoding": {"y": y, "x": number("importance", **x), "tooltip": tooltip}},
    ]
    note = (
        "Lines run from the lowest fold to the highest. Predictors that go together share their importance."
    )
    return Chart({"layer": layers, "width": WIDTH - 60}, data, caption, note)
