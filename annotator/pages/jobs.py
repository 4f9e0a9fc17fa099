from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import path
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.clickjacking import xframe_options_sameorigin
from django.views.decorators.http import require_POST

from annotator.actions.disclosure import open_dataset
from annotator.actions.jobs import cancel_job, retry_job
from annotator.models import Job, JobFile, Role
from annotator.pages.access import project_page
from annotator.pages.heavy import heavy
from annotator.pages.rendering import download, project_response, report_response
from annotator.queries.seats import Seat


@project_page(Role.LEAD)
def job(request: HttpRequest, seat: Seat, job_id: int) -> HttpResponse:
    shown = get_object_or_404(seat.project.jobs, pk=job_id)
    if hasattr(shown, "run"):
        return redirect(shown.run)
    if shown.status == Job.Status.DONE and _is_ours(next_url := shown.arguments.get("next_url")):
        return redirect(next_url)
    return project_response(request, seat, "jobs/job.html", job=shown)


@project_page(Role.LEAD)
@require_POST
def cancel(request: HttpRequest, seat: Seat, job_id: int) -> HttpResponse:
    cancel_job(cancelled := get_object_or_404(seat.project.jobs, pk=job_id))
    return _back(request, cancelled)


@project_page(Role.LEAD)
@require_POST
def retry(request: HttpRequest, seat: Seat, job_id: int) -> HttpResponse:
    retry_job(retried := get_object_or_404(seat.project.jobs, pk=job_id))
    return _back(request, retried)


def _is_ours(url: str | None) -> bool:
    return url is not None and url.startswith("/") and url_has_allowed_host_and_scheme(url, None)


def _back(request: HttpRequest, changed: Job) -> HttpResponse:
    """Many pages show a job's progress, so its buttons say which one they are on."""
    page = request.POST.get("page", "")
    return redirect(page if _is_ours(page) else changed)


def _file(seat: Seat, job_id: int, name: str) -> JobFile:
    file = get_object_or_404(JobFile, job__project=seat.project, job=job_id, name=name)
    if hasattr(file.job, "run"):
        open_dataset(seat, file.job.run.dataset)
    return file


@heavy
@project_page(Role.LEAD)
def job_file(request: HttpRequest, seat: Seat, job_id: int, name: str) -> FileResponse:
    return download(_file(seat, job_id, name).read(), name)


@heavy
@xframe_options_sameorigin
@project_page(Role.LEAD)
def job_report(request: HttpRequest, seat: Seat, job_id: int) -> HttpResponse:
    return report_response(_file(seat, job_id, "report.html").read().decode())


project_urls = [
    path("jobs/<int:job_id>/", job, name="job"),
    path("jobs/<int:job_id>/cancel/", cancel, name="job-cancel"),
    path("jobs/<int:job_id>/retry/", retry, name="job-retry"),
    path("jobs/<int:job_id>/report/", job_report, name="job-report"),
    path("jobs/<int:job_id>/files/<str:name>", job_file, name="job-file"),
]
