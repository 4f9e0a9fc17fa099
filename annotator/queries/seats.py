"""Who may do what in which project."""

from dataclasses import dataclass
from typing import Any

from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.db.models import OuterRef, Q, QuerySet, Subquery
from django.http import Http404

from annotator.models import Membership, Project, Role
from annotator.queries.prepared import prepared


@dataclass(frozen=True)
class Seat:
    """A person's place in a project."""

    project: Project
    user: User
    role: Role

    @property
    def is_lead(self) -> bool:
        return self.role >= Role.LEAD


@prepared
def _with_own_role(user: int, slug: str) -> QuerySet[Any]:
    own_role = Membership.objects.filter(project=OuterRef("pk"), user=user).values("role")
    return Project.objects.annotate(own_role=Subquery(own_role)).filter(slug=slug)


def find_seat(user: User, slug: str, *, at_least: Role) -> Seat:
    project = next(iter(_with_own_role(user.pk, slug)), None)
    # An outsider is not told whether the project exists.
    if project is None or (project.own_role is None and not user.is_superuser):
        raise Http404
    role = Role(project.own_role or Role.LEAD)
    if role < at_least:
        raise PermissionDenied(f"This needs the role of {at_least.label.lower()} in the project.")
    return Seat(project, user, role)


def projects_of(user: User, *, at_least: Role = Role.CODER) -> QuerySet[Project]:
    """A site administrator leads every project in which they hold no lesser role."""
    own = Membership.objects.filter(user=user)
    if user.is_superuser:
        return Project.objects.exclude(pk__in=own.filter(role__lt=at_least).values("project"))
    return Project.objects.filter(pk__in=own.filter(role__gte=at_least).values("project"))


def may_create_projects(user: User) -> bool:
    return user.is_superuser or user.memberships.filter(role=Role.LEAD).exists()


def team_of(seat: Seat) -> QuerySet[User]:
    """Those who can be given work: the members, and a site administrator who leads without being one."""
    members = seat.project.memberships.values("user")
    team = User.objects.filter(Q(pk__in=members) | Q(pk=seat.user.pk), is_active=True)
    return team.order_by("pk")


def may_reset_password(actor: User, owner: User) -> bool:
    """Whoever holds a reset link can enter the account, so it must give them no right that they lack."""
    if actor == owner or not (actor.is_active and owner.is_active):
        return False
    if actor.is_superuser:
        return True
    if owner.is_superuser or owner.is_staff or not owner.memberships.exists():
        return False
    return not owner.memberships.exclude(project__in=projects_of(actor, at_least=Role.LEAD)).exists()


def display_name(user: User) -> str:
    return user.first_name or user.username
