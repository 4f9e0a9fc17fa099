"""The counts that a project's home page shows."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import Count, Sum

from annotator.models import Project
from annotator.queries.ledger import Entry


@dataclass(frozen=True)
class Overview:
    groups: list[Any]  # per L1: essays, writers, words, targets
    essays: int
    targets: int
    coded: int


def overview(project: Project, entries: Sequence[Entry]) -> Overview:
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
    return Overview(
        groups=groups,
        essays=sum(group["essays"] for group in groups),
        targets=sum(group["targets"] for group in groups),
        coded=sum(entry.furthest for entry in entries),
    )
