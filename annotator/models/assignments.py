from django.contrib.auth.models import User
from django.db import models
from django.utils import timezone

from annotator.models.codings import Purpose
from annotator.models.essays import Essay
from annotator.models.projects import Project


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


class Draw(models.Model):
    """How a reliability or recoding sample was drawn, for a paper's methods section."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="draws")
    purpose = models.CharField(max_length=10, choices=Purpose)
    seed = models.PositiveIntegerField()
    essays = models.PositiveIntegerField()  # added by this draw
    out_of = models.PositiveIntegerField()
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"{self.essays} of {self.out_of} essays, seed {self.seed}"
