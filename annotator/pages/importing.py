from dataclasses import replace

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import path

from annotator.actions.coded_tables import Edit
from annotator.actions.disclosure import disclose
from annotator.actions.imports import PREVIEW, discard_preview, follow_preview, start_import
from annotator.models import Job, Role
from annotator.pages.access import project_page
from annotator.pages.import_forms import ChoicesForm, UploadForm
from annotator.pages.rendering import project_response, refusals_shown_on
from annotator.queries.blindness import withheld_essays
from annotator.queries.seats import Seat
from annotator.readers.choices import Choices


@project_page(Role.LEAD)
def upload(request: HttpRequest, seat: Seat) -> HttpResponse:
    form = UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()
    if form.is_valid():
        job = start_import(seat.project, form.cleaned_data["uploads"], by=seat.user, preview=True)
        return redirect("import-preview", seat.project.slug, job.pk)
    waiting = seat.project.jobs.filter(kind=PREVIEW, pk__in=seat.project.uploads.values("job")).defer(
        "result"
    )
    return project_response(request, seat, "importing/upload.html", form=form, waiting=waiting)


@project_page(Role.LEAD)
def preview(request: HttpRequest, seat: Seat, job_id: int) -> HttpResponse:
    job = get_object_or_404(seat.project.jobs, pk=job_id, kind=PREVIEW)
    if "next_job" in job.result:  # a second click, or the browser's Back
        return _go_to(get_object_or_404(seat.project.jobs, pk=job.result["next_job"]))
    if job.status != Job.Status.DONE:
        return project_response(request, seat, "importing/preview.html", job=job)
    if "discard" in request.POST:
        discard_preview(job)
    if not job.uploads.exists():
        return redirect("import", seat.project.slug)
    previewed = Choices.from_data(job.arguments)
    form = ChoicesForm(request.POST or None, job.result, previewed, seat.project.scheme)
    if form.is_valid():
        with refusals_shown_on(form):
            choices = form.choices()
            # In an empty project, the corpus name changes nothing that the preview shows.
            is_as_shown = previewed == (
                choices if seat.project.essays.exists() else replace(choices, source=previewed.source)
            )
            imports = "import" in request.POST and is_as_shown
            if "import" in request.POST and not imports:
                messages.info(
                    request, "You changed the choices, so here is their preview. Nothing is imported yet."
                )
            return _go_to(follow_preview(job, choices, by=seat.user, preview_again=not imports))
    return project_response(
        request,
        seat,
        "importing/preview.html",
        job=job,
        preview=job.result,
        edits=_edits(seat, job),
        form=form,
    )


def _edits(seat: Seat, job: Job) -> list[Edit]:
    """Without the present codes of essays that this person has yet to code."""
    edits = [Edit(*cells) for cells in job.result["edits"]]
    essays = {edit.essay for edit in edits}
    withheld = set(withheld_essays(seat).filter(pk__in=essays).values_list("pk", flat=True))
    disclose(seat, essays - withheld)
    return [edit._replace(before="(hidden)") if edit.essay in withheld else edit for edit in edits]


def _go_to(job: Job) -> HttpResponse:
    return redirect("import-preview", job.project.slug, job.pk) if job.kind == PREVIEW else redirect(job)


project_urls = [
    path("import/", upload, name="import"),
    path("import/<int:job_id>/", preview, name="import-preview"),
]
