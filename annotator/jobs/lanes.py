"""What one worker is doing. Each kind of job has lanes of its own, so long runs hold up no import."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from django.db import DatabaseError, connection

from annotator.faults import fault_behind
from annotator.jobs.attempt import Attempt
from annotator.jobs.process import ChildProcess
from annotator.jobs.runner import claim, hand_back, heartbeat, record_crash, untidy_jobs
from annotator.models import Job

IDLE_SECONDS = 60  # a process keeps its libraries and the language model this long for the next job
logger = logging.getLogger(__name__)


@dataclass
class Lane:
    kind: str
    job_id: int | None = None
    attempt: Attempt | None = None
    process: ChildProcess | None = None
    idle_since: float = 0


class Lanes:
    def __init__(self) -> None:
        self.per_kind = 2
        self.freed = threading.Event()  # a lane is free again, so a waiting job may start
        self._lanes: list[Lane] = []
        self._lock = threading.Lock()
        self._closed = False

    @property
    def job_ids(self) -> list[int]:
        return [job_id for lane in self._lanes if (job_id := lane.job_id)]

    def offer(self, job: Job) -> None:
        """Start on the job if a lane is free. If none is, it waits in the database for a later sweep."""
        with self._lock:
            if self._closed or job.pk in self.job_ids:
                return
            own = [lane for lane in self._lanes if lane.kind == job.kind]
            lane = next((lane for lane in own if lane.job_id is None), None)
            if lane is None:
                if len(own) >= self.per_kind:
                    return
                self._lanes.append(lane := Lane(job.kind))
            lane.job_id = job.pk
        threading.Thread(target=self._work, args=(lane, job.pk), daemon=True).start()

    def _work(self, lane: Lane, job_id: int) -> None:
        try:
            with logging_errors():
                if job := claim(job_id):
                    self._run(lane, job)
                if untidy_jobs().filter(pk=job_id).exists():
                    self._process(lane).carry_out(f"clean {job_id}")
        finally:
            connection.close()
            ran = lane.attempt is not None
            lane.attempt, lane.idle_since, lane.job_id = None, time.monotonic(), None
            if ran:
                self.freed.set()

    def _run(self, lane: Lane, job: Job) -> None:
        lane.attempt = Attempt(job)
        with heartbeat(job):
            self._process(lane).carry_out(f"run {job.pk} {job.attempt}", still_wanted=lambda: _is_wanted(job))
        if not self._closed:
            connection.close_if_unusable_or_obsolete()
            record_crash(lane.attempt.own_row())  # finds no row if the job has ended

    def _process(self, lane: Lane) -> ChildProcess:
        with self._lock:
            if self._closed:
                raise SystemExit  # ends this thread only
            if lane.process and not lane.process.is_alive:
                lane.process.stop()
                lane.process = None
            lane.process = lane.process or ChildProcess("job")
            return lane.process

    def release_idle(self) -> None:
        with self._lock:
            for lane in self._lanes:
                if lane.process and lane.job_id is None and time.monotonic() - lane.idle_since > IDLE_SECONDS:
                    lane.process.stop()
                    lane.process = None

    def close(self) -> None:
        """Stop all work, and hand it back without counting a crash."""
        with self._lock:
            attempts = [attempt for lane in self._lanes if (attempt := lane.attempt)]
            self._closed = True
            for lane in self._lanes:
                if lane.process:
                    lane.process.stop()
        for attempt in attempts:
            hand_back(attempt.own_row())


def _is_wanted(job: Job) -> bool:
    try:
        connection.close_if_unusable_or_obsolete()
        own = Job.objects.filter(pk=job.pk, attempt=job.attempt)
        return own.exclude(status__in=[Job.Status.CANCELLED, Job.Status.WAITING]).exists()
    except DatabaseError:
        return True


@contextmanager
def logging_errors() -> Iterator[None]:
    """A worker outlives any error: what failed is still in the database for the next sweep."""
    try:
        yield
    except Exception as error:
        if fault := fault_behind(error):
            logger.error("A worker’s step failed and will be tried again. %s", fault.message)
        else:
            logger.exception("A worker’s step failed and will be tried again")


lanes = Lanes()
