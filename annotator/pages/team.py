"""The dashboard, and the flags that coders have raised."""

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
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
from annotator.queries.blindness import refuse_if_owed, withheld_ids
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


@project_page(Role.LEAD)
def flags(request: HttpRequest, seat: Seat) -> HttpResponse:
    """A note may give away its writer's answer, so it is guarded like one."""
    raised = open_flags(seat.project).order_by("updated_at", "pk").values_list("pk", "phrase__essay")
    owed = withheld_ids(seat)
    visible = [pk for pk, essay in raised if essay not in owed]
    page = Paginator(visible, FLAGS_PER_PAGE).get_page(request.GET.get("page"))
    shown = Coding.objects.filter(pk__in=list(page)).select_related("coder", "phrase__essay")
    codings = list(shown.order_by("updated_at", "pk"))
    disclose(seat, {c.phrase.essay_id for c in codings if c.coder != seat.user and c.note})
    withheld = len(raised) - len(visible)
    return project_response(request, seat, "team/flags.html", page=page, codings=codings, withheld=withheld)


class CloseForm(forms.Form):
    revision = forms.IntegerField()
    page = forms.IntegerField(required=False)
    reply = forms.CharField(max_length=500, required=False)


@require_POST
@project_page(Role.LEAD)
def flag_close(request: HttpRequest, seat: Seat, coding_id: int) -> HttpResponse:
    coding = get_object_or_404(open_flags(seat.project), pk=coding_id)
    refuse_if_owed(seat, coding.phrase.essay_id)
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
