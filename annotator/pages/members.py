from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import path
from django.views.decorators.http import require_POST

from annotator.actions.links import invitation_link, pending_invitations, reset_link, withdraw_link
from annotator.actions.members import change_role, remove_member
from annotator.models import Membership, Role
from annotator.pages.access import project_page
from annotator.pages.rendering import project_response, refusals_shown_on
from annotator.queries.seats import Seat, display_name, may_reset_password


class RoleForm(forms.Form):
    role = forms.TypedChoiceField(choices=Role.choices, coerce=lambda value: Role(int(value)))


class InvitationForm(RoleForm):
    label = forms.CharField(label="For whom (optional)", max_length=100, required=False)


@project_page(Role.LEAD)
def members(request: HttpRequest, seat: Seat) -> HttpResponse:
    form = InvitationForm(request.POST or None)
    link = None
    if form.is_valid():
        link = request.build_absolute_uri(invitation_link(seat.project, by=seat.user, **form.cleaned_data))
        form = InvitationForm()
    return project_response(
        request,
        seat,
        "team/members.html",
        form=form,
        link=link,
        members=seat.project.memberships.select_related("user").order_by("-role", "user__username"),
        invitations=pending_invitations(seat.project),
    )


@require_POST
@project_page(Role.LEAD)
def withdraw_invitation(request: HttpRequest, seat: Seat, link_id: int) -> HttpResponse:
    withdraw_link(get_object_or_404(pending_invitations(seat.project), pk=link_id))
    messages.success(request, "The invitation is withdrawn.")
    return redirect("team-members", seat.project.slug)


def _member(seat: Seat, user_id: int) -> Membership:
    return get_object_or_404(seat.project.memberships.select_related("user"), user=user_id)


def _member_page(request: HttpRequest, seat: Seat, shown: Membership, **context: Any) -> HttpResponse:
    context.setdefault("form", RoleForm(initial={"role": shown.role}))
    may_reset = may_reset_password(seat.user, shown.user)
    return project_response(request, seat, "team/member.html", member=shown, may_reset=may_reset, **context)


def _back(seat: Seat, changed: Membership) -> HttpResponse:
    """A lead who has changed their own place may no longer see the team."""
    return redirect("home") if changed.user == seat.user else redirect("team-members", seat.project.slug)


@project_page(Role.LEAD)
def member(request: HttpRequest, seat: Seat, user_id: int) -> HttpResponse:
    shown = _member(seat, user_id)
    form = RoleForm(request.POST or None, initial={"role": shown.role})
    if form.is_valid():
        with refusals_shown_on(form):
            role = form.cleaned_data["role"]
            change_role(shown, role)
            messages.success(request, f"{display_name(shown.user)} now has the role of {role.label.lower()}.")
            return _back(seat, shown)
    return _member_page(request, seat, shown, form=form)


@require_POST
@project_page(Role.LEAD)
def remove(request: HttpRequest, seat: Seat, user_id: int) -> HttpResponse:
    leaving = _member(seat, user_id)
    remove_member(leaving)
    messages.success(request, f"{display_name(leaving.user)} is out of the project. Their codes stay.")
    return _back(seat, leaving)


@require_POST
@project_page(Role.LEAD)
def reset_password(request: HttpRequest, seat: Seat, user_id: int) -> HttpResponse:
    shown = _member(seat, user_id)
    link = request.build_absolute_uri(reset_link(shown.user, by=seat.user))
    return _member_page(request, seat, shown, link=link)


project_urls = [
    path("team/members/", members, name="team-members"),
    path("team/members/<int:user_id>/", member, name="team-member"),
    path("team/members/<int:user_id>/remove/", remove, name="team-member-remove"),
    path("team/members/<int:user_id>/reset/", reset_password, name="team-member-reset"),
    path("team/invitations/<int:link_id>/withdraw/", withdraw_invitation, name="team-invitation-withdraw"),
]
