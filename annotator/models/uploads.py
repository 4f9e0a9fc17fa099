from django.db import models

from annotator.models.jobs import Job


class Upload(models.Model):
    """A file on its way from the browser to a worker, which may be on another machine."""

    job = models.ForeignKey(Job, models.CASCADE, related_name="uploads")
    name = models.TextField()

    def __str__(self) -> str:
        return self.name


class UploadChunk(models.Model):
    upload = models.ForeignKey(Upload, models.CASCADE, related_name="chunks")
    data = models.BinaryField()

    def __str__(self) -> str:
        return f"Part of {self.upload}"
