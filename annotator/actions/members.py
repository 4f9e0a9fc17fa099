"""Who is in a project, and who administers the site."""

from django.contrib.auth.models import User
from django.db import transaction

from analysis.errors import Refusal
from annotator.actions.locks import lock_project
from annotator.actions.practice import give_practice
from annotator.models import Membership, Project, Role
from annotator.queries.seats import display_name


@transaction.atomic
def add_member(project: Project, user: User, role: Role) -> None:
    _, is_new = Membership.objects.get_or_create(project=project, user=user, defaults={"role": role})
    if is_new and role == Role.CODER:
        give_practice(project, user)


def _step_down(project: Project, user: User) -> None:
    lock_project(project)
    leads = project.memberships.filter(role=Role.LEAD, user__is_active=True)
    if list(leads.values_list("user", flat=True)) == [user.pk]:
        raise Refusal(
            f"{display_name(user)} is the only lead of {project.name}. Make someone else a lead first.",
            code="last_lead",
        )
    project.links.filter(issued_by=user).delete()


@transaction.atomic
def change_role(member: Membership, role: Role) -> None:
    if role < Role.LEAD:
        _step_down(member.project, member.user)
    Membership.objects.filter(pk=member.pk).update(role=role)


@transaction.atomic
def remove_member(member: Membership) -> None:
    """Their codes stay and go on counting. So do their assignments, until a lead passes them on."""
    _step_down(member.project, member.user)
    member.delete()


def rename_account(user: User, name: str) -> None:
    user.first_name = name
    user.save(update_fields=["first_name"])


@transaction.atomic
def set_standing(user: User, *, is_active: bool, is_staff: bool, is_superuser: bool) -> None:
    """Open or close an account, or change its rights over the whole site."""
    administrators = User.objects.select_for_update().filter(is_superuser=True, is_active=True).order_by("pk")
    if list(administrators) == [user] and not (is_active and is_superuser):
        raise Refusal(
            "This is the only site administrator. Appoint another first.", code="last_administrator"
        )
    if not is_active:
        for project in Project.objects.filter(memberships__user=user):
            _step_down(project, user)
    User.objects.filter(pk=user.pk).update(
        is_active=is_active, is_staff=is_staff or is_superuser, is_superuser=is_superuser
    )
