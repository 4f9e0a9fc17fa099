from functools import cached_property
from typing import Any

from django.contrib.auth.models import User
from django.db import models
from django.urls import reverse

from annotator.scheme import Scheme, default_scheme


def default_scheme_data() -> dict[str, Any]:
    return default_scheme().to_data()


class ProjectManager(models.Manager["Project"]):
    def named(self, name: str) -> Project | None:
        """Find a project by what someone typed: its address or its name."""
        name = name.strip()
        return self.filter(slug=name).first() or self.filter(name__iexact=name).first()


class Project(models.Model):
    name = models.CharField(max_length=120, unique=True)
    slug = models.CharField(max_length=140, unique=True, editable=False)
    scheme_data = models.JSONField(default=default_scheme_data, editable=False)
    guidelines = models.TextField(blank=True)  # the lead's additions to the generated guidelines
    hide_writers = models.BooleanField(default=True)
    hide_articles = models.BooleanField(default=False)
    reliability_starts_empty = models.BooleanField(default=True)
    is_demo = models.BooleanField(default=False, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)

    objects = ProjectManager()

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("project", args=[self.slug])

    @cached_property
    def scheme(self) -> Scheme:
        return Scheme.from_data(self.scheme_data)


class Role(models.IntegerChoices):
    """Each role may do all that the lower ones may."""

    CODER = 1
    ADJUDICATOR = 2
    LEAD = 3


class Membership(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.PositiveSmallIntegerField(choices=Role)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "user"], name="one_role_per_project")]

    def __str__(self) -> str:
        return f"{self.user} in {self.project}"
