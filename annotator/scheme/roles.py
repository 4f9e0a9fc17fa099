"""The roles that a scheme's fields play in MuPDAR."""

from analysis.mupdar import Design
from annotator.scheme.definition import Scheme


def design_for(scheme: Scheme) -> Design:
    outcome = scheme.by_id[scheme.outcome]
    levels: dict[str, tuple[str, ...]] = {
        field.name: (field.coarse_names[field.reference],) for field in scheme.fields
    }
    # The order of forms settles ties, so it is the scheme's and not the alphabet's.
    levels[outcome.name] = tuple(dict.fromkeys([*levels[outcome.name], *outcome.level_names.values()]))
    labels = {"l1": "L1", "proficiency": "Proficiency", "writer_id": "Writer"}
    forms = {level.name: f"{level.name} ({level.gloss.lower()})" for level in outcome.levels if level.gloss}
    return Design(
        outcome=outcome.name,
        unit="noun phrase",
        group="l1",
        reference="English",
        writer="writer_id",
        predictors=tuple(field.name for field in scheme.predictors),
        covariates=("proficiency",),
        levels=levels,
        labels=labels | {field.name: field.label for field in scheme.fields},
        level_labels={outcome.name: forms},
    )
