"""The counts that a project's home page shows."""

from dataclasses import dataclass
from typing import Any

from django.db.models import Count, Sum

from annotator.models import Coding, Project


@dataclass(frozen=True)
class Overview:
    groups: list[Any]  # per L1: essays, writers, words, targets
    essays: int
    targets: int
    coded: int
    has_natives: bool
    has_learners: bool


def overview(project: Project) -> Overview:
    groups = list(
        project.essays.values("writer__l1", "writer__is_reference")
        .annotate(
            essays=Count("pk"),
            writers=Count("writer", distinct=True),
            words=Sum("word_count"),
            targets=Sum("target_count"),
        )
        .order_by("-writer__is_reference", "-targets", "writer__l1")
    )
    finished = Coding.objects.filter(phrase__essay__project=project, phrase__is_target=True, done=True)
    return Overview(
        groups=groups,
        essays=sum(group["essays"] for group in groups),
        targets=sum(group["targets"] for group in groups),
        coded=finished.values("phrase").distinct().count(),
        has_natives=any(group["writer__is_reference"] for group in groups),
        has_learners=not all(group["writer__is_reference"] for group in groups),
    )
