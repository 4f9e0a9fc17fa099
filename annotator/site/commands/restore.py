from pathlib import Path

import click

lazy from annotator.models import Project
lazy from annotator.site.boot import start_django
lazy from annotator.site.restore import restore
lazy from annotator.site.terminal import stop_on_sigterm_as_on_ctrl_c


@click.command("restore")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--replace", is_flag=True, help="Replace the projects and accounts that are there now.")
def command(file: Path, replace: bool) -> None:
    """Bring back all projects and accounts from a backup."""
    stop_on_sigterm_as_on_ctrl_c()
    start_django()

    made = restore(file, replace=replace)
    names = ", ".join(Project.objects.values_list("name", flat=True)) or "none"
    click.echo(f"Restored the backup of {made}. Projects: {names}.")
