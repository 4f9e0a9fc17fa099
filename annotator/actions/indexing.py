"""Has a worker keep the stored indexes of large projects near the present, so that no page waits for one.

Nothing depends on it but speed: a page brings its own index up to date.
"""

import zlib
from typing import Any

from django.db import transaction
from django.db.models import Count, Max, Sum

from annotator.actions.jobs import create_job
from annotator.actions.locks import lock_project
from annotator.models import Change, Job, Project
from annotator.models.assignments import Assignment
from annotator.models.decisions import DecisionChange

INDEXING = "indexing"  # the job's kind
LEAST_PHRASES = 5_000
CHANGES_BETWEEN_JOBS = 1_000


def start_due_indexing() -> None:
    """For the worker's sweep."""
    sizes = Project.objects.annotate(phrases=Sum("essays__target_count"), essay_count=Count("essays"))
    for project in sizes.filter(phrases__gte=LEAST_PHRASES):
        state = {"changes": _changes(), "outline": _outline(project, project.essay_count)}
        if _is_due(project, state):
            with transaction.atomic():
                lock_project(project)  # every worker sweeps
                if _is_due(project, state):
                    project.jobs.filter(kind=INDEXING).delete()  # routine; the list of jobs is for people's
                    create_job(project, INDEXING, title="Index the concordance", by=None, arguments=state)


def _changes() -> int:
    return sum(log.objects.aggregate(last=Max("pk", default=0))["last"] for log in (Change, DecisionChange))


def _outline(project: Project, essays: int) -> int:
    """Changes when a whole index may have to be made."""
    parts = (
        essays,
        project.scheme_data,
        project.hide_articles,
        list(project.memberships.order_by("pk").values_list("user", "role")),
        Assignment.objects.filter(essay__project=project).aggregate(Max("pk"), Count("pk")),
        project.jobs.filter(run__isnull=False, status=Job.Status.DONE).aggregate(Max("pk")),
    )
    return zlib.crc32(repr(parts).encode())


def _is_due(project: Project, state: dict[str, Any]) -> bool:
    last = project.jobs.filter(kind=INDEXING).order_by("-pk").first()
    if last is None or not last.is_finished:
        return last is None
    behind = state["changes"] - last.arguments["changes"]
    return bool(state["outline"] != last.arguments["outline"] or behind >= CHANGES_BETWEEN_JOBS)
