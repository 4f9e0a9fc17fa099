from pathlib import Path

import click

from analysis.errors import Refusal
lazy from analysis.spreadsheets import write_table
lazy from annotator.queries.history import history_sheet
lazy from annotator.queries.phrase_table import PhraseTable
lazy from annotator.queries.snapshot import snapshot
lazy from annotator.queries.workbooks import frozen_sheets, live_sheets
lazy from annotator.site.boot import boot
lazy from annotator.site.terminal import existing_project


@click.command("export")
@click.argument("project")
@click.option("-o", "--output", required=True, type=click.Path(dir_okay=False, path_type=Path))
@click.option("--all", "everything", is_flag=True, help="Add the targets that are not yet coded.")
@click.option("--dataset", "number", type=click.IntRange(1, 2**31 - 1), help="Write this frozen dataset.")
@click.option("--codebook", is_flag=True, help="Write what the columns and values mean, and no codes.")
@click.option("--history", is_flag=True, help="Write every change of every value: who, when, from what.")
def command(
    project: str, output: Path, everything: bool, number: int | None, codebook: bool, history: bool
) -> None:
    """Write PROJECT's final codes to a CSV or XLSX file."""
    if (history and (everything or number or codebook)) or (everything and number):
        raise click.UsageError("--history goes with no other option, and --all does not go with --dataset.")

    boot()

    with snapshot(existing_project(project)) as found:
        table = None
        if history:
            sheets = [history_sheet(found, found.essays.all())]
        elif number is None:
            sheets = live_sheets(table := PhraseTable(found), everything=everything)
        elif dataset := found.datasets.filter(number=number).first():
            sheets = frozen_sheets(dataset)
        else:
            numbers = ", ".join(map(str, sorted(found.datasets.values_list("number", flat=True)))) or "none"
            raise Refusal(f"{found} has no dataset {number}. It has: {numbers}.", code="unknown_dataset")
        write_table(output, *(sheets[1:2] if codebook else sheets))
    summary = table.describe(everything=everything) if table and not codebook else ""
    click.echo(f"Wrote {output}. {summary}".strip())
