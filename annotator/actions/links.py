"""One-time links, which stand in for default passwords and for a mail server."""

import hashlib
import secrets
from datetime import timedelta

from django.contrib.auth.models import User
from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from analysis.errors import Refusal
from annotator.models import AccessLink, Membership, Project, Role

LIFETIME = timedelta(days=7)
Purpose = AccessLink.Purpose


def _hashed(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def _issue(purpose: Purpose, **details: object) -> str:
    token = secrets.token_urlsafe(32)
    AccessLink.objects.create(
        token_hash=_hashed(token), purpose=purpose, expires_at=timezone.now() + LIFETIME, **details
    )
    return reverse("link", args=[token])


@transaction.atomic
def first_account_link() -> str | None:
    """A path that makes the site's administrator, while there is none. Earlier such paths stop working."""
    AccessLink.objects.filter(purpose=Purpose.FIRST_ACCOUNT).delete()
    if User.objects.filter(is_superuser=True, is_active=True).exists():
        return None
    return _issue(Purpose.FIRST_ACCOUNT)


@transaction.atomic
def sign_in_link(user: User) -> str:
    AccessLink.objects.filter(purpose=Purpose.SIGN_IN, user=user).delete()
    return _issue(Purpose.SIGN_IN, user=user)


def invitation_link(project: Project, role: Role) -> str:
    return _issue(Purpose.INVITATION, project=project, role=role)


def _spent() -> Refusal:
    return Refusal("This link has been used or has expired. Ask for a new one.", code="spent_link")


def find_link(token: str) -> AccessLink:
    link = AccessLink.objects.filter(token_hash=_hashed(token), expires_at__gt=timezone.now()).first()
    if link is None:
        raise _spent()
    return link


@transaction.atomic
def use_link(link: AccessLink, user: User) -> None:
    """Spend the link on `user`, who is saved here if new."""
    deleted, _ = AccessLink.objects.filter(pk=link.pk).delete()
    if not deleted:  # two people opened it at once
        raise _spent()
    if link.purpose == Purpose.FIRST_ACCOUNT:
        user.is_staff = user.is_superuser = True
    user.save()
    if link.project is not None and link.role is not None:
        Membership.objects.get_or_create(project=link.project, user=user, defaults={"role": link.role})
