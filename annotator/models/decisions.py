from typing import Any

from django.contrib.auth.models import User
from django.db import models
from django.utils import timezone

from annotator.models.essays import Essay
from annotator.models.phrases import Phrase


class Decision(models.Model):
    """What was settled about one phrase, over the heads of its coders. Their own codings stay as they are."""

    DECIDED = ("is_target", "reason", "start", "end", "values", "note")

    phrase = models.OneToOneField(Phrase, models.CASCADE, primary_key=True, related_name="decision")
    # Whatever is empty here is left to the coders.
    is_target = models.BooleanField(null=True)
    reason = models.CharField(max_length=40, blank=True)
    start = models.PositiveIntegerField(null=True)
    end = models.PositiveIntegerField(null=True)
    values = models.JSONField(default=dict)  # field id: level id
    note = models.TextField(blank=True)
    seen = models.JSONField(default=dict)  # coder's id: the revision on which this was decided
    # Field id: the levels that coders held when a split cleared the decision, or one side of their dispute.
    reopened = models.JSONField(default=dict)
    revision = models.PositiveIntegerField(default=0)
    updated_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.CheckConstraint(condition=models.Q(start__lt=models.F("end")), name="decision_has_width")
        ]

    def __str__(self) -> str:
        return f"Decision on {self.phrase}"

    def state(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.DECIDED}


class DecisionChange(models.Model):
    """A decision's state after one revision. Rows are only ever added."""

    class Origin(models.TextChoices):
        ADJUDICATION = "adjudication"
        UNDO = "undo"
        IMPORT = "import"
        BULK = "bulk"
        SCHEME = "scheme"

    decision = models.ForeignKey(Decision, models.CASCADE, related_name="changes", db_index=False)
    revision = models.PositiveIntegerField()
    state = models.JSONField()
    seen = models.JSONField(default=dict)
    origin = models.CharField(max_length=20, choices=Origin)
    by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")  # empty: the command line
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["decision", "revision"], name="one_decision_change_per_revision")
        ]

    def __str__(self) -> str:
        return f"Revision {self.revision} of {self.decision}"


class Disclosure(models.Model):
    """A person was shown others' answers or final codes for an essay. What they code later is not blind."""

    essay = models.ForeignKey(Essay, models.CASCADE, related_name="disclosures", db_index=False)
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [models.Index(fields=["essay", "user", "at"], name="disclosures_by_essay")]

    def __str__(self) -> str:
        return f"{self.essay} shown to {self.user}"
