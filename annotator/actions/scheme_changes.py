from itertools import batched

from django.contrib.auth.models import User
from django.db import transaction

from annotator.actions.codings import revise, store_revisions
from annotator.actions.decisions import record_decisions
from annotator.actions.locks import hold_same_scheme
from annotator.models import Change, Coding, Project
from annotator.models.decisions import Decision, DecisionChange
from annotator.models.scheme_changes import SchemeChange
from annotator.queries.scheme_impact import holding, reopened_codings, reopened_disputes, retirements
from annotator.scheme.edits import Edit

ROWS_AT_ONCE = 500


@transaction.atomic
def change_scheme(project: Project, edit: Edit, *, by: User | None) -> None:
    """The scheme and every code that it touches change together, or not at all."""
    hold_same_scheme(project, "Look at it again.")
    scheme = edit.scheme
    retired = list(retirements(project.scheme, scheme))
    reopened_codings(project, scheme).update(done=False)
    disputes = [
        Decision(phrase_id=p, reopened=held) for p, held in reopened_disputes(project, retired).items()
    ]
    Decision.objects.bulk_create(
        disputes, update_conflicts=True, update_fields=["reopened"], unique_fields=["phrase"]
    )

    affected = Coding.objects.filter(holding(retired), phrase__essay__project=project)
    for keys in batched(affected.values_list("pk", flat=True), ROWS_AT_ONCE):
        codings = list(Coding.objects.filter(pk__in=keys))
        for coding in codings:
            revise(coding, scheme, {"values": scheme.current_values(coding.values)})
        store_revisions(codings, origin=Change.Origin.SCHEME, by=by)

    decisions = Decision.objects.filter(holding(retired), phrase__essay__project=project)
    amended = {
        phrase: {"values": {field: scheme.current_level(field, level) for field, level in values.items()}}
        for phrase, values in decisions.values_list("phrase", "values")
    }
    record_decisions(project, amended, origin=DecisionChange.Origin.SCHEME, by=by)

    SchemeChange.objects.create(
        project=project, description=edit.description, earlier_scheme=project.scheme_data, by=by
    )
    Project.objects.filter(pk=project.pk).update(scheme_data=scheme.to_data())
