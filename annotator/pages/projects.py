from django import forms
from django.core.exceptions import PermissionDenied
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path

from annotator.actions.projects import LONGEST_NAME, create_project
from annotator.models import Role
from annotator.pages.access import project_page, signed_in
from annotator.pages.rendering import project_response, refusals_shown_on
from annotator.queries.ledger import ledger
from annotator.queries.next_steps import next_steps
from annotator.queries.overview import overview
from annotator.queries.seats import Seat, may_create_projects, projects_of

# Housekeeping that nobody asked for, and previews, which are only a step of an import.
UNLISTED_JOBS = ("indexing", "learning", "import_preview", "profile")


class ProjectForm(forms.Form):
    name = forms.CharField(label="Project name", max_length=LONGEST_NAME)


def home(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    may_create = may_create_projects(user)
    form = ProjectForm(request.POST or None)
    if form.is_bound and not may_create:
        raise PermissionDenied("Only a site administrator or a project's lead can create a project.")
    if form.is_valid():
        with refusals_shown_on(form):
            return redirect(create_project(form.cleaned_data["name"], lead=user))
    projects = projects_of(user).annotate(essay_count=Count("essays")).order_by("name")
    return render(request, "projects/list.html", {"projects": projects, "form": form if may_create else None})


@project_page(Role.CODER)
def project(request: HttpRequest, seat: Seat) -> HttpResponse:
    if not seat.is_lead:
        return redirect("coding-list", seat.project.slug)
    entries = ledger(seat.project)
    step, *later = next_steps(seat, entries)
    return project_response(
        request,
        seat,
        "projects/overview.html",
        overview=overview(seat.project, entries),
        step=step,
        later=later,
        jobs=seat.project.jobs.exclude(kind__in=UNLISTED_JOBS).defer("result").order_by("-pk")[:5],
    )


site_urls = [path("", home, name="home")]
project_urls = [
    path("", project, name="project"),
]
