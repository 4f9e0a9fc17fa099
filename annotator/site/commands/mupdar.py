import os
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import click
lazy from pandas import DataFrame

from analysis.errors import Refusal
from analysis.mupdar import Design, Options
from annotator.site.run_options import run_options
lazy from analysis.mupdar import analyse, write_bundle, write_results
lazy from analysis.mupdar.output import earlier_results
lazy from analysis.mupdar.sample import require_levels
lazy from annotator.readers.coded import normalise_codes
lazy from annotator.readers.run_options import in_scheme_terms
lazy from annotator.readers.tables import read_table
lazy from annotator.scheme import default_scheme
lazy from annotator.scheme.roles import design_for


@click.command("mupdar")
@click.argument("file", metavar="CODED", type=click.Path(dir_okay=False, path_type=Path))
@click.option(
    "-o", "--output", required=True, type=click.Path(file_okay=False, path_type=Path), help="A folder."
)
@click.option("--no-report", is_flag=True, help="Write the tables and draw nothing.")
@click.option("--outcome", metavar="COLUMN", help="What the writer chose.  [default: form]")
@click.option("--group", metavar="COLUMN", help="The groups to compare.  [default: l1]")
@click.option("--writer", metavar="COLUMN", help="Who wrote the row.  [default: writer_id]")
@run_options
def command(
    file: Path,
    output: Path,
    no_report: bool,
    bundle: bool,
    outcome: str | None,
    group: str | None,
    writer: str | None,
    **chosen: Any,
) -> None:
    """Run MuPDAR on a coded table.

    CODED has one row per noun phrase. For another alternation, name its columns with the options.
    """
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # saves starting threads that would not be used

    frame, design, options, notes = _read(file, outcome, group, writer, Options(**chosen))
    try:
        require_levels(frame, options.reference_levels)
        result = analyse(frame, options.applied_to(design), notes=notes)
    except Refusal as refusal:
        raise Refusal(f"{file.name}: {refusal.message}", code=refusal.code) from refusal
    replaced = [*earlier_results(output), *(output / f"{name}.csv" for name in result.tables)]
    if file.resolve() in [path.resolve() for path in [*replaced, output / "tables.xlsx"]]:
        raise Refusal(f"The results would replace {file}. Choose another folder.", code="would_overwrite")
    write_results(result, output, report=not no_report, title=f"MuPDAR of {file.name}")
    if bundle:
        write_bundle(result, output, file)
    click.echo(repr(result))
    click.echo(f"Wrote the tables to {output}." if no_report else f"Wrote {output / 'report.html'}.")


def _read(
    file: Path, outcome: str | None, group: str | None, writer: str | None, options: Options
) -> tuple[DataFrame, Design, Options, list[str]]:
    scheme = default_scheme()
    articles = design_for(scheme)
    named = [outcome, group, writer, options.course, *options.predictors, *options.reference_levels]
    known = [
        "np_id",
        "essay_id",
        "writer_id",
        "l1",
        "is_reference",
        f"{outcome or articles.outcome}_corrected",
    ]
    frame = read_table(file, expected=[*filter(None, named), *known])

    if outcome is None or _holds_articles(frame, outcome):
        given = list(frame.columns)
        frame, design = normalise_codes(frame, scheme, file.name), articles
        renamed = dict(zip(given, frame.columns, strict=True))
        group, writer = renamed.get(group or "", group), renamed.get(writer or "", writer)
        options = in_scheme_terms(options, scheme, renamed, by_l1=(group or design.group) == "l1")
        frame = frame.rename(columns={known[-1]: design.corrected})
        if design.corrected in frame:
            frame[design.corrected] = frame[design.corrected].map(_corrected_form)
    elif options.predictors:
        design = Design(outcome, articles.group, articles.reference, (), articles.writer, articles.covariates)
        for name in {outcome, design.corrected, *options.predictors}.intersection(frame.columns):
            frame[name] = frame[name].replace("NA", "")  # R's empty cell
    else:
        raise Refusal(f"Name the columns that predict {outcome} with --predictors.", code="no_predictors")

    if writer and writer not in frame:
        raise Refusal(f"{file.name} has no column named {writer}.", code="missing_column")
    _refuse_double_coding(frame, file)
    flag = None if group else design.reference_flag
    group, predictors, notes = group or design.group, list(options.predictors), []
    if not predictors:
        fields = [name for name in design.predictors if name not in (group, writer)]
        predictors = [name for name in fields if name in frame] or fields
        if absent := [name for name in fields if name not in predictors]:
            notes.append(f"Not used as predictors, because the table lacks them: {', '.join(absent)}.")
    taken = {design.outcome, group, writer, *predictors}
    design = replace(
        design,
        group=group,
        reference_flag=flag,
        writer=writer or (None if design.writer in taken else design.writer),
        predictors=tuple(predictors),
        covariates=tuple(name for name in design.covariates if name not in taken),
    )
    return frame, design, options, notes


@cache
def _corrected_form(spelling: str) -> str:
    """A teacher may write “my”, which is no mistake in the file; the analysis counts those in a note."""
    scheme = default_scheme()
    level = scheme.by_id[scheme.outcome].level_spelled(spelling) if spelling else None
    return level.name if level else "" if spelling == "NA" else spelling


def _holds_articles(frame: DataFrame, outcome: str) -> bool:
    """Another alternation may call its outcome “form” too."""
    scheme = default_scheme()
    field = scheme.by_id[scheme.outcome]
    if outcome not in frame or scheme.field_spelled(outcome) != field:
        return False
    return len({field.level_spelled(cell) for cell in frame[outcome].unique()} - {None}) > 1


def _refuse_double_coding(frame: DataFrame, file: Path) -> None:
    if "coder" not in frame or "np_id" not in frame:
        return
    keys = [name for name in ("source", "essay_id", "np_id") if name in frame]
    again = frame.duplicated(keys) & (frame["np_id"] != "")
    if again.any():
        raise Refusal(
            f"{file.name}, row {again.idxmax()}: phrase {frame['np_id'][again].iloc[0]} is coded more than "
            "once, and would count twice. Keep one final row for each phrase.",
            code="double_coded",
        )
