import json
from collections.abc import Callable, Iterable
from io import BytesIO
from pathlib import Path

import pandas as pd

from analysis.mupdar.design import Design
from analysis.mupdar.result import Result, library_versions
from analysis.spreadsheets import unescape, write_frame
lazy from analysis.mupdar.report import build_report
lazy from analysis.report import render
lazy from analysis.report.office import word_document, workbook

REPORT_FILES = ("report.html", "tables.xlsx", "tables.docx")
BUNDLE = "bundle.zip"
_LABEL_COLUMNS = ("l1", "form", "predictor", "level", "model", "term", "untested", "miscalibrated")


def write_results(
    result: Result, folder: Path, *, report: bool = True, title: str = "MuPDAR report", banner: str = ""
) -> None:
    """Write each table as CSV, summary.json and, if asked, the report with `banner` always in view."""
    folder.mkdir(parents=True, exist_ok=True)
    clear_results(folder)
    for name, table in result.tables.items():
        write_frame(folder / f"{name}.csv", table)
    about = {"title": title, "banner": banner, **result.summary, "tables": list(result.tables)}
    about |= {"design": result.design.to_data(), "versions": library_versions()}
    (folder / "summary.json").write_text(json.dumps(about, indent=2, ensure_ascii=False), encoding="utf-8")
    if report:
        content = build_report(result, title, banner)
        office = {"tables.xlsx": workbook(content), "tables.docx": word_document(content)}
        for name, file in {**office, "report.html": render(content, office).encode()}.items():
            (folder / name).write_bytes(file)


def earlier_results(folder: Path) -> list[Path]:
    """The files that an earlier run's summary says it wrote here."""
    try:
        tables = json.loads((folder / "summary.json").read_bytes())["tables"]
        names = {*(f"{name}.csv" for name in tables), *REPORT_FILES, BUNDLE}
    except OSError, ValueError, KeyError, TypeError:
        return []
    return [path for path in folder.iterdir() if path.name in names]


def clear_results(folder: Path) -> None:
    """An earlier run's report and extras must not stand beside a new run's tables."""
    for path in earlier_results(folder):
        path.unlink()


def read_results(source: str | Path | Callable[[str], bytes], tables: Iterable[str] | None = None) -> Result:
    """A saved run, from its folder or from a function that gives a file's content by name."""
    read = source if callable(source) else lambda name: Path(source, name).read_bytes()
    summary = json.loads(read("summary.json"))
    labels = dict.fromkeys(_LABEL_COLUMNS, unescape)
    frames = {
        name: pd.read_csv(
            BytesIO(read(f"{name}.csv")), converters=labels, keep_default_na=False, na_values=""
        )
        for name in (summary["tables"] if tables is None else tables)
    }
    return Result(Design.from_data(summary["design"]), frames, summary)
