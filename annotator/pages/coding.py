from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import path

from annotator.models import Role
from annotator.pages.access import project_page
from annotator.pages.rendering import project_response
from annotator.queries.hiding import as_coder, essay_title, sees_articles, sees_writers
from annotator.queries.seats import Seat
from annotator.queries.workload import essays_to_code, last_coded, next_essay, with_own_progress
from annotator.queries.worksheet import flagged_phrases, queue_name

ESSAYS_PER_PAGE = 50


@project_page(Role.CODER)
def coding_list(request: HttpRequest, seat: Seat) -> HttpResponse:
    essays = essays_to_code(seat)
    page = Paginator(essays.values_list("pk", flat=True), ESSAYS_PER_PAGE).get_page(request.GET.get("page"))
    listed = list(with_own_progress(essays.filter(pk__in=list(page)), seat))
    flagged = flagged_phrases(seat, listed)
    viewer = as_coder(seat)
    return project_response(
        request,
        seat,
        "coding/list.html",
        page=page,
        rows=[(essay, essay_title(viewer, essay), flagged[essay.pk]) for essay in listed],
        shows_words=sees_articles(viewer),
        upcoming=next_essay(seat),
        is_new=not last_coded(seat),
        queue_name=queue_name(seat.user),
    )


@project_page(Role.CODER)
def coding_next(request: HttpRequest, seat: Seat, essay_key: str) -> HttpResponse:
    if essay := next_essay(seat, after=essay_key):
        return redirect("coding", seat.project.slug, essay.key)
    messages.success(request, "You have coded every essay.")
    return redirect("coding-list", seat.project.slug)


@project_page(Role.CODER)
def coding(request: HttpRequest, seat: Seat, essay_key: str) -> HttpResponse:
    essay = get_object_or_404(essays_to_code(seat), key=essay_key)
    viewer = as_coder(seat)
    about = [essay.writer.l1, essay.proficiency, essay.topic] if sees_writers(viewer) else []
    return project_response(
        request,
        seat,
        "coding/essay.html",
        essay_key=essay.key,
        title=essay_title(viewer, essay),
        about=" · ".join(filter(None, about)),
        queue_name=queue_name(seat.user),
    )


project_urls = [
    path("code/", coding_list, name="coding-list"),
    path("code/<slug:essay_key>/", coding, name="coding"),
    path("code/<slug:essay_key>/next/", coding_next, name="coding-next"),
]
