"""Pieces of Vega-Lite that the charts share."""

from typing import Any

import pandas as pd

WIDTH = 570  # shared by a chart's panels
MAX_GROUPS_IN_COLOUR = 4
Spec = dict[str, Any]


def number(field: str, title: str, **more: Any) -> Spec:
    return {"field": field, "type": "quantitative", "title": title, **more}


def names(field: str, data: pd.DataFrame) -> Spec:
    return {"field": field, "type": "nominal", "title": None, "scale": {"domain": list(data[field].unique())}}


def intervals(value: str, x: Spec, y: Spec, series: Spec, number_format: str, units: str) -> Spec:
    tooltip = [
        {"field": "l1", "title": "Group"},
        number(value, x["title"], format=number_format),
        number("n", units.capitalize(), format=",d"),
    ]
    shared = {"y": y, **series, "tooltip": tooltip}
    line = {**shared, "x": number("lower", **x), "x2": {"field": "upper"}}
    return {
        "layer": [
            {"mark": {"type": "rule", "strokeWidth": 1.5}, "encoding": line},
            {"mark": "point", "encoding": {**shared, "x": number(value, **x)}},
        ]
    }


def panels(spec: Spec, data: pd.DataFrame, spacing: int = 14) -> Spec:
    """One panel for each form."""
    forms = list(data["form"].unique())
    column = {"field": "form", "title": None, "sort": forms, "header": {"labelFontWeight": 600}}
    width = max(120, WIDTH // max(1, len(forms)))
    return {"facet": {"column": column}, "spacing": spacing, "spec": {"width": width, **spec}}
