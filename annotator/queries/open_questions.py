"""Whether anything is left to adjudicate, without working out the whole queue."""

import hashlib
from collections.abc import Sequence

from django.core.cache import cache
from django.db.models import Count, Max, Sum

from annotator.models import Coding, Project
from annotator.models.decisions import Decision
from annotator.queries.adjudication import questions
from annotator.queries.final_codes import final_codes
from annotator.queries.second_looks import changed_since_decided


def has_questions(project: Project, essays: Sequence[int]) -> bool:
    """A yes comes at the first question. A no takes every code, so it is kept until one of them changes."""
    revisions = [
        rows.filter(phrase__essay__in=essays).aggregate(Count("pk"), Sum("revision"), Max("updated_at"))
        for rows in (Coding.objects.all(), Decision.objects.all())
    ]
    state = hashlib.sha256(repr((essays, revisions, project.scheme_data)).encode()).hexdigest()
    key = f"settled:{project.pk}"
    if cache.get(key) == state:
        return False
    for _, codes in final_codes(project, essays, with_excluded=True, details=()):
        if any(questions(project.scheme, code) for code in codes) or changed_since_decided(codes):
            return True
    cache.set(key, state, timeout=None)
    return False
