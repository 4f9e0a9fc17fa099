from django import forms
from django.http import HttpRequest, HttpResponse
from django.urls import path

from annotator.actions.links import LIFETIME, invitation_link
from annotator.models import Role
from annotator.pages.access import project_page
from annotator.pages.rendering import project_response
from annotator.queries.seats import Seat


class InvitationForm(forms.Form):
    role = forms.TypedChoiceField(choices=Role.choices, coerce=int)


@project_page(Role.LEAD)
def team(request: HttpRequest, seat: Seat) -> HttpResponse:
    form = InvitationForm(request.POST or None)
    link = None
    if form.is_valid():
        link = request.build_absolute_uri(invitation_link(seat.project, Role(form.cleaned_data["role"])))
    members = seat.project.memberships.select_related("user").order_by("-role", "user__username")
    return project_response(
        request, seat, "team/members.html", form=form, link=link, members=members, days=LIFETIME.days
    )


project_urls = [
    path("team/", team, name="team"),
]
