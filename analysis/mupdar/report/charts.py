import numpy as np
import pandas as pd

from analysis.mupdar.numerics import ALPHA
from analysis.mupdar.report.marks import MAX_GROUPS_IN_COLOUR, WIDTH, Spec, intervals, names, number, panels
from analysis.mupdar.report.tables import labelled, queries
from analysis.mupdar.result import Result
from analysis.report import Chart, format_p

VERDICTS = {"Differs from natives": "#d55e00", "No clear difference": "#2b83ba", "R1 in doubt (?)": "#8a9099"}

SHADES = ["rgba(43,131,186,0.8)", "rgba(138,144,153,0.12)", "rgba(224,115,0,0.8)"]  # suit light and dark


def match_rates(result: Result) -> Chart:
    data, units = result["match_rates"], result.design.units
    data = pd.concat([data.iloc[:1], data.iloc[1:].sort_values("match", ascending=False)])
    kinds = np.where(data["se"].isna(), "One writer, so no interval", "Learners")
    data = data.assign(kind=["Natives, cross-validated", *kinds[1:]])
    x = {"title": "Match with R1", "axis": {"format": ".0%"}, "scale": _around(data, "match")}
    spec = intervals("match", x, names("l1", data), {"color": {"field": "kind", "title": None}}, ".1%", units)
    note = "Lines are 95% intervals that allow for differences between writers. Very long ones are cut."
    links = ["", *queries(data.iloc[1:], "l1", mismatch="1")]
    return Chart(spec, data, "How often each group writes what R1 expects", note, links=links)


def overall_excess(result: Result) -> Chart:
    overall = result["excess_use_overall"]
    cells = overall.dropna(subset="p")
    verdict = np.where(cells["p_adjusted"] >= ALPHA, 1, np.where(cells["miscalibrated"] == "yes", 2, 0))
    data = _labelled(result, cells).assign(verdict=np.array(list(VERDICTS))[verdict])
    shown = {name: colour for name, colour in VERDICTS.items() if name in set(data["verdict"])}
    scale = {"domain": list(shown), "range": list(shown.values())}
    x: Spec = {"title": "Written minus expected", "axis": {"format": "+.0%", "tickCount": 4}}
    x["scale"] = _around(cells, "excess", 0)
    colour = {"color": {"field": "verdict", "title": None, "scale": scale}}
    spec = intervals("excess", x, names("l1", data), colour, "+.1%", result.design.units)
    spec["layer"].insert(0, {"mark": {"type": "rule", "opacity": 0.2}, "encoding": {"x": {"datum": 0}}})
    cut = (cells["lower"] < x["scale"]["domain"][0]) | (cells["upper"] > x["scale"]["domain"][1])
    note = "Right of zero is overuse. Colours follow Holm’s adjustment. Lines are unadjusted 95% intervals."
    if cut.any():
        note += " Very long ones are cut."
    if len(cells) < len(overall):
        note += " Groups too small to test are not drawn."
    caption = "Overuse and underuse over all contexts"
    return Chart(panels(spec, data), data, caption, note, links=queries(cells, "l1 form"))


def excess_map(result: Result, cells: pd.DataFrame) -> Chart:
    contexts = list(map(result.design.context_label, cells["predictor"], cells["level"], strict=True))
    data = _labelled(result, cells).assign(context=contexts, holm=cells["p_adjusted"].map(format_p))
    figures = [f"{100 * excess:+.0f}".replace("-", "−") for excess in cells["excess"]]
    doubtful = cells["miscalibrated"] == "yes"
    data["label"] = np.where(cells["p_adjusted"] < ALPHA, np.where(doubtful, "?", figures), "")
    data = data[["context", "l1", "form", "n", "observed", "expected", "excess", "holm", "label"]]
    # The scale follows the differences that hold, so that noise in small cells does not wash them out.
    largest = data.loc[data["label"] != "", "excess"].abs().max()
    reach = min(0.3, float(np.fmax(0.1, largest)))
    ends = {"domain": [-reach, 0, reach], "range": SHADES}
    colour = {
        **number("excess", "Written minus expected"),
        "scale": {**ends, "interpolate": "rgb", "clamp": True},
        "legend": {"format": "+.0%"},
    }
    tooltip = [
        {"field": "context", "title": "Context"},
        {"field": "l1", "title": "Group"},
        number("n", result.design.units.capitalize(), format=",d"),
        number("observed", "Written", format=".1%"),
        number("expected", "Expected", format=".1%"),
        {"field": "holm", "title": "p (Holm)"},
    ]
    step = max(22, min(80, WIDTH // (data["l1"].nunique() * data["form"].nunique())))
    axis = {"orient": "top", "labelAngle": 0 if step > 60 else -60, "labelOverlap": False}
    text = {"type": "text", "color": "currentColor", "fontSize": 10, "fontWeight": 600}
    faded = {"condition": {"test": "datum.label != ''", "value": 1}, "value": 0.5}
    spec = {
        "width": {"step": step},
        "height": {"step": 19},
        "encoding": {
            "x": {"field": "l1", "title": None, "axis": axis},
            "y": names("context", data),
            "tooltip": tooltip,
        },
        "layer": [
            {"mark": "rect", "encoding": {"color": colour, "opacity": faded}},
            {"mark": text, "encoding": {"text": {"field": "label"}}},
        ],
    }
    note = (
        "Orange is overuse and blue underuse. A number, in percentage points, marks a difference that "
        "survives Holm’s adjustment; the others are faded. Cells too small to test are blank."
    )
    if (data["label"] == "?").any():
        note += " “?” marks an excess that R1’s errors on natives, or a level that they lack, may explain."
    links = queries(cells, "l1 form predictor level")
    return Chart(panels(spec, data, 10), data, "Overuse and underuse in each context", note, links=links)


def mean_deviations(result: Result, predictor: str, model: str = "r2") -> Chart:
    means, kind = result[f"{model}_means"], f"Means over the {result.design.units} in each cell"
    equal = result.tables.get(f"{model}_equal_means")
    if equal is not None and equal.loc[equal["predictor"] == predictor, "mean"].notna().all():
        means, kind = equal, "Equal-weight means"
    means = means[means["predictor"] == predictor]
    sizes = means.groupby("l1")["n"].sum()
    means = means[means["l1"].isin(sizes.nlargest(MAX_GROUPS_IN_COLOUR).index)]
    data = _labelled(result, means)
    series = {"color": {"field": "l1", "title": None}, "yOffset": {"field": "l1"}}
    x: Spec = {"title": "Mean deviation", "axis": {"tickCount": 4}}
    spec = intervals("mean", x, names("level", data), series, ".3f", result.design.units)
    size = {"type": "text", "align": "left", "dx": 4, "fontSize": 9}
    beside = {
        **spec["layer"][0]["encoding"],
        "x": number("upper", **x),
        "text": number("n", "n", format=",d"),
    }
    spec["layer"].append(
        {"mark": size, "encoding": {key: part for key, part in beside.items() if key != "x2"}}
    )
    spec["height"] = data["level"].nunique() * (12 + 11 * data["l1"].nunique())
    note = f"{kind}, with 95% intervals and n."
    if len(sizes) > MAX_GROUPS_IN_COLOUR:
        note += f" The {MAX_GROUPS_IN_COLOUR} largest groups are drawn; the table of means has all."
    role, column = ("written", "form") if model == "r2" else ("expected", "predicted")
    links = queries(means.rename(columns={"form": column}), f"l1 {column} predictor level")
    caption = f"Deviation by form {role} and “{result.design.label(predictor)}”"
    return Chart(panels(spec, data, 24), data, caption, note, links=links)


def _around(data: pd.DataFrame, value: str, *also: float) -> Spec:
    """A scale that holds every point and an ordinary interval; a tiny group's would crush the rest."""
    room = np.fmax((data["upper"] - data["lower"]).median(), 0.01)
    low = np.fmax(data["lower"].min(), data[value].min() - room)
    high = np.fmin(data["upper"].max(), data[value].max() + room)
    points = [*data[value], *also]
    return {"domain": [min(low, *points), max(high, *points)], "nice": True, "clamp": True}


def _labelled(result: Result, data: pd.DataFrame) -> pd.DataFrame:
    return labelled(result, data).assign(form=data["form"].map(result.design.form_label))
