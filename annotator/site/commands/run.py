from pathlib import Path

import click


@click.command("run")
@click.argument("project")
@click.option("-o", "--output", required=True, type=click.Path(file_okay=False, path_type=Path))
@click.option("--with-suggestions", is_flag=True, help="A trial run: suggestions stand in for missing codes.")
def command(project: str, output: Path, with_suggestions: bool) -> None:
    """Freeze PROJECT's final codes, run MuPDAR and save the results in a folder."""
    from annotator.site.boot import boot

    boot()

    from annotator.actions.datasets import freeze_dataset
    from annotator.actions.runs import start_run
    from annotator.site.terminal import existing_project, run_here

    studied = existing_project(project)
    output.mkdir(parents=True, exist_ok=True)
    dataset = freeze_dataset(studied, by=None, with_suggestions=with_suggestions)
    click.echo(" ".join([f"Dataset {dataset.number} holds {dataset.rows:,} noun phrases.", *dataset.notes]))
    run = start_run(dataset, by=None, in_command=True)
    run_here(run.job)
    for file in run.job.files.iterator(chunk_size=1):
        (output / file.name).write_bytes(file.read())
    click.echo(f"The report is {output / 'report.html'}")
