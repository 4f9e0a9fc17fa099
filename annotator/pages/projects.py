from django import forms
from django.core.exceptions import PermissionDenied
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path

from annotator.actions.projects import LONGEST_NAME, create_project
from annotator.models import Job, Role
from annotator.pages.access import project_page, signed_in
from annotator.pages.rendering import project_response, refusals_shown_on
from annotator.queries.overview import overview
from annotator.queries.seats import Seat, may_create_projects, projects_of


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
    jobs = seat.project.jobs.order_by("-pk")
    return project_response(
        request,
        seat,
        "projects/overview.html",
        overview=overview(seat.project),
        jobs=jobs[:5],
        working=jobs.filter(status__in=Job.UNFINISHED).first(),
        has_run=jobs.filter(kind="mupdar", status=Job.Status.DONE).exists(),
    )


site_urls = [path("", home, name="home")]
project_urls = [
    path("", project, name="project"),
]
