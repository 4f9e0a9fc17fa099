from django.contrib import messages
from django.contrib.auth.models import User
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import path
from django.views.decorators.http import require_POST

from annotator.actions.practice import excuse_from_practice, give_practice, mark_key, unmark_key
from annotator.models import Role
from annotator.pages.access import project_page
from annotator.pages.heavy import heavy
from annotator.pages.rendering import project_response
from annotator.queries.blindness import withheld_ids
from annotator.queries.hiding import opaque_title
from annotator.queries.ledger import ledger
from annotator.queries.practice import key_obstacles, practice_tallies
from annotator.queries.practice_scores import field_scores
from annotator.queries.progress import people
from annotator.queries.seats import Seat, display_name, team_of

CANDIDATES_PER_PAGE = 10


@project_page(Role.LEAD)
def practice(request: HttpRequest, seat: Seat) -> HttpResponse:
    entries = ledger(seat.project)
    keys = [entry for entry in entries if entry.is_key]
    withheld = withheld_ids(seat)
    finished = [e for e in entries if e.is_assignable and e.finishers and e.assigned <= e.finishers]
    # Essays that several people coded make the best keys.
    candidates = sorted((e for e in finished if e.pk not in withheld), key=lambda e: -len(e.finishers))
    page = Paginator(candidates, CANDIDATES_PER_PAGE).get_page(request.GET.get("page"))
    obstacles = key_obstacles(seat.project, [*keys, *page])
    team = [person for person in people(seat, entries) if not person.standing]
    tallies = practice_tallies(seat.project, [person.pk for person in team])
    judged = [field for field in seat.project.scheme.fields if field.fill == "judged"]
    return project_response(
        request,
        seat,
        "team/practice.html",
        keys=[(entry, opaque_title(entry.key), obstacles[entry.pk]) for entry in keys],
        page=page,
        candidates=[(entry, opaque_title(entry.key), obstacles[entry.pk]) for entry in page],
        has_practice=any(entry.is_key or entry.practising for entry in entries),
        judged=judged,
        team=[
            (
                person,
                [tallies[person.pk][field.id] for field in judged],
                any(person.pk not in {*key.practising, *key.done, *key.assigned} for key in keys),
                any(person.pk in e.practising and person.pk not in e.practised for e in entries),
            )
            for person in team
        ],
    )


@require_POST
@project_page(Role.LEAD)
def practice_key(request: HttpRequest, seat: Seat, essay_id: int) -> HttpResponse:
    essay = get_object_or_404(seat.project.essays, pk=essay_id)
    if "unmark" in request.POST:
        unmark_key(seat.project, essay)
        messages.success(request, f"Essay {essay.given_id} is no longer an answer key.")
    else:
        mark_key(seat.project, essay)
        messages.success(request, f"Essay {essay.given_id} is an answer key.")
    return redirect("team-practice", seat.project.slug)


@heavy
@project_page(Role.LEAD)
def practice_of(request: HttpRequest, seat: Seat, user_id: int) -> HttpResponse:
    user = get_object_or_404(team_of(seat), pk=user_id)
    if request.method != "POST":
        return _score_page(request, seat, user)
    if "excuse" in request.POST:
        excuse_from_practice(seat.project, user)
        messages.success(request, f"{display_name(user)} keeps only the practice that they have begun.")
    else:
        count = give_practice(seat.project, user)
        messages.success(request, f"{display_name(user)} has {count} new practice essay{'s' * (count != 1)}.")
    return redirect("team-practice", seat.project.slug)


@heavy
@project_page(Role.CODER)
def own_score(request: HttpRequest, seat: Seat) -> HttpResponse:
    return _score_page(request, seat, seat.user)


def _score_page(request: HttpRequest, seat: Seat, user: User) -> HttpResponse:
    scores = field_scores(seat, practice_tallies(seat.project, [user.pk])[user.pk])
    has_levels = any(score.levels for score in scores)
    return project_response(
        request, seat, "team/score.html", name=display_name(user), scores=scores, has_levels=has_levels
    )


project_urls = [
    path("team/practice/", practice, name="team-practice"),
    path("team/practice/keys/<int:essay_id>/", practice_key, name="team-practice-key"),
    path("team/practice/people/<int:user_id>/", practice_of, name="team-practice-of"),
    path("practice/", own_score, name="practice-score"),
]
