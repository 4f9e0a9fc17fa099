import logging
from functools import partial
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction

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


def nudge_worker(job: Job) -> None:
    from celery import current_app

    try:
        current_app.send_task(TASK_NAME, args=[job.pk], retry=False, ignore_result=True)
    except Exception as error:  # each transport has errors of its own
        logger.warning("The broker did not take job %s, which the sweep will send again: %s", job.pk, error)
