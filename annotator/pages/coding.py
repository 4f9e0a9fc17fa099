from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import path

from annotator.models import Role
from annotator.pages.access import project_page
from annotator.pages.rendering import project_response
from annotator.queries.seats import Seat
from annotator.queries.workload import essays_to_code, next_essay, with_own_progress


@project_page(Role.CODER)
def coding_list(request: HttpRequest, seat: Seat) -> HttpResponse:
    page = Paginator(with_own_progress(essays_to_code(seat), seat), 50).get_page(request.GET.get("page"))
    return project_response(request, seat, "coding/list.html", page=page, upcoming=next_essay(seat))


@project_page(Role.CODER)
def coding_next(request: HttpRequest, seat: Seat, essay_id: int) -> HttpResponse:
    if essay := next_essay(seat, after=essay_id):
        return redirect("coding", seat.project.slug, essay.pk)
    messages.success(request, "You have coded every essay.")
    return redirect("coding-list", seat.project.slug)


@project_page(Role.CODER)
def coding(request: HttpRequest, seat: Seat, essay_id: int) -> HttpResponse:
    essay = get_object_or_404(essays_to_code(seat), pk=essay_id)
    return project_response(request, seat, "coding/essay.html", essay=essay)


project_urls = [
    path("code/", coding_list, name="coding-list"),
    path("code/<int:essay_id>/", coding, name="coding"),
    path("code/<int:essay_id>/next/", coding_next, name="coding-next"),
]
