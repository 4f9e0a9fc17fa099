from pathlib import Path

import click


@click.command("import")
@click.argument("project")
@click.argument("files", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--source", default="", help="Corpus name. Default: the source column, else the file's name.")
@click.option("--coder", default="", help="Whose work a coded table is. Default: the coder column.")
def command(project: str, files: tuple[Path, ...], source: str, coder: str) -> None:
    """Add essays or a coded table to PROJECT, which is made if it is new."""
    from annotator.site.boot import boot

    boot()

    from annotator.actions.imports import start_local_import
    from annotator.actions.projects import create_project
    from annotator.models import Project
    from annotator.site.terminal import run_here

    existing = Project.objects.named(project)
    target = existing or create_project(project, lead=None)
    job = start_local_import(target, files, source=source, coder=coder)
    try:
        run_here(job)
    except BaseException:
        if existing is None and not target.essays.exists():
            target.delete()
        raise
    for warning in job.result["warnings"]:
        click.echo(warning, err=True)
    click.echo(job.message)
