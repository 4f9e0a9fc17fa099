import os
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from analysis.errors import Refusal

if TYPE_CHECKING:
    from pandas import DataFrame

    from analysis.mupdar import Design


@click.command("mupdar")
@click.argument("file", metavar="CODED", type=click.Path(dir_okay=False, path_type=Path))
@click.option(
    "-o", "--output", required=True, type=click.Path(file_okay=False, path_type=Path), help="A folder."
)
@click.option("--no-report", is_flag=True, help="Write the tables and draw nothing.")
@click.option("--outcome", metavar="COLUMN", help="What the writer chose.  [default: form]")
@click.option("--group", metavar="COLUMN", help="The groups to compare.  [default: l1]")
@click.option("--reference", metavar="VALUE", help="The group that sets the norm.  [default: English]")
@click.option("--writer", metavar="COLUMN", help="Who wrote the row.  [default: writer_id]")
@click.option("--predictors", metavar="COLUMN,COLUMN", help="[default: the fields of the coding scheme]")
def command(file: Path, output: Path, no_report: bool, **roles: str | None) -> None:
    """Run MuPDAR on a coded table.

    CODED has one row per noun phrase. For another alternation, name its columns with the options.
    """
    # On matrices this small, BLAS threads spend more time waiting for each other than they save.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from analysis.mupdar import analyse, write_results

    frame, design, notes = _read(file, **roles)
    try:
        result = analyse(frame, design)
    except Refusal as refusal:
        raise Refusal(f"{file.name}: {refusal.message}", code=refusal.code) from refusal
    if any((output / f"{name}.csv").resolve() == file.resolve() for name in result.tables):
        raise Refusal(f"The results would replace {file}. Choose another folder.", code="would_overwrite")
    result.summary["notes"][:0] = notes
    write_results(result, output, report=not no_report, title=f"MuPDAR of {file.name}")
    for sentence in result.summary["findings"]:
        click.echo(sentence)
    for note in result.summary["notes"]:
        click.echo(f"Note: {note}")
    click.echo(f"Wrote the tables to {output}." if no_report else f"Wrote {output / 'report.html'}.")


def _read(
    file: Path,
    outcome: str | None,
    group: str | None,
    reference: str | None,
    writer: str | None,
    predictors: str | None,
) -> tuple["DataFrame", "Design", list[str]]:
    from analysis.mupdar import Design
    from annotator.readers.coded import normalise_codes
    from annotator.readers.groups import language_name
    from annotator.readers.tables import read_table
    from annotator.scheme import default_scheme
    from annotator.scheme.roles import design_for

    scheme = default_scheme()
    articles = design_for(scheme)
    chosen = [name.strip() for name in (predictors or "").split(",") if name.strip()]
    named = [name for name in (outcome, group, writer, *chosen) if name]
    frame = read_table(file, expected=[*named, "np_id", "essay_id", "writer_id", "l1", "is_reference"])

    if outcome is None or _holds_articles(frame, outcome):
        given = list(frame.columns)
        frame, design = normalise_codes(frame, scheme, file.name), articles
        renamed = dict(zip(given, frame.columns, strict=True))
        group, writer = renamed.get(group or "", group), renamed.get(writer or "", writer)
        chosen = [renamed.get(name, name) for name in chosen]
        if reference and (group or design.group) == "l1":
            reference = language_name(reference)
    elif chosen:
        design = Design(outcome, articles.group, articles.reference, (), articles.writer, articles.covariates)
        for name in {outcome, *chosen}.intersection(frame.columns):
            frame[name] = frame[name].replace("NA", "")  # R's empty cell
    else:
        raise Refusal(f"Name the columns that predict {outcome} with --predictors.", code="no_predictors")

    if writer and writer not in frame:
        raise Refusal(f"{file.name} has no column named {writer}.", code="missing_column")
    _refuse_double_coding(frame, file)
    if group or reference:
        frame = frame.drop(columns="is_reference", errors="ignore")
    group, notes = group or design.group, []
    if not chosen:
        fields = [name for name in design.predictors if name not in (group, writer)]
        chosen = [name for name in fields if name in frame] or fields
        if absent := [name for name in fields if name not in chosen]:
            notes.append(f"Not used as predictors, because the table lacks them: {', '.join(absent)}.")
    taken = {design.outcome, group, writer, *chosen}
    design = replace(
        design,
        group=group,
        reference=reference or design.reference,
        writer=writer or (None if design.writer in taken else design.writer),
        predictors=tuple(chosen),
        covariates=tuple(name for name in design.covariates if name not in taken),
    )
    return frame, design, notes


def _holds_articles(frame: "DataFrame", outcome: str) -> bool:
    """Another alternation may call its outcome “form” too."""
    from annotator.scheme import default_scheme

    scheme = default_scheme()
    field = scheme.by_id[scheme.outcome]
    if outcome not in frame or scheme.field_spelled(outcome) != field:
        return False
    return len({field.level_spelled(cell) for cell in frame[outcome].unique()} - {None}) > 1


def _refuse_double_coding(frame: "DataFrame", file: Path) -> None:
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
