from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import path
from django.views.decorators.clickjacking import xframe_options_sameorigin

from annotator.models import JobFile, Role
from annotator.pages.access import project_page
from annotator.pages.rendering import download, project_response
from annotator.queries.seats import Seat


@project_page(Role.LEAD)
def job(request: HttpRequest, seat: Seat, job_id: int) -> HttpResponse:
    shown = get_object_or_404(seat.project.jobs, pk=job_id)
    if hasattr(shown, "run"):
        return redirect(shown.run)
    return project_response(request, seat, "jobs/job.html", job=shown)


def _file(seat: Seat, job_id: int, name: str) -> JobFile:
    return get_object_or_404(JobFile, job__project=seat.project, job=job_id, name=name)


@project_page(Role.LEAD)
def job_file(request: HttpRequest, seat: Seat, job_id: int, name: str) -> FileResponse:
    return download(_file(seat, job_id, name).read(), name)


@xframe_options_sameorigin
@project_page(Role.LEAD)
def job_report(request: HttpRequest, seat: Seat, job_id: int) -> HttpResponse:
    from analysis.report import content_security_policy  # brings pandas, which most requests do without

    html = _file(seat, job_id, "report.html").read().decode()
    return HttpResponse(html, headers={"Content-Security-Policy": content_security_policy(html)})


project_urls = [
    path("jobs/<int:job_id>/", job, name="job"),
    path("jobs/<int:job_id>/report/", job_report, name="job-report"),
    path("jobs/<int:job_id>/files/<str:name>", job_file, name="job-file"),
]
