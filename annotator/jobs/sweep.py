"""Picks up jobs whose message was lost or whose worker died."""

import logging
import threading
import time
from datetime import timedelta

from django.db import close_old_connections
from django.utils import timezone

from annotator.actions.checkpoint import checkpoint
from annotator.actions.jobs import nudge_worker
from annotator.jobs.runner import clean_up
from annotator.models import Job

SWEEP_SECONDS = 5
SILENCE = timedelta(seconds=35)
MOST_ATTEMPTS = 3
logger = logging.getLogger(__name__)


def sweep() -> None:
    now = timezone.now()
    silent = Job.objects.filter(status__in=Job.UNFINISHED, heartbeat_at__lt=now - SILENCE)
    for job in list(silent):
        still_silent = silent.filter(pk=job.pk)  # another worker may be sweeping too
        if error := _reason_to_give_up(job):
            if still_silent.update(status=Job.Status.FAILED, error=error, finished_at=now):
                clean_up(job.pk)
        elif still_silent.update(status=Job.Status.WAITING, heartbeat_at=now):
            nudge_worker(job)


def _reason_to_give_up(job: Job) -> str:
    if job.in_command:
        return "The command that was doing this job ended before it had finished. Run it again."
    if job.attempt >= MOST_ATTEMPTS:
        return f"The worker stopped {job.attempt} times during this job. It may have run out of memory."
    return ""


def start_sweeping() -> None:
    def sweep_forever() -> None:
        while True:
            try:
                close_old_connections()
                sweep()
                checkpoint()
            except Exception:
                logger.exception("The sweep failed, and will be tried again")
            time.sleep(SWEEP_SECONDS)

    threading.Thread(target=sweep_forever, name="sweep", daemon=True).start()
