import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from annotator.models import Job, JobFile

Progress = Callable[[int, int, str], None]
SECONDS_BETWEEN_REPORTS = 0.3


class Superseded(Exception):
    """The job was cancelled, or handed to another worker."""


class Attempt:
    """One worker's try at a job. Its writes count only while the job is still its own."""

    def __init__(self, job: Job, on_progress: Progress | None = None) -> None:
        self.job = job
        self._on_progress = on_progress
        self._reported_at = 0.0

    def own_row(self) -> QuerySet[Job]:
        return Job.objects.filter(pk=self.job.pk, attempt=self.job.attempt, status=Job.Status.RUNNING)

    def update(self, **changes: Any) -> None:
        if not self.own_row().update(heartbeat_at=timezone.now(), **changes):
            raise Superseded

    def progress(self, done: int, total: int, message: str) -> None:
        if message == self.job.message and time.monotonic() - self._reported_at < SECONDS_BETWEEN_REPORTS:
            return
        self._reported_at, self.job.message = time.monotonic(), message
        self.update(done=done, total=total, message=message)
        if self._on_progress:
            self._on_progress(done, total, message)

    @contextmanager
    def writing(self) -> Iterator[None]:
        """A transaction that a worker given up for dead cannot enter."""
        with transaction.atomic():
            self.update()
            yield
            self.own_row().update(heartbeat_at=timezone.now())  # no heartbeat got past this transaction

    def finish(self, message: str, result: dict[str, Any], *, files: Path | None = None) -> None:
        """Store the outcome, with every file in the folder `files`."""
        outputs = [
            JobFile(job=self.job, name=path.name, compressed=zlib.compress(path.read_bytes(), 3))
            for path in (sorted(files.iterdir()) if files else [])
        ]
        with transaction.atomic():
            self.update(status=Job.Status.DONE, message=message, result=result, finished_at=timezone.now())
            JobFile.objects.bulk_create(outputs)
