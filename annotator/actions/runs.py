from dataclasses import replace

from django.contrib.auth.models import User
from django.db import transaction

from annotator.actions.jobs import create_job
from annotator.models import Dataset, Run
from annotator.scheme.roles import design_for


@transaction.atomic
def start_run(dataset: Dataset, *, by: User | None, in_command: bool = False) -> Run:
    design = design_for(dataset.scheme)
    design = replace(design, predictors=tuple(name for name in design.predictors if name in dataset.fields))
    title = f"MuPDAR on dataset {dataset.number}"
    job = create_job(dataset.project, "mupdar", title=title, by=by, in_command=in_command)
    return Run.objects.create(dataset=dataset, job=job, design=design.to_data())
