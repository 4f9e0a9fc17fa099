import logging
from functools import partial
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone
lazy from celery import current_app

from annotator.errors import Conflict
from annotator.models import Job, Project

TASK_NAME = "npcoder.run_job"
logger = logging.getLogger(__name__)


def create_job(
    project: Project,
    kind: str,
    *,
    title: str,
    by: User | None,
    arguments: dict[str, Any] | None = None,
    in_command: bool = False,
) -> Job:
    """Record work for the module `annotator.jobs.<kind>`, and tell a worker once it is committed."""
    job = Job.objects.create(
        project=project,
        kind=kind,
        title=title,
        arguments=arguments or {},
        created_by=by,
        in_command=in_command,
    )
    if not in_command:
        transaction.on_commit(partial(nudge_worker, job))
    return job


def cancel_job(job: Job) -> None:
    """The job's next write is refused, and its worker then stops it and clears up."""
    Job.objects.filter(pk=job.pk, status__in=Job.UNFINISHED).update(
        status=Job.Status.CANCELLED, finished_at=timezone.now()
    )
    job.refresh_from_db()
    if job.status != Job.Status.CANCELLED:
        raise Conflict("The job ended before it could be cancelled.", code="job_ended")


def retry_job(job: Job) -> None:
    if not job.is_finished:
        return  # a second click
    if not job.can_retry:
        raise Conflict("This job cannot be tried again. Start a new one.", code="no_retry")
    Job.objects.filter(pk=job.pk, status=job.status, attempt=job.attempt).update(
        status=Job.Status.WAITING,
        crashes=0,
        done=0,
        total=0,
        message="",
        error="",
        finished_at=None,
        heartbeat_at=timezone.now(),
    )
    job.refresh_from_db()
    transaction.on_commit(partial(nudge_worker, job))


def nudge_worker(job: Job) -> None:
    try:
        current_app.send_task(TASK_NAME, args=[job.pk], retry=False, ignore_result=True)
    except Exception as error:  # each transport has errors of its own
        logger.warning("The broker did not take job %s, which a worker’s sweep will find: %s", job.pk, error)
