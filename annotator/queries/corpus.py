"""A project's essays and stored parses, as the tools read them."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from hashlib import sha256
from itertools import batched

from django.db.models import Count, QuerySet
from django.db.models.fields.json import KT

from annotator.models import Essay, Phrase, Project

ESSAYS_PER_QUERY = 200


def parsed_essays(project: Project, topic: str = "") -> QuerySet[Essay]:
    """A table of codes may have come without texts, and its essays then have no parse."""
    essays = project.essays.filter(parse__isnull=False)
    return (essays.filter(topic=topic) if topic else essays).order_by("pk")


def with_parses(essays: QuerySet[Essay]) -> Iterator[Essay]:
    """No cursor stays open between batches, so the caller may write as it goes."""
    for batch in batched(list(essays.values_list("pk", flat=True)), ESSAYS_PER_QUERY):
        yield from Essay.objects.filter(pk__in=batch).select_related("writer", "body", "parse").order_by("pk")


def form_counts(project: Project, essays: QuerySet[Essay]) -> dict[int, Counter[str]]:
    """By essay pk, how many targets the parser gave each level of the outcome."""
    targets = Phrase.objects.filter(essay__in=essays.order_by(), is_target=True)
    rows = targets.annotate(form=KT(f"parsed__{project.scheme.outcome}")).values_list("essay", "form")
    counts: dict[int, Counter[str]] = defaultdict(Counter)
    for essay, form, number in rows.annotate(Count("pk")).order_by():
        counts[essay][form] = number
    return counts


def corpus_state(project: Project) -> str:
    """Changes whenever a tool's result would: with the essays, their writers and their targets."""
    columns = ("pk", "proficiency", "topic", "target_count", "writer__l1", "writer__is_reference")
    return sha256(repr(list(parsed_essays(project).values_list(*columns))).encode()).hexdigest()[:16]


@dataclass
class Group:
    l1: str
    essays: int = 0
    words: int = 0
    forms: Counter[str] = field(default_factory=Counter)

    @property
    def phrases(self) -> int:
        return self.forms.total()


def groups(project: Project, topic: str = "") -> list[Group]:
    """The profile's first table, which needs no parse to be read and so no job."""
    essays = parsed_essays(project, topic)
    found: dict[str, Group] = {}
    counts = form_counts(project, essays)
    for pk, l1, words in essays.values_list("pk", "writer__l1", "word_count"):
        group = found.setdefault(l1, Group(l1))
        group.essays += 1
        group.words += words
        group.forms.update(counts[pk])
    return sorted(found.values(), key=lambda group: (-group.essays, group.l1))
