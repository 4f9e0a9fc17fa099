from collections import defaultdict
from itertools import batched

from django.db import transaction

from annotator.actions.locks import lock_project
from annotator.errors import Conflict
from annotator.models import Purpose
from annotator.models.assignments import Assignment
from annotator.queries.plans import Plan, Share

ROWS_AT_ONCE = 500


@transaction.atomic
def apply_plan(plan: Plan) -> None:
    """The plan was made outside this transaction, because reading the ledger would hold up coders."""
    project = plan.project
    lock_project(project)
    assignments = Assignment.objects.filter(essay__project=project)
    stored = {Share(*row[1:]): row[0] for row in assignments.values_list("pk", "essay", "coder", "purpose")}
    practice = {(essay, coder) for essay, coder, purpose in stored if purpose == Purpose.PRACTICE}
    essays = dict(project.essays.values_list("pk", "in_reliability_sample"))
    added = plan.added
    if {share for share in stored if share.purpose != Purpose.PRACTICE} != plan.before or any(
        share.essay not in essays or (share.essay, share.coder) in practice for share in added
    ):
        raise Conflict("The assignments changed a moment ago. Look at them again.", code="stale_plan")

    for gone in batched((stored[share] for share in plan.removed), ROWS_AT_ONCE):
        Assignment.objects.filter(pk__in=gone).delete()
    Assignment.objects.bulk_create(
        Assignment(essay_id=essay, coder_id=coder, purpose=purpose) for essay, coder, purpose in added
    )
    moved = defaultdict(list)
    for entry in plan.entries:
        if essays.get(entry.pk, entry.in_sample) != entry.in_sample:
            moved[entry.in_sample].append(entry.pk)
    for in_sample, keys in moved.items():
        project.essays.filter(pk__in=keys).update(in_reliability_sample=in_sample)
    if not plan.sample:
        project.draws.filter(purpose=Purpose.STUDY).delete()
    if plan.draw:
        plan.draw.save()
