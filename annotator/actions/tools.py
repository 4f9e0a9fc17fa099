"""Starting the profile, L1 identification and error detection, and keeping their results."""

import time
from collections.abc import Iterable

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Max, Sum

from analysis.detection.slots import THRESHOLDS
from analysis.errors import Refusal
from annotator.actions.jobs import create_job
from annotator.actions.locks import lock_project
from annotator.models import Job, Phrase, Project
from annotator.models.detections import Detection
from annotator.queries.corpus import corpus_state, parsed_essays
from annotator.queries.tools import TITLES, detections, is_profile_due, jobs_of, tool_jobs

# A profile's time and memory grow with the whole corpus, however little was added to it.
MOST_WORDS_IN_A_COMMAND, MOST_WORDS_UNASKED = 1_000_000, 10_000_000
SECONDS_BETWEEN_LOOKS = 20

_last_look: list[object] = []


def start_tool(
    project: Project,
    kind: str,
    *,
    by: User | None,
    topic: str = "",
    in_command: bool = False,
    **options: object,
) -> Job:
    """If the same work is already under way, as after a second click, gives that job."""
    if not parsed_essays(project, topic).exists():
        raise Refusal("There are no essays with a text yet. Import some first.", code="no_essays")
    arguments = {"topic": topic, "corpus": corpus_state(project), **options}
    with transaction.atomic():
        lock_project(project)
        latest = tool_jobs(project, kind, topic).latest
        if latest and not latest.is_finished:
            return latest
        return create_job(
            project, kind, title=TITLES[kind], by=by, arguments=arguments, in_command=in_command
        )


def start_due_profiles() -> None:
    """For the worker's sweep, so that a profile is ready before anyone opens it."""
    # An import is followed at once. Edits and deletions end no job, so they wait for the next look.
    look = [Job.objects.aggregate(Max("finished_at")), time.monotonic() // SECONDS_BETWEEN_LOOKS]
    if look != _last_look:
        for project in Project.objects.filter(is_demo=False):
            start_due_profile(project)
        _last_look[:] = look


def start_due_profile(project: Project, *, in_command: bool = False) -> Job | None:
    words = parsed_essays(project).aggregate(all=Sum("word_count", default=0))["all"]
    most = MOST_WORDS_IN_A_COMMAND if in_command else MOST_WORDS_UNASKED
    if 0 < words <= most and is_profile_due(project):
        return start_tool(project, "profile", by=None, in_command=in_command)
    return None


def forget_earlier_results(job: Job) -> None:
    """They can be computed again, and each holds a copy of essays' words."""
    others = jobs_of(job.project, job.kind, job.arguments.get("topic", ""))
    Job.objects.filter(
        pk__in=[other.pk for other in others if other.pk < job.pk and other.is_finished]
    ).delete()


def store_detections(rows: Iterable[tuple[int, str, float]], threshold: float) -> None:
    """Rows are (phrase pk, expected level id, score). A phrase deleted meanwhile is passed over."""
    found = {
        pk: Detection(phrase_id=pk, expected=expected, score=score, flagged=score >= threshold)
        for pk, expected, score in rows
    }
    Detection.objects.bulk_create(
        [found[pk] for pk in Phrase.objects.filter(pk__in=found).values_list("pk", flat=True)],
        update_conflicts=True,
        unique_fields=["phrase"],
        update_fields=["expected", "score", "flagged"],
    )


@transaction.atomic
def set_threshold(project: Project, threshold: float) -> None:
    jobs = tool_jobs(project, "detection")
    if jobs.done is None or (jobs.latest and not jobs.latest.is_finished):
        raise Refusal("Choose a threshold once error detection has finished.", code="no_detections")
    if threshold not in THRESHOLDS:
        raise Refusal("Choose one of the listed thresholds.", code="bad_threshold")
    detections(project).filter(flagged=True, score__lt=threshold).update(flagged=False)
    detections(project).filter(flagged=False, score__gte=threshold).update(flagged=True)
    Job.objects.filter(pk=jobs.done.pk).update(result=jobs.done.result | {"threshold": threshold})
