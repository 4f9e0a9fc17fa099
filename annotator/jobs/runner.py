"""A job's life: claimed, performed, and cleared up after. Each step is won by a conditional UPDATE."""

import logging
import threading
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager, suppress
from importlib import import_module
from importlib.util import find_spec

from django.conf import settings
from django.db import DatabaseError, connection
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from analysis.errors import Refusal
from annotator.actions.checkpoint import checkpoint
from annotator.faults import BUSY, COLLISION, UNREACHABLE, fault_behind
from annotator.jobs.attempt import Attempt, Progress, Superseded
from annotator.models.jobs import RETRY_PERIOD, Job, silent_since

MOST_CRASHES = 3
BEATS_PER_SILENCE = 10
logger = logging.getLogger(__name__)


def run_job(job_id: int, *, on_progress: Progress | None = None) -> None:
    """Do a waiting job from start to end in this process."""
    if job := claim(job_id):
        try:
            with heartbeat(job):
                perform(Attempt(job, on_progress))
        finally:
            clean_up(job_id)


def claim(job_id: int) -> Job | None:
    """Of two workers that want one job, only one gets it."""
    job = Job.objects.select_related("project").filter(pk=job_id).first()
    if job is None:
        return None
    waiting = _not_being_cleared().filter(pk=job_id, attempt=job.attempt, status=Job.Status.WAITING)
    job.status, job.attempt = Job.Status.RUNNING, job.attempt + 1
    won = waiting.update(
        status=job.status, attempt=job.attempt, leftovers=Job.Leftovers.WORK, heartbeat_at=timezone.now()
    )
    return job if won else None


def perform(attempt: Attempt) -> None:
    try:
        import_module(f"annotator.jobs.{attempt.job.kind}").run(attempt)
    except Superseded:
        pass
    except Refusal as refusal:
        _end(attempt, Job.Status.FAILED, refusal.message)
    except KeyboardInterrupt:
        _end(attempt, Job.Status.CANCELLED)
        raise
    except Exception as error:
        fault = fault_behind(error)
        passing = fault in (BUSY, COLLISION, UNREACHABLE) or isinstance(error, BrokenExecutor)
        if passing and not attempt.job.in_command:
            raise  # counts as a crash, so the job gets another attempt
        if fault is None:
            logger.exception("Job %s failed", attempt.job.pk)
        reason = fault.message if fault else f"The job stopped on an unexpected error: {error!r}"
        _end(attempt, Job.Status.FAILED, reason)
    else:
        _end(attempt, Job.Status.DONE)


def _end(attempt: Attempt, status: Job.Status, error: str = "") -> None:
    storable = error.replace("\0", "").encode(errors="replace").decode()  # it may quote a damaged file
    attempt.own_row().update(status=status, error=storable, finished_at=timezone.now())


def hand_back(running: QuerySet[Job]) -> None:
    """Let the next worker go on with jobs that were stopped on purpose."""
    running.update(status=Job.Status.WAITING, heartbeat_at=timezone.now())


def record_crash(running: QuerySet[Job]) -> None:
    now = timezone.now()
    running.filter(crashes__gte=MOST_CRASHES - 1).update(
        status=Job.Status.FAILED,
        error=f"The worker stopped {MOST_CRASHES} times during this job. It may have run out of memory.",
        finished_at=now,
    )
    running.update(status=Job.Status.WAITING, crashes=F("crashes") + 1, heartbeat_at=now)


def _not_being_cleared() -> QuerySet[Job]:
    return Job.objects.exclude(leftovers=Job.Leftovers.CLEARING, heartbeat_at__gte=silent_since())


def startable_jobs() -> QuerySet[Job]:
    return _not_being_cleared().filter(status=Job.Status.WAITING, in_command=False)


def _past_retrying() -> Q:
    # The margin lets a retry that was allowed at the last moment get under way.
    return Q(status=Job.Status.DONE) | Q(in_command=True) | Q(finished_at__lt=silent_since() - RETRY_PERIOD)


def untidy_jobs() -> QuerySet[Job]:
    unswept = Q(leftovers__in=[Job.Leftovers.WORK, Job.Leftovers.CLEARING])
    expired = Q(leftovers=Job.Leftovers.INPUTS) & _past_retrying()
    return _not_being_cleared().filter(unswept | expired).exclude(status__in=Job.UNFINISHED)


def clean_up(job_id: int) -> None:
    """Remove what an ended job left. A retry waits for this, or it would lose its own work to it."""
    if (
        not untidy_jobs()
        .filter(pk=job_id)
        .update(leftovers=Job.Leftovers.CLEARING, heartbeat_at=timezone.now())
    ):
        return
    job = Job.objects.get(pk=job_id)
    for_good = Job.objects.filter(_past_retrying(), pk=job_id).exists()
    name = f"annotator.jobs.{job.kind}"
    module = import_module(name) if find_spec(name) else None
    with heartbeat(job):
        for step in ("clean_up", "discard_inputs") if for_good else ("clean_up",):
            if hasattr(module, step):
                getattr(module, step)(job)
    Job.objects.filter(pk=job_id, leftovers=Job.Leftovers.CLEARING).update(
        leftovers=Job.Leftovers.NONE if for_good else Job.Leftovers.INPUTS
    )


@contextmanager
def heartbeat(job: Job) -> Iterator[None]:
    """Show that the job is alive, also during one long step that reports no progress."""
    ended = threading.Event()

    def beat() -> None:
        while not ended.wait(settings.JOB_SILENCE_SECONDS / BEATS_PER_SILENCE):
            with suppress(DatabaseError):  # the job's own next write meets it too
                connection.close_if_unusable_or_obsolete()
                Job.objects.filter(pk=job.pk, attempt=job.attempt).update(heartbeat_at=timezone.now())
                checkpoint()
        connection.close()

    threading.Thread(target=beat, daemon=True).start()
    try:
        yield
    finally:
        ended.set()
