import hashlib

from django.contrib.auth.models import User
from django.db import models
from django.utils import timezone

from annotator.models.projects import Project, Role


def hashed(secret: str) -> str:
    """Links and tokens are long and random, so a quick hash without salt protects them."""
    return hashlib.sha256(secret.encode()).hexdigest()


class AccessLink(models.Model):
    """A link that works once. Only its hash is kept, so a copy of the database opens no account."""

    class Purpose(models.TextChoices):
        FIRST_ACCOUNT = "first_account"
        INVITATION = "invitation"
        SIGN_IN = "sign_in"
        RESET = "reset"

    token_hash = models.CharField(max_length=64, unique=True)
    purpose = models.CharField(max_length=20, choices=Purpose)
    user = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    project = models.ForeignKey(Project, models.CASCADE, null=True, related_name="links")
    role = models.PositiveSmallIntegerField(choices=Role, null=True)
    label = models.CharField(max_length=100, blank=True)  # whom an invitation is meant for
    # Empty: the command line.
    issued_by = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.get_purpose_display()


class ApiToken(models.Model):
    """Lets a script act as its owner. Only the hash is kept."""

    user = models.ForeignKey(User, models.CASCADE, related_name="api_tokens")
    name = models.CharField(max_length=100)
    token_hash = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(default=timezone.now)
    last_used_on = models.DateField(null=True)

    def __str__(self) -> str:
        return self.name


class PasswordAttempt(models.Model):
    """A recent password that was wrong, or is being checked. It counts against one allowance."""

    allowance = models.CharField(max_length=64)  # hashed: people type passwords into the name box
    at = models.DateTimeField(default=timezone.now, db_index=True)

    class Meta:
        indexes = [models.Index(fields=["allowance", "at"], name="attempts_by_allowance")]

    def __str__(self) -> str:
        return f"Attempt at {self.at}"
