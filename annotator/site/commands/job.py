import os
import sys
from pathlib import Path

import click
lazy import django
lazy from django.db import connection

lazy from annotator.jobs.attempt import Attempt
lazy from annotator.jobs.lanes import logging_errors
lazy from annotator.jobs.process import orders
lazy from annotator.jobs.runner import clean_up, perform
lazy from annotator.models import Job

NICENESS = 10  # people who are saving codes come first


@click.command("job", hidden=True)
@click.argument("scratch", type=Path)
def command(scratch: Path) -> None:
    """Do the jobs that a worker orders. See annotator.jobs.process."""
    django.setup()

    import annotator.site.celery  # noqa: F401  (a job may start another)

    if sys.platform != "win32":
        os.nice(NICENESS)
    for order in orders(scratch):
        with logging_errors():
            match order.split():
                case ["run", job_id, attempt]:
                    if (
                        job := Job.objects.select_related("project")
                        .filter(pk=job_id, attempt=attempt)
                        .first()
                    ):
                        perform(Attempt(job))
                case ["clean", job_id]:
                    clean_up(int(job_id))
        connection.close()
