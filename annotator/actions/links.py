"""One-time links, which stand in for default passwords and for a mail server."""

import secrets
from datetime import timedelta

from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone

from analysis.errors import Refusal
from annotator.actions.members import add_member
from annotator.actions.password_attempts import forgive_attempts
from annotator.models import AccessLink, Project, Role
from annotator.models.access import hashed
from annotator.queries.seats import may_reset_password, projects_of

LIFETIME = timedelta(days=7)
RESET_LIFETIME = timedelta(hours=24)
Purpose = AccessLink.Purpose


def _issue(purpose: Purpose, lifetime: timedelta = LIFETIME, **details: object) -> str:
    token = secrets.token_urlsafe(32)
    AccessLink.objects.filter(expires_at__lte=timezone.now()).delete()
    AccessLink.objects.create(
        token_hash=hashed(token), purpose=purpose, expires_at=timezone.now() + lifetime, **details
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


def invitation_link(project: Project, role: Role, *, by: User | None = None, label: str = "") -> str:
    return _issue(Purpose.INVITATION, project=project, role=role, issued_by=by, label=label)


def pending_invitations(project: Project) -> QuerySet[AccessLink]:
    return project.links.filter(purpose=Purpose.INVITATION, expires_at__gt=timezone.now()).order_by("pk")


def withdraw_link(link: AccessLink) -> None:
    link.delete()


@transaction.atomic
def reset_link(owner: User, *, by: User | None) -> str:
    """A path on which `owner` chooses a new password. `by` is None on the command line."""
    if by is not None and not may_reset_password(by, owner):
        raise PermissionDenied("Only a site administrator can reset this password, and nobody their own.")
    AccessLink.objects.filter(purpose=Purpose.RESET, user=owner).delete()
    return _issue(Purpose.RESET, RESET_LIFETIME, user=owner, issued_by=by)


def _spent() -> Refusal:
    return Refusal("This link has been used or has expired. Ask for a new one.", code="spent_link")


def _still_stands(link: AccessLink) -> bool:
    """Rights may have changed since the link was made, and it is worth no more than its maker's are now."""
    issuer = link.issued_by
    if link.user is not None and not link.user.is_active:
        return False
    if issuer is None:
        return True
    if link.user is not None:
        return may_reset_password(issuer, link.user)
    return issuer.is_active and projects_of(issuer, at_least=Role.LEAD).filter(links=link).exists()


def find_link(token: str) -> AccessLink:
    link = AccessLink.objects.filter(token_hash=hashed(token), expires_at__gt=timezone.now()).first()
    if link is None or not _still_stands(link):
        raise _spent()
    return link


def refuse_if_member(link: AccessLink, user: User) -> None:
    """A lead who tries out an invitation should not use it up."""
    if link.project and (user == link.issued_by or link.project.memberships.filter(user=user).exists()):
        raise Refusal(
            f"You are in {link.project.name} already. The link still works for the person it is meant for.",
            code="already_member",
        )


@transaction.atomic
def use_link(link: AccessLink, user: User) -> None:
    """Spend the link on `user`, who is saved here if new or given a new password."""
    deleted, _ = AccessLink.objects.filter(pk=link.pk).delete()
    if not deleted:  # two people opened it at once
        raise _spent()
    if link.purpose == Purpose.FIRST_ACCOUNT:
        user.is_staff = user.is_superuser = True
    if user.pk is None:
        user.save()
    if link.purpose == Purpose.RESET:
        store_password(user)
        user.api_tokens.all().delete()  # whoever knew the old password may have made some
    if link.project is not None and link.role is not None:
        add_member(link.project, user, Role(link.role))


@transaction.atomic
def store_password(user: User) -> None:
    """Store the password just set on `user`. That ends their other sessions, and links into the account."""
    user.save(update_fields=["password"])
    AccessLink.objects.filter(user=user).delete()
    forgive_attempts(user.username)
