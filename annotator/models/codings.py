from typing import Any

from django.contrib.auth.models import User
from django.db import models
from django.utils import timezone

from annotator.models.phrases import Phrase


class Purpose(models.TextChoices):
    """Why someone codes an essay. Only study codes become final codes."""

    STUDY = "study"
    RECODE = "recode"  # the same coder's second pass, for intra-rater agreement
    PRACTICE = "practice"


class Coding(models.Model):
    """One coder's view of one phrase."""

    # What a coder decides, and so what the history records.
    DECIDED = ("is_target", "reason", "start", "end", "values", "accepted", "flagged", "note")

    phrase = models.ForeignKey(Phrase, models.CASCADE, related_name="codings", db_index=False)
    coder = models.ForeignKey(User, models.PROTECT, related_name="codings")
    purpose = models.CharField(max_length=10, choices=Purpose, default=Purpose.STUDY)
    is_target = models.BooleanField(default=True)
    reason = models.CharField(max_length=40, blank=True)
    start = models.PositiveIntegerField(null=True)
    end = models.PositiveIntegerField(null=True)
    values = models.JSONField(default=dict)  # field id: level id, for what the coder has committed to
    accepted = models.JSONField(default=list)  # the fields whose value is an accepted suggestion
    flagged = models.BooleanField(default=False)
    note = models.TextField(blank=True)
    done = models.BooleanField(default=False)  # excluded, or every field has a value
    revision = models.PositiveIntegerField(default=0)
    save_id = models.CharField(max_length=40, blank=True)  # the browser's name for the save that made it
    updated_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["phrase", "coder", "purpose"], name="one_coding_per_coder"),
            models.CheckConstraint(condition=models.Q(start__lt=models.F("end")), name="coding_has_width"),
        ]
        indexes = [models.Index(fields=["phrase"], condition=models.Q(flagged=True), name="open_flags")]

    def __str__(self) -> str:
        return f"{self.coder} on {self.phrase}"

    def state(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.DECIDED}


class Change(models.Model):
    """A coding's state after one revision. Rows are only ever added."""

    class Origin(models.TextChoices):
        CODING = "coding"
        IMPORT = "import"
        BULK = "bulk"
        SCHEME = "scheme"

    coding = models.ForeignKey(Coding, models.CASCADE, related_name="changes", db_index=False)
    revision = models.PositiveIntegerField()
    state = models.JSONField()
    origin = models.CharField(max_length=20, choices=Origin)
    by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")  # empty: the command line
    at = models.DateTimeField(default=timezone.now)  # when it was decided, however long the save waited
    stored_at = models.DateTimeField(default=timezone.now)  # unlike `at`, it rests on nobody's word

    class Meta:
        constraints = [models.UniqueConstraint(fields=["coding", "revision"], name="one_change_per_revision")]

    def __str__(self) -> str:
        return f"Revision {self.revision} of {self.coding}"
