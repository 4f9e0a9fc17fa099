from pathlib import Path
from typing import Any

import click

from analysis.mupdar import Options
from annotator.site.run_options import run_options
lazy from analysis.mupdar.output import BUNDLE, clear_results
lazy from annotator.actions.datasets import freeze_dataset
lazy from annotator.actions.runs import checked_design, start_run
lazy from annotator.readers.run_options import in_scheme_terms
lazy from annotator.site.boot import boot
lazy from annotator.site.terminal import existing_project, run_here


@click.command("run")
@click.argument("project")
@click.option("-o", "--output", required=True, type=click.Path(file_okay=False, path_type=Path))
@click.option("--with-suggestions", is_flag=True, help="A trial run: suggestions stand in for missing codes.")
@run_options
def command(project: str, output: Path, with_suggestions: bool, bundle: bool, **chosen: Any) -> None:
    """Freeze PROJECT's final codes, run MuPDAR and save the results in a folder."""
    boot()

    studied = existing_project(project)
    options = in_scheme_terms(Options(**chosen), studied.scheme, {})
    checked_design(studied, studied.scheme, options)
    output.mkdir(parents=True, exist_ok=True)
    dataset = freeze_dataset(studied, by=None, with_suggestions=with_suggestions)
    click.echo(" ".join([f"Dataset {dataset.number} holds {dataset.rows:,} noun phrases.", *dataset.notes]))
    run = start_run(dataset, by=None, in_command=True, options=options)
    run_here(run.job)
    clear_results(output)
    for file in run.job.files.exclude(name="" if bundle else BUNDLE).iterator(chunk_size=1):
        (output / file.name).write_bytes(file.read())
    for sentence in [
        *(f"Warning: {text}" for text in run.job.result["warnings"]),
        *run.job.result["findings"],
    ]:
        click.echo(sentence)
    click.echo(f"The report is {output / 'report.html'}")
