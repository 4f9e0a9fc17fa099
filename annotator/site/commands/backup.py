from pathlib import Path

import click

lazy from analysis.errors import Refusal
lazy from annotator.backup.schema import applied_migrations
lazy from annotator.backup.writing import write_backup
lazy from annotator.site.boot import start_django
lazy from annotator.site.home import DATABASE_FILE, home_folder
lazy from annotator.site.terminal import stop_on_sigterm_as_on_ctrl_c


@click.command("backup")
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--replace", is_flag=True, help="Replace FILE if it exists.")
def command(file: Path, replace: bool) -> None:
    """Save all projects and accounts to FILE. People can go on working."""
    if file.resolve() == home_folder() / DATABASE_FILE:
        raise Refusal(f"{file} is the database itself. Choose another name.", code="file_exists")
    if file.exists() and not replace:
        raise Refusal(f"{file} exists. Choose another name, or add --replace.", code="file_exists")
    if not file.parent.is_dir():
        raise Refusal(f"The folder {file.parent} does not exist.", code="no_folder")
    stop_on_sigterm_as_on_ctrl_c()
    start_django()  # with no migration: a backup is what one wants before an upgrade

    if not applied_migrations():
        raise Refusal(f"There is nothing to back up: the database of {home_folder()} has never been used.")
    tables = write_backup(file)
    counts = ", ".join(f"{n}s: {tables[f'annotator.{n}'].rows:,}" for n in ("project", "essay", "coding"))
    click.echo(f"Wrote {file} ({counts}).")
