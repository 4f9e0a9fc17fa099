from collections.abc import Iterable
from dataclasses import replace

from django.contrib.auth.models import User
from django.db import transaction

from analysis.errors import Refusal
from analysis.mupdar import Design, Options
from analysis.mupdar.wording import listed
from annotator.actions.jobs import create_job
from annotator.models import Dataset, Project, Run
from annotator.queries.run_choices import RunChoices
from annotator.scheme import Scheme
from annotator.scheme.roles import design_for


@transaction.atomic
def start_run(
    dataset: Dataset, *, by: User | None, in_command: bool = False, options: Options | None = None
) -> Run:
    design = checked_design(dataset.project, dataset.scheme, options or Options())
    # The dataset's notes name the fields that nobody has coded.
    design = replace(design, predictors=tuple(name for name in design.predictors if name in dataset.fields))
    if not design.predictors:
        raise Refusal(
            f"Dataset {dataset.number} has no codes for any of the chosen predictors. Code some first.",
            code="no_predictors",
        )
    title = f"MuPDAR on dataset {dataset.number}"
    job = create_job(dataset.project, "mupdar", title=title, by=by, in_command=in_command)
    return Run.objects.create(dataset=dataset, job=job, design=design.to_data())


def checked_design(project: Project, scheme: Scheme, options: Options) -> Design:
    """Refuses a name that the project does not have. Call it before freezing, too."""
    offered = RunChoices(project, scheme)
    _require("predictor", options.predictors, offered.predictors)
    if options.groups or options.reference:
        _require("L1", filter(None, [*options.groups, options.reference]), offered.l1s)
    for column, level in options.reference_levels.items():
        _require("field", [column], offered.levels)
        _require(f"level of {column}", [level], offered.levels[column])
    if options.course:
        _require("numeric column", [options.course], offered.courses)
    return options.applied_to(design_for(scheme))


def _require(kind: str, given: Iterable[str], known: Iterable[str]) -> None:
    if unknown := [name for name in given if name not in known]:
        raise Refusal(
            f"This project has no {kind} called “{unknown[0]}”. Choose from {listed(list(known), limit=40)}.",
            code="bad_design",
        )
