"""Renders a report as one HTML page that loads nothing and may run only its own scripts."""

import re
from base64 import b64encode
from collections.abc import Mapping
from functools import cache
from hashlib import sha256
from importlib.resources import files
from io import BytesIO
from itertools import count

import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined, Template

from analysis.report import vega
from analysis.report.blocks import Chart, Quotations, Report, Table, walk
from analysis.report_policy import NOTHING_ALLOWED
from analysis.spreadsheets import write_frame

MAX_OPEN_ROWS = 16
MAX_SHOWN_ROWS = 1000  # the download has the rest


def render(report: Report, attachments: Mapping[str, bytes] | None = None) -> str:
    """`attachments` are files, by name, that the page carries inside and offers under its title."""
    blocks = list(walk(report.sections))
    has_charts = any(isinstance(block, Chart) for block in blocks)
    scripts = [vega.javascript(), _asset("charts.js")] if has_charts else []
    if any(map(_has_links, blocks)):
        scripts.insert(0, _asset("links.js"))
    style = _asset("report.css")
    script_sources = " ".join(map(_hash_source, scripts)) or "'none'"
    allowed = f"img-src data:; style-src {_hash_source(style)}; script-src {script_sources}"
    return _template().render(
        report=report,
        attachments={name: b64encode(content).decode() for name, content in (attachments or {}).items()},
        style=style,
        scripts=scripts,
        policy=f"{NOTHING_ALLOWED}; {allowed}",
        table_numbers=count(1),
        chart_numbers=count(1),
    )


def _has_links(block: object) -> bool:
    if isinstance(block, Quotations):
        return any(item.link for item in block.items)
    return isinstance(block, Table | Chart) and bool(block.links)


def _asset(name: str) -> str:
    return files("analysis.report").joinpath("assets", name).read_text(encoding="utf-8")


def _hash_source(code: str) -> str:
    return f"'sha256-{b64encode(sha256(code.encode()).digest()).decode()}'"


def _file_stem(block: Table | Chart) -> str:
    return re.sub(r"\W+", "-", (block.name or block.caption).lower())[:60].strip("-") or "download"


def _csv_address(data: pd.DataFrame) -> str:
    file = BytesIO()
    write_frame(file, data)
    return f"data:text/csv;charset=utf-8;base64,{b64encode(file.getvalue()).decode()}"


@cache
def _template() -> Template:
    environment = Environment(
        loader=PackageLoader("analysis.report", "assets"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    environment.filters.update(
        kind=lambda block: type(block).__name__,
        file_stem=_file_stem,
        links_in=lambda column, table: table.links.get(column),
        csv_address=_csv_address,
        complete_spec=vega.complete_spec,
    )
    environment.globals.update(MAX_OPEN_ROWS=MAX_OPEN_ROWS, MAX_SHOWN_ROWS=MAX_SHOWN_ROWS)
    return environment.get_template("report.html")
