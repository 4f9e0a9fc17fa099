import random
import tempfile
import tomllib
from collections.abc import Iterable
from importlib.resources import files
from pathlib import Path

from django.contrib.auth.models import User
from django.db import transaction

from analysis.errors import Refusal
from analysis.spreadsheets import write_csv
from annotator.actions.codings import blank_coding, revise, store_revisions
from annotator.actions.datasets import freeze_dataset
from annotator.actions.imports import start_local_import
from annotator.actions.practice import give_practice, mark_key
from annotator.actions.projects import create_project
from annotator.actions.runs import start_run
from annotator.actions.tools import start_tool
from annotator.demo.accounts import cast, seat_cast
from annotator.demo.adjudication import adjudicate_first_essay
from annotator.demo.team import add_flags_and_studies, assign, spread_saves
from annotator.jobs.runner import run_job
from annotator.models import Change, Essay, Job, Phrase, Project, Purpose
from annotator.scheme import Scheme
from annotator.scheme.rules import with_dependencies

NAME = "Sample study (model-written)"
# The second coder's chance of choosing another level, by how the field is filled.
DISAGREEMENT = {"judged": 0.11, "prefilled": 0.01, "auto": 0.0}


def build_demo() -> None:
    Project.objects.filter(is_demo=True).delete()  # what an interrupted build left
    project = create_project(NAME, lead=None, is_demo=True)
    lead, first_coder, second_coder = cast()
    _import_essays(project)
    essays = list(project.essays.order_by("pk"))
    begun = [essay for number, essay in enumerate(essays) if number % 10 != 9]
    sample = begun[::5]
    project.essays.filter(pk__in=[essay.pk for essay in sample]).update(in_reliability_sample=True)
    _code(project, first_coder, begun, variation=None)
    _code(project, second_coder, sample, variation=random.Random(1))
    unbegun = [essay for essay in essays if essay not in begun]
    # The first of them stays nobody's, so that the lead has an essay to try.
    assign({first_coder: [*begun, unbegun[1]], second_coder: [*sample, *unbegun[2:]]})
    key = begun[1]
    mark_key(project, key)
    give_practice(project, second_coder)
    _code(project, second_coder, [key], variation=random.Random(2), purpose=Purpose.PRACTICE)
    spread_saves(project)
    adjudicate_first_essay(project, lead)
    _finish(start_run(freeze_dataset(project, by=lead), by=lead, in_command=True).job)
    for tool in ("profile", "identification", "detection"):
        _finish(start_tool(project, tool, by=lead, in_command=True))
    add_flags_and_studies(project)
    seat_cast(project)


def _finish(job: Job) -> None:
    run_job(job.pk)
    job.refresh_from_db()
    if job.status != Job.Status.DONE:
        raise Refusal(job.error)


def sample_essays() -> list[dict[str, str]]:
    text = files("annotator.demo").joinpath("essays.toml").read_text(encoding="utf-8")
    return tomllib.loads(text)["essays"]


def _import_essays(project: Project) -> None:
    essays = sample_essays()
    columns = list(dict.fromkeys(column for essay in essays for column in essay))
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder, "samples.csv")
        write_csv(table, columns, ([essay.get(column, "").strip() for column in columns] for essay in essays))
        _finish(start_local_import(project, [table]))


@transaction.atomic
def _code(
    project: Project,
    coder: User,
    essays: Iterable[Essay],
    *,
    variation: random.Random | None,
    purpose: Purpose = Purpose.STUDY,
) -> None:
    codings = []
    for phrase in (
        Phrase.objects.filter(essay__in=essays, is_target=True).select_related("essay").order_by("pk")
    ):
        offered = phrase.parsed | {field: level for field, (level, _) in phrase.suggested.items()}
        values = _varied(project.scheme, offered, variation) if variation else offered
        # The reliability sample and practice start empty, so there only the automatic fields were offered.
        blind = phrase.essay.in_reliability_sample or purpose == Purpose.PRACTICE
        shown = [field.id for field in project.scheme.fields if field.fill == "auto" or not blind]
        accepted = [field for field in shown if offered[field] == values[field]]
        codings.append(coding := blank_coding(phrase, coder))
        coding.purpose = purpose
        revise(coding, project.scheme, {"values": values, "accepted": accepted})
    store_revisions(codings, origin=Change.Origin.CODING, by=coder)


def _varied(scheme: Scheme, offered: dict[str, str], variation: random.Random) -> dict[str, str]:
    values = dict(offered)
    for field in scheme.fields:
        if variation.random() < DISAGREEMENT[field.fill]:
            changed = values | {field.id: variation.choice(field.levels).id}
            if with_dependencies(scheme, changed) == changed:
                values = changed
    return values
