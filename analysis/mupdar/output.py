import json
from pathlib import Path

from analysis.mupdar.result import Result
from analysis.spreadsheets import write_frame


def write_results(
    result: Result, folder: Path, *, report: bool = True, title: str = "MuPDAR report", banner: str = ""
) -> None:
    """Write each table as CSV, summary.json and, if asked, report.html with `banner` always in view."""
    folder.mkdir(parents=True, exist_ok=True)
    page = folder / "report.html"
    page.unlink(missing_ok=True)  # an earlier run's report must not stand beside these tables
    for name, table in result.tables.items():
        write_frame(folder / f"{name}.csv", table)
    about = {"title": title, "banner": banner, **result.summary, "design": result.design.to_data()}
    (folder / "summary.json").write_text(json.dumps(about, indent=2, ensure_ascii=False), encoding="utf-8")
    if report:
        from analysis.mupdar.report import build_report
        from analysis.report import render

        page.write_text(render(build_report(result, title, banner)), encoding="utf-8")
