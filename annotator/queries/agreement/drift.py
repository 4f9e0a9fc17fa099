"""Agreement over time, as a report with a chart."""

from typing import Any

import pandas as pd
from django.utils import timezone

from analysis.report import Block, Chart, Note, Paragraph, Report, Section, Table
from annotator.queries.agreement import wording
from annotator.queries.agreement.tables import Tables
from annotator.queries.blindness import describe_withheld

TITLE = "Agreement over time"
SHOWN = ["field", "period", "dates", "essays", "n", "percent", "alpha", "alpha_low", "alpha_high"]
HEADINGS = {"n": "NPs", "percent": "Agree (%)", "alpha": "α", "alpha_low": "α from", "alpha_high": "α to"}


def drift_report(tables: Tables) -> Report:
    codes, table = tables.codes, tables.over_time()
    banner = " ".join(filter(None, [wording.DEMO * codes.project.is_demo, describe_withheld(codes.withheld)]))
    if table.empty:
        early = Note("A change can show once two or more essays have each been coded twice.")
        return Report(TITLE, banner, [Section("Too early to tell", [early])])
    table["dates"] = [_dates(first, last) for first, last in zip(table["first"], table["last"], strict=True)]
    table["field"] = [codes.columns[name].label for name in table.field]
    sections = []
    for basis, rows in table.groupby("basis", sort=False):
        blocks: list[Block] = [Paragraph(wording.explanation_of(str(basis)))]
        if len(defined := rows.loc[rows.alpha.notna(), SHOWN]):
            note = "Bands are 95% intervals, which are rough with few essays. An undefined α is left out."
            caption = "Krippendorff’s α in each period"
            blocks.append(Chart(_spec(defined), defined, caption, note, f"agreement-over-time-{basis}"))
        formats = {"percent": ".1f", "alpha": ".2f", "alpha_low": ".2f", "alpha_high": ".2f"}
        headings = {column: column.capitalize() for column in SHOWN} | HEADINGS
        blocks.append(Table(rows[SHOWN], "The figures", formats, headings, collapsed=True))
        sections.append(Section(wording.title_of(str(basis), codes), blocks))
    subtitle = "Periods are equal runs of essays, in the order in which their last coder began them."
    return Report(TITLE, banner, sections, subtitle)


def _dates(first: pd.Timestamp, last: pd.Timestamp) -> str:
    days = (timezone.localdate(moment.to_pydatetime()).isoformat() for moment in (first, last))
    return " to ".join(dict.fromkeys(days))


def _spec(rows: pd.DataFrame) -> dict[str, Any]:
    lowest = min(0.0, float(rows.alpha.min()))
    scale = {"domain": [lowest, 1], "clamp": True}
    alpha = {"field": "alpha", "type": "quantitative", "title": "α", "scale": scale}
    tooltip = [
        {"field": "dates", "title": "Begun"},
        {"field": "essays", "title": "Essays"},
        {"field": "n", "title": "NPs"},
        {"field": "percent", "title": "Agree (%)", "format": ".1f", "type": "quantitative"},
        {"field": "alpha", "title": "α", "format": ".2f", "type": "quantitative"},
    ]
    band = {"y": {**alpha, "field": "alpha_low"}, "y2": {"field": "alpha_high"}}
    return {
        "facet": {"field": "field", "type": "nominal", "title": None, "sort": list(rows.field.unique())},
        "columns": 4,
        "spec": {
            "width": 170,
            "height": 120,
            "encoding": {
                "x": {"field": "period", "type": "ordinal", "title": "Period", "axis": {"labelAngle": 0}}
            },
            "layer": [
                {"mark": {"type": "area", "opacity": 0.2}, "encoding": band},
                {"mark": {"type": "line", "point": True}, "encoding": {"y": alpha, "tooltip": tooltip}},
            ],
        },
    }
