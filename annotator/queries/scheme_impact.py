"""What a change of scheme would do to a project's codes."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import product

from django.db.models import Q, QuerySet

from annotator.models import Coding, Project
from annotator.queries.adjudication import open_to_dispute
from annotator.queries.final_codes import final_codes
from annotator.scheme import Scheme

Retirement = tuple[str, str, str | None]  # field id, level id, the level that takes its codes


@dataclass(frozen=True)
class Impact:
    moved: int
    cleared: int
    reopened: int

    @property
    def touches_codes(self) -> bool:
        return bool(self.moved or self.cleared or self.reopened)


def retirements(before: Scheme, after: Scheme) -> Iterator[Retirement]:
    for field in before.fields:
        for level in field.levels:
            if (now := after.current_level(field.id, level.id)) != level.id:
                yield field.id, level.id, now


def holding(retired: Iterable[Retirement]) -> Q:
    """Codings or decisions that have one of these levels."""
    return Q(*[(f"values__{field}", level) for field, level, _ in retired], ("pk__in", []), _connector=Q.OR)


def reopened_codings(project: Project, after: Scheme) -> QuerySet[Coding]:
    """The finished codings that a new field would leave unfinished."""
    finished = Coding.objects.filter(phrase__essay__project=project, done=True, is_target=True)
    return finished if after.by_id.keys() - project.scheme.by_id.keys() else finished.none()


def reopened_disputes(project: Project, retired: Iterable[Retirement]) -> dict[int, dict[str, list[str]]]:
    """By phrase, `Decision.reopened` where a split clears a decision against a coder, or a disputed level."""
    split: dict[str, set[str]] = defaultdict(set)
    for field, level, successor in retired:
        if successor is None:
            split[field].add(level)
    reopened: dict[int, dict[str, list[str]]] = {}
    for _, codes in final_codes(project, open_to_dispute(project) if split else (), details=()):
        for code, (field, cleared) in product(codes, split.items()):
            held = {c.values[field] for c in code.codings if c.is_target and field in c.values}
            decided = code.decision.values.get(field) if code.decision else None
            if (decided in cleared and held - {decided}) or (field in code.unsettled and held & cleared):
                earlier = code.decision.reopened if code.decision else {}
                reopened.setdefault(code.phrase.pk, dict(earlier))[field] = sorted(held)
    return reopened


def impact_of(project: Project, after: Scheme) -> Impact:
    retired = list(retirements(project.scheme, after))
    codings = Coding.objects.filter(phrase__essay__project=project)
    return Impact(
        moved=codings.filter(holding(r for r in retired if r[2])).count(),
        cleared=codings.filter(holding(r for r in retired if not r[2])).count(),
        reopened=reopened_codings(project, after).count(),
    )
