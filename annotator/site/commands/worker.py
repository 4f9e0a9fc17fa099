import click


@click.command("worker")
@click.option("--jobs", default=3, show_default=True, type=click.IntRange(1), help="Jobs to run at once.")
@click.option("--supervised", is_flag=True, hidden=True)
def command(jobs: int, supervised: bool) -> None:
    """Run a Celery worker. `serve` starts one by itself."""
    from annotator.site.boot import boot
    from annotator.site.supervisor import exit_with_supervisor

    if supervised:
        exit_with_supervisor()
    boot()

    from annotator.jobs.sweep import start_sweeping
    from annotator.site.celery import app

    start_sweeping()
    # Threads work on every platform, and share one copy of the spaCy model.
    quiet = ["--without-gossip", "--without-mingle", "--without-heartbeat", "--loglevel=WARNING"]
    app.worker_main(["--quiet", "worker", "--pool=threads", f"--concurrency={jobs}", *quiet])
