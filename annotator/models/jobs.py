import zlib
from datetime import datetime, timedelta

from django.conf import settings
from django.contrib.auth.models import User
from django.db import models
from django.urls import reverse
from django.utils import timezone

from annotator.models.projects import Project

RETRY_PERIOD = timedelta(days=7)


def silent_since(share: float = 1) -> datetime:
    """A heartbeat older than this has stopped."""
    return timezone.now() - timedelta(seconds=settings.JOB_SILENCE_SECONDS * share)


class Job(models.Model):
    """The truth about background work. A Celery message only points at one of these rows."""

    class Status(models.TextChoices):
        WAITING = "waiting"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    class Leftovers(models.TextChoices):
        """What remains to be removed once the job has ended."""

        WORK = "work"
        CLEARING = "clearing"
        INPUTS = "inputs"
        NONE = "none"

    UNFINISHED = (Status.WAITING, Status.RUNNING)

    project = models.ForeignKey(Project, models.CASCADE, related_name="jobs")
    kind = models.CharField(max_length=40)  # the module of annotator.jobs that does it
    title = models.TextField()
    arguments = models.JSONField(default=dict)
    in_command = models.BooleanField(default=False)  # a command does it itself; workers leave it alone
    status = models.CharField(max_length=10, choices=Status, default=Status.WAITING, db_index=True)
    attempt = models.PositiveIntegerField(default=0)  # also tells a worker that the job is no longer its own
    crashes = models.PositiveIntegerField(default=0)  # attempts whose process died
    leftovers = models.CharField(max_length=10, choices=Leftovers, default=Leftovers.WORK, db_index=True)
    done = models.PositiveIntegerField(default=0)
    total = models.PositiveIntegerField(default=0)
    message = models.TextField(blank=True)
    error = models.TextField(blank=True)
    result = models.JSONField(default=dict)
    created_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    heartbeat_at = models.DateTimeField(default=timezone.now)  # when a worker last saw or worked on it
    finished_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("job", args=[self.project.slug, self.pk])

    @property
    def is_finished(self) -> bool:
        return self.status not in self.UNFINISHED

    @property
    def can_retry(self) -> bool:
        return (
            self.status in (self.Status.FAILED, self.Status.CANCELLED)
            and not self.in_command
            and self.finished_at is not None
            and self.finished_at > timezone.now() - RETRY_PERIOD
        )

    @property
    def is_unattended(self) -> bool:
        """Any live worker keeps up the heartbeat of the jobs that wait, as well as of its own."""
        return not self.is_finished and self.heartbeat_at < silent_since(0.5)


class JobFile(models.Model):
    """A job's output. It lives in the database because workers share no disk with the web server."""

    job = models.ForeignKey(Job, models.CASCADE, related_name="files")
    name = models.CharField(max_length=100)
    compressed = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["job", "name"], name="one_file_per_name")]

    def __str__(self) -> str:
        return self.name

    def read(self) -> bytes:
        return zlib.decompress(self.compressed)
