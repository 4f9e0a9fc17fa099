"""The dashboard, and the flags that coders have raised."""

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import path, reverse
from django.views.decorators.http import require_POST

from analysis.errors import Refusal
from annotator.actions.disclosure import disclose
from annotator.actions.flags import close_flag
from annotator.models import Coding, Role
from annotator.pages.access import project_page
from annotator.pages.members import InvitationForm
from annotator.pages.rendering import project_response
from annotator.queries.blindness import withheld_essays
from annotator.queries.flags import open_flags
from annotator.queries.ledger import ledger
from annotator.queries.progress import dashboard
from annotator.queries.seats import Seat

FLAGS_PER_PAGE = 25


@project_page(Role.LEAD)
def team(request: HttpRequest, seat: Seat) -> HttpResponse:
    board = dashboard(seat, ledger(seat.project))
    return project_response(
        request,
        seat,
        "team/progress.html",
        board=board,
        flags=open_flags(seat.project).count(),
        form=InvitationForm() if sum(not person.standing for person in board.people) == 1 else None,
    )


def _visible_flags(seat: Seat) -> QuerySet[Coding]:
    """A note may give away its writer's answer."""
    withheld = list(withheld_essays(seat).values_list("pk", flat=True))
    return open_flags(seat.project).filter(~Q(phrase__essay__in=withheld))


@project_page(Role.LEAD)
def flags(request: HttpRequest, seat: Seat) -> HttpResponse:
    visible = _visible_flags(seat).select_related("coder", "phrase__essay").order_by("updated_at", "pk")
    page = Paginator(visible, FLAGS_PER_PAGE).get_page(request.GET.get("page"))
    disclose(seat, {coding.phrase.essay_id for coding in page if coding.coder != seat.user and coding.note})
    withheld = open_flags(seat.project).count() - page.paginator.count
    return project_response(request, seat, "team/flags.html", page=page, withheld=withheld)


class CloseForm(forms.Form):
    revision = forms.IntegerField()
    page = forms.IntegerField(required=False)
    reply = forms.CharField(max_length=500, required=False)


@require_POST
@project_page(Role.LEAD)
def flag_close(request: HttpRequest, seat: Seat, coding_id: int) -> HttpResponse:
    coding = get_object_or_404(_visible_flags(seat), pk=coding_id)
    form = CloseForm(request.POST)
    if not form.is_valid():
        raise Refusal("A reply holds up to 500 characters. Go back and shorten it.", code="invalid")
    close_flag(seat, coding, seen_revision=form.cleaned_data["revision"], reply=form.cleaned_data["reply"])
    messages.success(request, "The flag is closed.")
    return redirect(
        f"{reverse('team-flags', args=[seat.project.slug])}?page={form.cleaned_data['page'] or 1}"
    )


project_urls = [
    path("team/", team, name="team"),
    path("team/flags/", flags, name="team-flags"),
    path("team/flags/<int:coding_id>/close/", flag_close, name="team-flag-close"),
]
