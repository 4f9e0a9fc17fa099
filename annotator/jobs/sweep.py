"""Finds the jobs whose message was lost or whose worker died. It sends no messages, so none pile up."""

from collections.abc import Collection

from django.db import transaction
from django.utils import timezone

from annotator.jobs.runner import record_crash, startable_jobs, untidy_jobs
from annotator.models.jobs import Job, silent_since


def sweep(*, own: Collection[int] = ()) -> list[Job]:
    """Free the jobs that have fallen silent, except a worker's `own`, and list those that need a worker."""
    silent = Job.objects.filter(status__in=Job.UNFINISHED, heartbeat_at__lt=silent_since())
    silent = silent.exclude(pk__in=own).exclude(status=Job.Status.WAITING, in_command=False)
    if silent.exists():
        with transaction.atomic():
            # A locked row is being written by its worker, which is therefore alive.
            ids = list(silent.select_for_update(skip_locked=True).values_list("pk", flat=True))
            Job.objects.filter(pk__in=ids, in_command=True).update(
                status=Job.Status.FAILED,
                error="The command that was doing this job ended before it had finished. Run it again.",
                finished_at=timezone.now(),
            )
            record_crash(Job.objects.filter(pk__in=ids, status=Job.Status.RUNNING))
    if waiting := list(startable_jobs().only("kind").order_by("pk")):
        # This is how their pages know that a worker is alive.
        startable_jobs().exclude(leftovers=Job.Leftovers.CLEARING).update(heartbeat_at=timezone.now())
    return [*untidy_jobs().only("kind").order_by("pk"), *waiting]
