"""Starting a preview or an import. annotator.jobs.import_preview and annotator.jobs.importing do the work."""

from collections.abc import Sequence
from datetime import timedelta
from pathlib import Path
from typing import Any

from django.contrib.auth.models import User
from django.core.files import File
from django.db import transaction
from django.db.models import Q, QuerySet
from django.urls import reverse
from django.utils import timezone

from annotator.actions.jobs import create_job
from annotator.errors import Conflict
from annotator.models import Job, Project, Upload, UploadChunk
from annotator.models.uploads import PARSES
from annotator.readers.choices import Choices

IMPORT, PREVIEW = "importing", "import_preview"
CHUNK_BYTES = 1 << 20
CHUNKS_PER_DELETE = 20
PREVIEW_LIFETIME = timedelta(days=7)


def _title(kind: str, names: Sequence[str]) -> str:
    more = f" and {len(names) - 1:,} more" if len(names) > 1 else ""
    return f"{'Preview' if kind == PREVIEW else 'Import'} of {names[0]}{more}"


def start_import(
    project: Project, files: Sequence[File], *, by: User, preview: bool = False, **choices: Any
) -> Job:
    """`choices` are the fields of `Choices`."""
    abandoned = Q(job=None) | Q(job__kind=PREVIEW)
    delete_uploads(Upload.objects.filter(abandoned, created_at__lt=timezone.now() - PREVIEW_LIFETIME))
    names = [Path(file.name or "upload").name for file in files]
    uploads = Upload.objects.bulk_create(Upload(project=project, name=name) for name in names)
    stored = project.uploads.filter(pk__in=[upload.pk for upload in uploads])
    try:
        for upload, file in zip(uploads, files, strict=True):
            file.seek(0)
            while data := file.read(
                CHUNK_BYTES
            ):  # each in a transaction of its own, so coders get their turn
                UploadChunk.objects.create(upload=upload, data=data)
        return _hand_over(project, stored, PREVIEW if preview else IMPORT, Choices(**choices), by)
    except BaseException:
        delete_uploads(stored)
        raise


def follow_preview(preview: Job, choices: Choices, *, by: User, preview_again: bool) -> Job:
    return _hand_over(
        preview.project, preview.uploads.all(), PREVIEW if preview_again else IMPORT, choices, by
    )


@transaction.atomic
def _hand_over(project: Project, uploads: QuerySet[Upload], kind: str, choices: Choices, by: User) -> Job:
    gone = Conflict("These files were already imported or discarded. Choose them again.", code="no_upload")
    if not (names := list(uploads.exclude(name=PARSES).order_by("pk").values_list("name", flat=True))):
        raise gone
    job = create_job(project, kind, title=_title(kind, names), by=by, arguments=choices.to_data())
    if kind == PREVIEW:
        job.arguments["next_url"] = reverse("import-preview", args=[project.slug, job.pk])
        job.save(update_fields=["arguments"])
    earlier = list(Job.objects.filter(uploads__in=uploads).values_list("pk", flat=True))
    if not uploads.update(job=job):
        raise gone
    # A preview quotes essays, so it lasts no longer than it is needed.
    Job.objects.filter(pk__in=earlier).update(result={"next_job": job.pk})
    return job


def discard_preview(preview: Job) -> None:
    delete_uploads(preview.uploads.all())
    Job.objects.filter(pk=preview.pk).update(result={})


def delete_uploads(uploads: QuerySet[Upload]) -> None:
    chunks = UploadChunk.objects.filter(upload__in=uploads).values_list("pk", flat=True)
    while some := list(chunks[:CHUNKS_PER_DELETE]):
        UploadChunk.objects.filter(pk__in=some).delete()
    uploads.delete()


def start_local_import(project: Project, paths: Sequence[Path], **choices: Any) -> Job:
    """`choices` are the fields of `Choices`."""
    arguments = Choices(**choices).to_data() | {"paths": [str(path.absolute()) for path in paths]}
    title = _title(IMPORT, [path.absolute().name for path in paths])
    return create_job(project, IMPORT, title=title, by=None, arguments=arguments, in_command=True)
