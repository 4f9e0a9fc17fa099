"""A run as one page: the findings, then the evidence, then the description, then the method."""

from analysis.mupdar.report import sections
from analysis.mupdar.report.methods import methods
from analysis.mupdar.result import Result
from analysis.mupdar.wording import counted
from analysis.report import Report


def build_report(result: Result, title: str, banner: str) -> Report:
    summary = result.summary
    parts = (
        sections.findings,
        sections.excess,
        sections.matches,
        sections.most_deviant,
        sections.native_model,
        sections.deviation_model,
        methods,
    )
    subtitle = (
        f"{counted(summary['learner_rows'], 'learner case')} in {counted(len(summary['groups']), 'group')}, "
        f"compared with {counted(summary['native_rows'], 'native case')}"
    )
    return Report(title, banner, [part(result) for part in parts], subtitle)
