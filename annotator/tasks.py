from celery import shared_task
from django.db import close_old_connections

from annotator.actions.jobs import TASK_NAME
from annotator.jobs.lanes import lanes, logging_errors
from annotator.jobs.runner import startable_jobs


@shared_task(name=TASK_NAME)
def start_job(job_id: int) -> None:
    """Returns at once, so that no message waits behind a long job."""
    with logging_errors():
        close_old_connections()
        if job := startable_jobs().filter(pk=job_id).first():
            lanes.offer(job)
