from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

lazy from annotator.actions.imports import start_local_import
lazy from annotator.actions.projects import create_project
lazy from annotator.actions.tools import start_due_profile
lazy from annotator.jobs.import_preview import Preview, make_preview
lazy from annotator.jobs.runner import run_job
lazy from annotator.models import Project
lazy from annotator.readers.choices import Choices
lazy from annotator.site.boot import boot
lazy from annotator.site.terminal import run_here

COUNT = click.IntRange(min=1)
PROBLEMS_SHOWN = 20  # a preview lists them all


def _pairs(context: click.Context, option: click.Parameter, given: Sequence[str]) -> list[tuple[str, str]]:
    split = str.rpartition if option.name == "columns" else str.partition
    pairs = [(name.strip(), value.strip()) for name, _, value in (split(pair, "=") for pair in given)]
    if not all(name and "=" in pair for (name, _), pair in zip(pairs, given, strict=True)):
        raise click.BadParameter(f"write it as {option.metavar}")
    return pairs


@click.command("import")
@click.argument("project")
@click.argument("files", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--preview", is_flag=True, help="Show what would be imported, and store nothing.")
@click.option("--source", default="", help="Corpus name. Default: the source column, else from the files.")
@click.option("--coder", default="", help="Whose work a coded table is. Default: the coder column.")
@click.option(
    "--column",
    "columns",
    multiple=True,
    callback=_pairs,
    metavar="HEADER=ROLE",
    help="Say what a column holds, as in 'Essay body=text', or 'Level=other' for metadata.",
)
@click.option("--l1", multiple=True, help="Keep this first language. Filters may be repeated.")
@click.option("--level", "--proficiency", "proficiency", multiple=True, help="Keep this proficiency level.")
@click.option("--topic", multiple=True, help="Keep this topic.")
@click.option("--where", multiple=True, callback=_pairs, metavar="COLUMN=VALUE", help="Keep this metadata.")
@click.option("--min-words", type=COUNT, help="Leave out shorter essays.")
@click.option("--max-words", type=COUNT, help="Leave out longer essays.")
@click.option("--english-only", is_flag=True, help="Leave out essays that do not look like English.")
@click.option("--sample", type=COUNT, metavar="N", help="Draw essays with about N noun phrases per L1.")
@click.option("--cap", type=COUNT, metavar="N", help="Take only the first N noun phrases of each essay.")
@click.option("--seed", type=click.IntRange(0, 10**9), default=1, help="The sample's seed. Default: 1.")
def command(project: str, files: tuple[Path, ...], preview: bool, **options: Any) -> None:
    """Add essays or a coded table to PROJECT, which is made if it is new.

    FILES may be tables, texts, Word documents, a published corpus's files, folders and zips.
    """
    boot()

    choices = Choices(**_choices(options))
    existing = Project.objects.named(project)
    if preview:
        return _show(make_preview(existing or Project(), files, choices, lambda *progress: None))
    target = existing or create_project(project, lead=None)
    job = start_local_import(target, files, **choices.to_data())
    try:
        run_here(job)
    except BaseException:
        if existing is None and not target.essays.exists():
            target.delete()
        raise
    warnings = job.result["warnings"]
    for warning in warnings[:PROBLEMS_SHOWN]:
        click.echo(warning, err=True)
    if len(warnings) > PROBLEMS_SHOWN:
        click.echo(f"The import’s page in npcoder lists {len(warnings) - PROBLEMS_SHOWN:,} more.", err=True)
    click.echo(job.message)
    if (profile := start_due_profile(target, in_command=True)) and profile.in_command:
        run_job(profile.pk)  # no worker may be running; if this fails, the next one tries again


def _choices(options: dict[str, Any]) -> dict[str, Any]:
    keep = {name: list(values) for name in ("l1", "proficiency", "topic") if (values := options.pop(name))}
    for name, value in options.pop("where"):
        keep.setdefault(name, []).append(value)
    names = {name: options[name].strip() for name in ("source", "coder")}
    return options | names | {"keep": keep, "columns": dict(options["columns"])}


def _show(preview: Preview) -> None:
    lines = [*preview.formats, *(f"Corpus: {source}" for source in preview.sources)]
    for table in preview.tables:
        lines.append(f"Columns of {table['name']}: " + ", ".join(f"{a}={b}" for a, b in table["columns"]))
    if preview.groups:
        lines += ["", *_aligned(_group_rows(preview)), ""]
    if preview.edits:
        lines += [
            *_aligned(
                [("Row", "Phrase", "Field", "Now", "Becomes"), *(edit[:5] for edit in preview.edits)],
                text_columns=5,
            ),
            "",
        ]
    click.echo("\n".join([*lines, *preview.problems, *preview.summary]))
    if preview.error:
        raise click.ClickException(preview.error)
    click.echo("This was a preview. Nothing was stored.")


def _group_rows(preview: Preview) -> list[Sequence[str]]:
    totals = ["essays", "writers", "words"] + ["phrases"] * any(group["phrases"] for group in preview.groups)
    rows: list[Sequence[str]] = [["L1", *(level or "no level" for level in preview.levels), *totals]]
    for group in preview.groups:
        name = (group["l1"] or "not given") + " (from nationality)" * group["from_nationality"]
        rows.append([name, *(f"{count:,}" for count in (*group["by_level"], *map(group.get, totals)))])
    return rows


def _aligned(rows: Sequence[Sequence[str]], text_columns: int = 1) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    pads = [str.ljust if position < text_columns else str.rjust for position in range(len(widths))]
    return [
        "  ".join(pad(cell, width) for pad, cell, width in zip(pads, row, widths, strict=True)).rstrip()
        for row in rows
    ]
