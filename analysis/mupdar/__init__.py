"""MuPDAR for any alternation: what would the reference group have written where a learner wrote?"""

from collections.abc import Mapping, Sequence

lazy from pandas import DataFrame

from analysis.mupdar.design import EXTRAS, PRESETS, Design
from analysis.mupdar.options import Options
from analysis.mupdar.result import Result, library_versions
lazy from analysis.mupdar.bundle import write_bundle
lazy from analysis.mupdar.output import read_results, write_results
lazy from analysis.mupdar.pipeline import analyse
lazy from analysis.mupdar.report.comparison import compare
lazy from analysis.mupdar.sample import require_columns, require_levels

__all__ = [
    "EXTRAS",
    "PRESETS",
    "Design",
    "Options",
    "Result",
    "analyse",
    "compare",
    "library_versions",
    "mupdar",
    "read_results",
    "write_bundle",
    "write_results",
]


def mupdar(
    frame: DataFrame,
    *,
    predictors: str | Sequence[str],
    outcome: str = "form",
    group: str = "l1",
    reference: str | None = None,
    writer: str | None = None,
    covariates: str | Sequence[str] | None = None,
    groups: str | Sequence[str] = (),
    reference_levels: Mapping[str, str] | None = None,
    preset: str = "default",
    extras: str | Sequence[str] = (),
    course: str | None = None,
    unit: str = "row",
    seed: int = 0,
) -> Result:
    """Run MuPDAR on a table with one row per choice. Print the result, index it by table, or save it.

    Unless they are named, the natives are the rows marked in `is_reference` or else the group “English”,
    the writer is `writer_id`, and the covariate is `proficiency`, where the table has those columns.
    """

    def names(given: str | Sequence[str]) -> tuple[str, ...]:
        return (given,) if isinstance(given, str) else tuple(given)

    taken = {outcome, group, writer, *names(predictors)}
    writer = writer or ("writer_id" if "writer_id" in frame and "writer_id" not in taken else None)
    if covariates is None:
        covariates = ["proficiency"] if "proficiency" in frame and "proficiency" not in taken else []
    require_columns(frame, [*filter(None, [writer]), *names(covariates)])
    require_levels(frame, reference_levels or {})
    design = Design(outcome, group, "English", names(predictors), writer, names(covariates), unit=unit)
    options = Options(
        preset, (), names(groups), reference, reference_levels or {}, names(extras), course, seed
    )
    return analyse(frame, options.applied_to(design))
