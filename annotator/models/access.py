from django.contrib.auth.models import User
from django.db import models

from annotator.models.projects import Project, Role


class AccessLink(models.Model):
    """A link that works once. Only its hash is kept, so a copy of the database opens no account."""

    class Purpose(models.TextChoices):
        FIRST_ACCOUNT = "first_account"
        INVITATION = "invitation"
        SIGN_IN = "sign_in"

    token_hash = models.CharField(max_length=64, unique=True)
    purpose = models.CharField(max_length=20, choices=Purpose)
    user = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    project = models.ForeignKey(Project, models.CASCADE, null=True, related_name="links")
    role = models.PositiveSmallIntegerField(choices=Role, null=True)
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.get_purpose_display()
