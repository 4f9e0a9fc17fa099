from typing import Any

import pandas as pd

from analysis.mupdar.findings import ALPHA, context_label
from analysis.mupdar.report.tables import labelled
from analysis.mupdar.result import Result
from analysis.report import Chart, format_p

WIDTH = 540  # shared by a chart's panels
MAX_GROUPS_IN_COLOUR = 4
Spec = dict[str, Any]


def match_rates(result: Result) -> Chart:
    data = result.tables["match_rates"]
    data = pd.concat([data.iloc[:1], data.iloc[1:].sort_values("match", ascending=False)])
    data = data.assign(kind=["Natives, cross-validated"] + ["Learners"] * (len(data) - 1))
    x = {"title": "Cases that match R1’s prediction", "axis": {"format": ".0%"}, "scale": {"zero": False}}
    colour = {"color": {"field": "kind", "title": None}}
    spec = _intervals("match", x, _names("l1", data), colour, ".1%")
    note = "Lines are 95% intervals that allow for differences between writers; one writer gives none."
    return Chart(spec, data, "How often each group writes what R1 expects", note)


def overall_excess(result: Result) -> Chart:
    data = _labelled(result, result.tables["excess_use_overall"])
    verdicts = ["Differs from natives", "No clear difference", "Not tested"]
    data["verdict"] = [verdicts[2 if pd.isna(p) else int(p >= ALPHA)] for p in data["p_adjusted"]]
    scale = {"domain": verdicts, "range": ["#d55e00", "#2b83ba", "#8a9099"]}
    x = {"title": "Written minus expected", "axis": {"format": "+.0%", "tickCount": 4}}
    colour = {"color": {"field": "verdict", "title": None, "scale": scale}}
    spec = _intervals("excess", x, _names("l1", data), colour, "+.1%")
    spec["layer"].insert(0, {"mark": {"type": "rule", "opacity": 0.2}, "encoding": {"x": {"datum": 0}}})
    note = "Right of zero is overuse. Lines are unadjusted 95% intervals; colours follow Holm’s adjustment."
    return Chart(_panels(spec, data), data, "Overuse and underuse over all contexts", note)


def excess_map(result: Result, cells: pd.DataFrame) -> Chart:
    contexts = [
        context_label(result.design, *key) for key in zip(cells["predictor"], cells["level"], strict=True)
    ]
    data = _labelled(result, cells).assign(context=contexts, holm=cells["p_adjusted"].map(format_p))
    data["label"] = [
        f"{100 * excess:+.0f}".replace("-", "−") if p < ALPHA else ""
        for excess, p in zip(cells["excess"], cells["p_adjusted"], strict=True)
    ]
    data = data[["context", "l1", "form", "n", "observed", "expected", "excess", "holm", "label"]]
    reach = max(0.1, float(data["excess"].abs().max()))
    colour = {
        **_number("excess", "Written minus expected"),
        "scale": {
            "domain": [-reach, 0, reach],
            "range": ["#5ba3d0", "#f4f4f2", "#f08a3c"],
            "interpolate": "rgb",
        },
        "legend": {"format": "+.0%"},
    }
    tooltip = [
        {"field": "context", "title": "Context"},
        {"field": "l1", "title": "Group"},
        _number("n", "Cases", format=",d"),
        _number("observed", "Written", format=".1%"),
        _number("expected", "Expected", format=".1%"),
        {"field": "holm", "title": "p (Holm)"},
    ]
    step = max(23, min(80, WIDTH // (data["l1"].nunique() * data["form"].nunique())))
    axis = {"orient": "top", "labelAngle": 0 if step > 60 else -60, "labelOverlap": False}
    text = {"type": "text", "color": "#16191c", "fontSize": 10, "fontWeight": 600}
    spec = {
        "width": {"step": step},
        "height": {"step": 19},
        "encoding": {
            "x": {"field": "l1", "title": None, "axis": axis},
            "y": _names("context", data),
            "tooltip": tooltip,
        },
        "layer": [
            {"mark": "rect", "encoding": {"color": colour}},
            {"mark": text, "encoding": {"text": {"field": "label"}}},
        ],
    }
    note = (
        "Orange is overuse and blue underuse. A number, in percentage points, marks a difference that "
        "survives Holm’s adjustment. Cells too small to test are blank."
    )
    return Chart(_panels(spec, data), data, "Overuse and underuse in each context", note)


def mean_deviations(result: Result, predictor: str) -> Chart:
    means = result.tables["r2_means"]
    means = means[means["predictor"] == predictor]
    sizes = means.groupby("l1")["n"].sum()
    data = _labelled(result, means[means["l1"].isin(sizes.nlargest(MAX_GROUPS_IN_COLOUR).index)])
    series = {"color": {"field": "l1", "title": None}, "yOffset": {"field": "l1"}}
    x = {"title": "Mean deviation", "axis": {"tickCount": 4}}
    spec = _intervals("mean", x, _names("level", data), series, ".3f")
    spec["height"] = data["level"].nunique() * (14 + 8 * data["l1"].nunique())
    note = "Means over the cases in each cell, with 95% intervals; point at one for its number of cases."
    if len(sizes) > MAX_GROUPS_IN_COLOUR:
        note += f" The {MAX_GROUPS_IN_COLOUR} largest groups are drawn; the table of means has all."
    caption = f"Deviation by form written and “{result.design.label(predictor)}”"
    return Chart(_panels(spec, data), data, caption, note)


def _labelled(result: Result, data: pd.DataFrame) -> pd.DataFrame:
    forms = [result.design.level_label(result.design.outcome, form) for form in data["form"]]
    return labelled(result, data).assign(form=forms)


def _number(field: str, title: str, **more: Any) -> Spec:
    return {"field": field, "type": "quantitative", "title": title, **more}


def _names(field: str, data: pd.DataFrame) -> Spec:
    return {"field": field, "type": "nominal", "title": None, "scale": {"domain": list(data[field].unique())}}


def _intervals(value: str, x: Spec, y: Spec, series: Spec, number_format: str) -> Spec:
    tooltip = [
        {"field": "l1", "title": "Group"},
        _number(value, x["title"], format=number_format),
        _number("n", "Cases", format=",d"),
    ]
    shared = {"y": y, **series, "tooltip": tooltip}
    line = {**shared, "x": _number("lower", **x), "x2": {"field": "upper"}}
    return {
        "layer": [
            {"mark": {"type": "rule", "strokeWidth": 1.5}, "encoding": line},
            {"mark": "point", "encoding": {**shared, "x": _number(value, **x)}},
        ]
    }


def _panels(spec: Spec, data: pd.DataFrame) -> Spec:
    """One panel for each form."""
    forms = list(data["form"].unique())
    column = {"field": "form", "title": None, "sort": forms, "header": {"labelFontWeight": 600}}
    return {
        "facet": {"column": column},
        "spacing": 14,
        "spec": {"width": max(120, WIDTH // len(forms)), **spec},
    }
