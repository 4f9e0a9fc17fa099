from django.contrib.auth.models import User
from django.db import models

from annotator.models.projects import Project


class SchemeChange(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="scheme_changes")
    description = models.TextField()
    earlier_scheme = models.JSONField()
    by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.description
