"""Starting an import. annotator.jobs.importing does the work."""

from collections.abc import Sequence
from pathlib import Path

from django.contrib.auth.models import User
from django.core.files import File
from django.db import transaction

from annotator.actions.jobs import create_job
from annotator.models import Job, Project, Upload, UploadChunk

CHUNK_BYTES = 1 << 20


def _title(names: Sequence[str]) -> str:
    return f"Import of {names[0]}" + (f" and {len(names) - 1:,} more" if len(names) > 1 else "")


@transaction.atomic
def start_import(project: Project, files: Sequence[File], *, source: str, by: User) -> Job:
    names = [Path(file.name or "upload").name for file in files]
    job = create_job(project, "importing", title=_title(names), by=by, arguments={"source": source})
    for name, file in zip(names, files, strict=True):
        upload = Upload.objects.create(job=job, name=name)
        for data in file.chunks(CHUNK_BYTES):
            UploadChunk.objects.create(upload=upload, data=data)
    return job


def start_local_import(project: Project, paths: Sequence[Path], *, source: str = "", coder: str = "") -> Job:
    arguments = {"paths": [str(path.resolve()) for path in paths], "source": source, "coder": coder}
    title = _title([path.name for path in paths])
    return create_job(project, "importing", title=title, by=None, arguments=arguments, in_command=True)
