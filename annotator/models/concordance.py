from typing import Any

from django.contrib.auth.models import User
from django.db import models
from django.db.models.signals import post_delete
from django.dispatch import receiver

from annotator.models.essays import Essay
from annotator.models.projects import Project


class StoredIndex(models.Model):
    """One view of the concordance as it once stood. It may be deleted at any time, and is then made again."""

    token = models.UUIDField(primary_key=True)  # tells a process whether its copy comes from this one
    project = models.ForeignKey(Project, models.CASCADE, related_name="+", db_index=False)
    key = models.CharField(max_length=40)
    terms = models.BigIntegerField()
    bookmarks = models.JSONField()  # how far each history had been read
    layout = models.JSONField()
    made_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "key"], name="one_index_per_view")]

    def __str__(self) -> str:
        return f"Index {self.key} of {self.project}"


class IndexPart(models.Model):
    index = models.ForeignKey(StoredIndex, models.CASCADE, related_name="parts")
    data = models.BinaryField()

    def __str__(self) -> str:
        return f"Part of {self.index}"


@receiver(post_delete, sender=Essay)
def _forget_erased_words(instance: Essay, **signal: Any) -> None:
    if instance.project_id:
        StoredIndex.objects.filter(project=instance.project_id).delete()


class BulkChange(models.Model):
    """One level given to many phrases at once, with what it takes to undo that."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="bulk_changes")
    by = models.ForeignKey(User, models.CASCADE, related_name="+")
    view = models.CharField(max_length=10)  # "own" changed codings; "final" made decisions
    summary = models.TextField()
    entries = models.JSONField()  # see annotator.actions.bulk_changes
    undone = models.BooleanField(default=False)
    at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.summary
