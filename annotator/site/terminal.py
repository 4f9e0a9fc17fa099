"""What the commands that work on a project share."""

import signal
import sys

import click

from analysis.errors import Refusal
lazy from annotator.jobs.runner import run_job
lazy from annotator.models import Job, Project


def existing_project(name: str) -> Project:
    project = Project.objects.named(name)
    if project is None:
        known = ", ".join(Project.objects.values_list("slug", flat=True)) or "none yet"
        raise Refusal(f"There is no project “{name}”. Projects: {known}.", code="unknown_project")
    return project


def stop_on_sigterm_as_on_ctrl_c() -> None:
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.default_int_handler)


def run_here(job: Job) -> None:
    """Do a job in this process, so that no server has to be running."""

    def show(done: int, total: int, message: str) -> None:
        click.echo(f"\r\x1b[K{message} ({done:,} of {total:,})", nl=False, err=True)

    stop_on_sigterm_as_on_ctrl_c()
    interactive = sys.stderr.isatty()
    run_job(job.pk, on_progress=show if interactive else None)
    if interactive:
        click.echo("\r\x1b[K", nl=False, err=True)
    job.refresh_from_db()
    if job.status != job.Status.DONE:
        raise Refusal(job.error or "The job was cancelled.", code="job_failed")
