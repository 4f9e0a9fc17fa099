import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module

from django.db import DatabaseError, connection
from django.db.models import F
from django.utils import timezone

from analysis.errors import Refusal
from annotator.actions.checkpoint import checkpoint
from annotator.jobs.attempt import Attempt, Progress, Superseded
from annotator.models import Job

HEARTBEAT_SECONDS = 5
logger = logging.getLogger(__name__)


def run_job(job_id: int, *, on_progress: Progress | None = None) -> None:
    # Of two messages for one job, only one wins this UPDATE.
    waiting = Job.objects.filter(pk=job_id, status=Job.Status.WAITING)
    if not waiting.update(status=Job.Status.RUNNING, attempt=F("attempt") + 1, heartbeat_at=timezone.now()):
        return
    attempt = Attempt(Job.objects.select_related("project").get(pk=job_id), on_progress)
    try:
        with _heartbeat(attempt):
            import_module(f"annotator.jobs.{attempt.job.kind}").run(attempt)
    except Superseded:
        pass
    except Refusal as refusal:
        _end(attempt, Job.Status.FAILED, refusal.message)
    except KeyboardInterrupt:
        _end(attempt, Job.Status.CANCELLED)
        raise
    except Exception as error:
        logger.exception("Job %s failed", job_id)
        _end(attempt, Job.Status.FAILED, f"The job stopped on an unexpected error: {error}")
    finally:
        clean_up(job_id)


def clean_up(job_id: int) -> None:
    job = Job.objects.filter(pk=job_id).exclude(status__in=Job.UNFINISHED).first()
    if job and (tidy := getattr(import_module(f"annotator.jobs.{job.kind}"), "clean_up", None)):
        tidy(job)


def _end(attempt: Attempt, status: Job.Status, error: str = "") -> None:
    attempt.own_row().update(status=status, error=error, finished_at=timezone.now())


@contextmanager
def _heartbeat(attempt: Attempt) -> Iterator[None]:
    """Show that the job is alive, also during one long step that reports no progress."""
    ended = threading.Event()

    def beat() -> None:
        while not ended.wait(HEARTBEAT_SECONDS):
            with suppress(DatabaseError, Superseded):  # the job's own next write meets these too
                attempt.update()
                checkpoint()
        connection.close()

    threading.Thread(target=beat, daemon=True).start()
    try:
        yield
    finally:
        ended.set()
