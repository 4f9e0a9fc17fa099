from celery import shared_task
from django.db import connection

from annotator.actions.jobs import TASK_NAME
from annotator.jobs.runner import run_job


@shared_task(name=TASK_NAME)
def run_job_task(job_id: int) -> None:
    try:
        run_job(job_id)
    finally:
        connection.close()  # the thread may now be idle for days
