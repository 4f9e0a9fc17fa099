from django.contrib.auth.models import User
from django.db import models
from django.utils import timezone

from annotator.models.codings import Purpose
from annotator.models.essays import Essay


class Assignment(models.Model):
    """One essay given to one person. A practice or recode assignment takes the place of a study one."""

    essay = models.ForeignKey(Essay, models.CASCADE, related_name="assignments", db_index=False)
    coder = models.ForeignKey(User, models.CASCADE, related_name="assignments")
    purpose = models.CharField(max_length=10, choices=Purpose, default=Purpose.STUDY)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["essay", "coder", "purpose"], name="one_assignment_per_purpose")
        ]

    def __str__(self) -> str:
        return f"{self.essay} to {self.coder}"
