from pathlib import Path

import click


@click.command("export")
@click.argument("project")
@click.option("-o", "--output", required=True, type=click.Path(dir_okay=False, path_type=Path))
@click.option("--all", "everything", is_flag=True, help="Add the targets that are not yet coded.")
def command(project: str, output: Path, everything: bool) -> None:
    """Write PROJECT's final codes to a CSV or XLSX file."""
    from annotator.site.boot import boot

    boot()

    from analysis.spreadsheets import Sheet, write_table
    from annotator.queries.phrase_table import PhraseTable
    from annotator.site.terminal import existing_project

    table = PhraseTable(existing_project(project))
    write_table(output, Sheet("Codes", table.columns, table.export_rows(everything=everything)))
    click.echo(f"Wrote {output}. {table.tally.describe(everything=everything)}")
