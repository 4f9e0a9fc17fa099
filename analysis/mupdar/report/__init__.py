"""A run as one page: the findings, then the evidence, then the description, then the method."""

from analysis.mupdar.report import evidence, extras, models
from analysis.mupdar.report.methods import methods
from analysis.mupdar.result import Result
from analysis.mupdar.wording import counted
from analysis.report import Report


def build_report(result: Result, title: str, banner: str) -> Report:
    summary, design = result.summary, result.design
    parts = (
        evidence.findings,
        evidence.excess,
        evidence.most_deviant,
        evidence.matches,
        extras.sensitivity,
        models.native_model,
        models.deviation_model,
        extras.forests,
        methods,
    )
    learners, groups = design.counted(summary["learner_rows"]), counted(len(summary["groups"]), "group")
    subtitle = f"{learners} by learners in {groups}, compared with {summary['native_rows']:,} by natives"
    return Report(title, banner, [section for part in parts if (section := part(result))], subtitle)
