"""Starts the job that improves suggestions from a project's confirmed codes, and stores what it makes."""

import zlib
from collections.abc import Mapping, Sequence
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Max

from annotator.actions.jobs import create_job
from annotator.actions.locks import lock_project
from annotator.models import Change, Coding, Essay, Job, Project, Purpose
from annotator.models.learning import LearnedSuggestions
from annotator.queries.suggestions import LEARNING, last_learning, learnable_fields

# Learning is due after a quarter more codes than it last had, but within these bounds.
LEAST_NEW_CODES, MOST_NEW_CODES = 100, 2_000

_last_quiet_look: list[Any] = []


@transaction.atomic
def start_learning(project: Project, *, by: User | None, in_command: bool = False) -> Job:
    lock_project(project)  # every worker sweeps
    if unfinished := project.jobs.filter(kind=LEARNING, status__in=Job.UNFINISHED).first():
        return unfinished
    seen = {
        "change": Change.objects.aggregate(last=Max("pk", default=0))["last"],
        "essays": project.essays.count(),
        "levels": _levels_checksum(project),
    }
    title = "Improve the suggestions"
    return create_job(project, LEARNING, title=title, by=by, arguments=seen, in_command=in_command)


def start_due_learning() -> None:
    """For the worker's sweep, so that saving a code does no extra work."""
    projects = list(Project.objects.filter(is_demo=False))
    busy = set(Job.objects.filter(status__in=Job.UNFINISHED).values_list("project", flat=True))
    look = [
        Change.objects.order_by("-pk").values_list("pk", "at").first(),
        Job.objects.aggregate(last=Max("finished_at"))["last"],
        [_levels_checksum(project) for project in projects],
        busy,
    ]
    if look == _last_quiet_look:
        return
    for project in projects:
        if project.pk not in busy and _is_due(project):
            start_learning(project, by=None)
    _last_quiet_look[:] = look


def _levels_checksum(project: Project) -> int:
    levels = [(field.id, *field.level_names) for field in learnable_fields(project.scheme)]
    return zlib.crc32(repr(levels).encode())


def _is_due(project: Project) -> bool:
    last = last_learning(project)
    fields = last.result.get("fields", {}).values() if last else []
    if last and any(field["examples"] for field in fields):
        if last.arguments["levels"] != _levels_checksum(project):
            return True
        if any(field["in_use"] for field in fields) and last.arguments["essays"] != project.essays.count():
            return True
    known = max((field["examples"] for field in fields), default=0)
    needed = min(max(known // 4, LEAST_NEW_CODES), MOST_NEW_CODES)
    changed = Change.objects.filter(pk__gt=last.arguments["change"] if last else 0)
    confirmed = Coding.objects.filter(
        pk__in=changed.values("coding"),
        purpose=Purpose.STUDY,
        done=True,
        is_target=True,
        phrase__essay__project=project,
        phrase__essay__parse__isnull=False,
    )
    return confirmed[:needed].count() == needed


def store_learned(essays: Sequence[int], learned: Mapping[int, dict[str, Any]]) -> None:
    """Replace these essays' learned suggestions, inside the caller's transaction."""
    LearnedSuggestions.objects.filter(essay__in=essays).delete()
    still_there = Essay.objects.filter(pk__in=learned).values_list("pk", flat=True)
    LearnedSuggestions.objects.bulk_create(
        LearnedSuggestions(essay_id=essay, by_head=learned[essay]) for essay in still_there
    )
