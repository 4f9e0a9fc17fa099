from collections.abc import Iterable

from django.db.models import QuerySet

from annotator.models import Essay, Project

type SomeEssays = QuerySet[Essay] | Iterable[Essay | int]


def essays_among(project: Project, essays: SomeEssays) -> QuerySet[Essay]:
    """Those of them that are the project's. A query stays a subquery, so its keys are not fetched."""
    if isinstance(essays, QuerySet):
        return project.essays.filter(pk__in=essays.values_list("pk", flat=True))
    return project.essays.filter(pk__in={e.pk if isinstance(e, Essay) else e for e in essays})
