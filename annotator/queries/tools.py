"""The jobs of the profile, L1 identification and error detection, and what detection found."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from django.db.models import Count, Q, QuerySet

from annotator.models import Job, Project
from annotator.models.detections import Detection
from annotator.queries.corpus import corpus_state

TITLES = {"profile": "Corpus profile", "identification": "L1 identification", "detection": "Error detection"}


@dataclass(frozen=True)
class ToolJobs:
    latest: Job | None
    done: Job | None  # the latest that has results

    @property
    def pending(self) -> Job | None:
        """One that is under way, or that failed since the last results."""
        return None if self.latest == self.done else self.latest


def jobs_of(project: Project, kind: str, topic: str = "") -> list[Job]:
    """Newest first."""
    jobs = project.jobs.filter(kind=kind).order_by("-pk")
    return [job for job in jobs if job.arguments.get("topic", "") == topic]


def tool_jobs(project: Project, kind: str, topic: str = "") -> ToolJobs:
    jobs = jobs_of(project, kind, topic)
    return ToolJobs(jobs[0] if jobs else None, next((j for j in jobs if j.status == Job.Status.DONE), None))


def is_profile_due(project: Project, topic: str = "") -> bool:
    latest = tool_jobs(project, "profile", topic).latest
    if latest is None or latest.arguments["corpus"] != corpus_state(project):
        return True
    # A worker's failure is shown, with a button to try again. A command's job has none.
    return latest.in_command and latest.status in (Job.Status.FAILED, Job.Status.CANCELLED)


def detections(project: Project) -> QuerySet[Detection]:
    return Detection.objects.filter(phrase__essay__project=project)


def flags_at(project: Project, thresholds: tuple[float, ...]) -> list[int]:
    counts = {f"at_{n}": Count("pk", filter=Q(score__gte=least)) for n, least in enumerate(thresholds)}
    found = detections(project).filter(score__gte=min(thresholds)).aggregate(**counts)
    return [found[name] for name in counts]


def detection_rows(project: Project) -> Iterator[list[Any]]:
    """In the order of EXPORT_COLUMNS."""
    outcome = project.scheme.by_id[project.scheme.outcome]
    names = outcome.level_names
    rows = detections(project).order_by("phrase__essay", "phrase__head_start")
    place = [
        f"phrase__{name}" for name in ("essay__given_id", "start", "head_start", f"parsed__{outcome.id}")
    ]
    about = (
        "np_id",
        "essay__writer__given_id",
        "essay__writer__l1",
        "essay__source",
        "left",
        "words",
        "right",
    )
    columns = (*place, "expected", "score", "flagged", *(f"phrase__{name}" for name in about))
    for essay, start, head, form, expected, score, flagged, *rest in rows.values_list(*columns).iterator():
        verdict = names.get(form, form), names.get(expected, expected), score, "yes" if flagged else "no"
        yield [essay, start, head, *verdict, *rest]
