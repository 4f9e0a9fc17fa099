"""Deleting essays and projects, and erasing a writer who has withdrawn consent."""

from itertools import batched

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from annotator.actions.checkpoint import empty_the_log
from annotator.actions.datasets import add_dataset, pack
from annotator.actions.locks import lock_project
from annotator.errors import Conflict
from annotator.models import Dataset, Essay, Job, Project, Writer
from annotator.queries.losses import Traces, written_by

ESSAYS_AT_ONCE = 20


def delete_essays(essays: QuerySet[Essay]) -> None:
    """A few at a time, so that people go on coding. Frozen datasets keep their rows."""
    for keys in batched(essays.values_list("pk", flat=True), ESSAYS_AT_ONCE):
        Essay.objects.filter(pk__in=keys).delete()


def delete_project(project: Project) -> None:
    project.jobs.all().delete()  # first, so that no worker adds anything more
    delete_essays(project.essays.all())
    project.delete()
    empty_the_log()


def erase_writer(traces: Traces, *, by: User) -> None:
    project = traces.writer.project
    if running := traces.jobs.filter(status__in=Job.UNFINISHED).exclude(created_by=None).first():
        raise Conflict(
            f"“{running.title}” is under way. Let it finish or cancel it first.", code="job_running"
        )
    replacements = [_without(traces.writer, dataset, by) for dataset in traces.datasets]
    with transaction.atomic():
        lock_project(project)
        if project.datasets.exclude(pk__in=traces.searched).exists():
            raise Conflict("A dataset was frozen a moment ago. Nothing was erased. Try again.")
        for replacement in replacements:  # first, so that none takes the number of the one that it replaces
            add_dataset(replacement)
        traces.jobs.delete()
        project.uploads.all().delete()
        for dataset in traces.datasets:
            dataset.delete()
        if traces.writer.pk:
            Writer.objects.filter(pk=traces.writer.pk).delete()
    empty_the_log()


def _without(writer: Writer, dataset: Dataset, by: User) -> Dataset:
    rows = dataset.read_rows()
    columns = next(rows)
    is_theirs = written_by(writer, columns)
    kept = [row for row in rows if not is_theirs(row)]
    checksum, compressed = pack(columns, kept)
    theirs = set(Essay.objects.filter(writer=writer.pk or 0).values_list("pk", flat=True))
    note = (
        f"Replaces dataset {dataset.number}, whose reports are withdrawn: a writer withdrew consent, and "
        f"their {dataset.rows - len(kept):,} noun phrases were erased on {timezone.localdate():%d %B %Y}."
    )
    return Dataset(
        project=dataset.project,
        with_suggestions=dataset.with_suggestions,
        rows=len(kept),
        fields=dataset.fields,
        notes=[*dataset.notes, note],
        essay_ids=[key for key in dataset.essay_ids if key not in theirs],
        uncoded_essay_ids=[key for key in dataset.uncoded_essay_ids if key not in theirs],
        scheme_data=dataset.scheme_data,
        checksum=checksum,
        compressed=compressed,
        created_by=by,
    )
