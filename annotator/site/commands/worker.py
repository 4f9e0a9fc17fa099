import click

lazy from annotator.site.boot import boot
lazy from annotator.site.worker import work


@click.command("worker")
@click.option(
    "--jobs", default=2, show_default=True, type=click.IntRange(1), help="Jobs of each kind to run at once."
)
@click.option("--supervised", is_flag=True, hidden=True)
def command(jobs: int, supervised: bool) -> None:
    """Run a Celery worker. `serve` starts one by itself."""
    boot()

    work(jobs_per_kind=jobs, supervised=supervised)
