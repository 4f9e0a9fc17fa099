from collections.abc import Iterator

from django.db import models

from annotator.models.jobs import Job
from annotator.models.projects import Project

# Goes along with the files, so that the import need not parse what the preview has. No file has this name.
PARSES = "/parses"


class Upload(models.Model):
    """A file on its way from the browser to a worker, which may be on another machine."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="uploads")
    # Empty while the file is being stored. It then passes from preview to preview, and on to the import.
    job = models.ForeignKey(Job, models.CASCADE, null=True, related_name="uploads")
    name = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name

    def read(self) -> Iterator[bytes]:
        for chunk in self.chunks.order_by("pk").values_list("pk", flat=True):
            yield bytes(UploadChunk.objects.values_list("data", flat=True).get(pk=chunk))


class UploadChunk(models.Model):
    upload = models.ForeignKey(Upload, models.CASCADE, related_name="chunks")
    data = models.BinaryField()

    def __str__(self) -> str:
        return f"Part of {self.upload}"
