from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import path
from django.views.decorators.http import require_POST

from annotator.actions.datasets import freeze_dataset
from annotator.actions.runs import start_run
from annotator.models import Role, Run
from annotator.pages.access import project_page
from annotator.pages.datasets import FreezeForm
from annotator.pages.rendering import project_response, refusals_shown_on
from annotator.queries.seats import Seat


@project_page(Role.LEAD)
def analysis(request: HttpRequest, seat: Seat) -> HttpResponse:
    form = FreezeForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        with refusals_shown_on(form):
            dataset = freeze_dataset(seat.project, by=seat.user, **form.cleaned_data)
            return redirect(start_run(dataset, by=seat.user))
    datasets = seat.project.datasets.prefetch_related("runs__job")
    return project_response(request, seat, "runs/list.html", form=form, datasets=datasets)


@require_POST
@project_page(Role.LEAD)
def run_again(request: HttpRequest, seat: Seat, number: int) -> HttpResponse:
    return redirect(start_run(get_object_or_404(seat.project.datasets, number=number), by=seat.user))


@project_page(Role.LEAD)
def run(request: HttpRequest, seat: Seat, run_id: int) -> HttpResponse:
    shown = get_object_or_404(Run, pk=run_id, dataset__project=seat.project)
    files = shown.job.files.order_by("name").values_list("name", flat=True)
    return project_response(request, seat, "runs/run.html", run=shown, job=shown.job, files=files)


project_urls = [
    path("analysis/", analysis, name="analysis"),
    path("datasets/<int:number>/run/", run_again, name="run-again"),
    path("runs/<int:run_id>/", run, name="run"),
]
