"""Deleting essays and projects, and erasing a writer who has withdrawn consent."""

import gzip
import hashlib
import io

from django.contrib.auth.models import User
from django.db import connection, transaction
from django.db.models import Max, QuerySet
from django.utils import timezone

from analysis.spreadsheets import write_csv
from annotator.errors import Conflict
from annotator.models import Dataset, Essay, Job, Project, Writer
from annotator.queries.losses import Traces, written_by

ESSAYS_AT_ONCE = 20


def delete_essays(essays: QuerySet[Essay]) -> None:
    """A few at a time, so that people go on coding. Frozen datasets keep their rows."""
    keys = list(essays.values_list("pk", flat=True))
    for at in range(0, len(keys), ESSAYS_AT_ONCE):
        Essay.objects.filter(pk__in=keys[at : at + ESSAYS_AT_ONCE]).delete()


def delete_project(project: Project) -> None:
    project.jobs.all().delete()  # first, so that no worker adds anything more
    delete_essays(project.essays.all())
    project.delete()
    _empty_the_log()


def erase_writer(traces: Traces, *, by: User) -> None:
    project = traces.writer.project
    if running := traces.jobs.filter(status__in=Job.UNFINISHED).exclude(created_by=None).first():
        raise Conflict(
            f"“{running.title}” is under way. Let it finish or cancel it first.", code="job_running"
        )
    replacements = [_without(traces.writer, dataset, by) for dataset in traces.datasets]
    with transaction.atomic():
        Project.objects.select_for_update().get(pk=project.pk)  # a freeze would want the same number
        last = project.datasets.aggregate(last=Max("number", default=0))["last"]
        traces.jobs.delete()
        project.uploads.all().delete()
        for number, (dataset, replacement) in enumerate(
            zip(traces.datasets, replacements, strict=True), last + 1
        ):
            dataset.delete()
            replacement.number = number
            replacement.save()
        if traces.writer.pk:
            Writer.objects.filter(pk=traces.writer.pk).delete()
    _empty_the_log()


def _without(writer: Writer, dataset: Dataset, by: User) -> Dataset:
    rows = dataset.read_rows()
    columns = next(rows)
    is_theirs = written_by(writer, columns)
    kept = [row for row in rows if not is_theirs(row)]
    content = io.BytesIO()
    write_csv(content, columns, kept)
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
        checksum=hashlib.sha256(content.getbuffer()).hexdigest(),
        compressed=gzip.compress(content.getbuffer(), compresslevel=3),
        created_by=by,
    )


def _empty_the_log() -> None:
    """SQLite overwrites what is deleted, but its write-ahead log still has the former pages."""
    if connection.vendor == "sqlite" and not connection.in_atomic_block:
        with connection.cursor() as cursor:
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")  # unlike PASSIVE, it takes the write lock
