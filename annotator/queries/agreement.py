"""A project's double-coded phrases, as the agreement statistics take them."""

from typing import TYPE_CHECKING

from django.db.models import Exists, OuterRef

from annotator.models import Coding, Project

if TYPE_CHECKING:
    import pandas as pd


def project_agreement(project: Project) -> "pd.DataFrame | None":
    """One row per field, or None if no phrase has two coders. `basis` says who filled the values."""
    import pandas as pd

    from analysis.agreement import agreement_table

    scheme = project.scheme
    finished = Coding.objects.filter(done=True)
    another = finished.filter(phrase=OuterRef("phrase")).exclude(coder=OuterRef("coder"))
    shared = finished.filter(Exists(another), phrase__essay__project=project)
    rows = [
        [
            phrase,
            essay,
            coder,
            str(is_target),
            *(values.get(f.id) if is_target else None for f in scheme.fields),
        ]
        for phrase, essay, coder, is_target, values in shared.values_list(
            "phrase", "phrase__essay", "coder", "is_target", "values"
        )
    ]
    if not rows:
        return None
    names = ["target", *(field.name for field in scheme.fields)]
    table = agreement_table(
        pd.DataFrame(rows, columns=["np_id", "essay_id", "coder", *names]),
        names,
        not_compared={scheme.by_id[rule.field].name: rule.level for rule in scheme.dependencies},
    )
    judged = {field.name for field in scheme.fields if field.fill == "judged"}
    return table.assign(basis=["judged" if name in judged else "parser-filled" for name in table["field"]])
