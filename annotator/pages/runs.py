from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect
from django.urls import path, reverse
from django.views.decorators.clickjacking import xframe_options_sameorigin

from analysis.errors import Refusal
from annotator.actions.disclosure import open_dataset
from annotator.models import Job, Role, Run
from annotator.pages.access import project_page
from annotator.pages.heavy import heavy
from annotator.pages.rendering import project_response, report_response
from annotator.pages.run_form import RunForm
from annotator.queries.seats import Seat
lazy from analysis.mupdar import read_results
lazy from analysis.mupdar.report.comparison import TABLES, compare
lazy from analysis.report import render
lazy from annotator.queries.concordance.query import parameter_for

MAIN_FILES = {
    "report.html": "The report",
    "tables.xlsx": "Tables for Excel",
    "tables.docx": "Text and tables for Word",
    "bundle.zip": "Bundle with the data and an R script",
}


def _runs(seat: Seat) -> QuerySet[Run]:
    runs = Run.objects.filter(dataset__project=seat.project).select_related("job", "dataset")
    return runs.defer("dataset__compressed", "dataset__essay_ids")


def _named_run(seat: Seat, key: str) -> Run:
    if not (key.isascii() and key.isdigit() and len(key) < 10):
        raise Http404
    return get_object_or_404(_runs(seat), pk=key)


@heavy
@project_page(Role.LEAD)
def analysis(request: HttpRequest, seat: Seat) -> HttpResponse:
    form = RunForm(request, seat.project)
    if started := form.start(seat.user):
        return redirect(started)
    runs = list(_runs(seat))
    finished = sum(run.job.status == Job.Status.DONE for run in runs)
    return project_response(request, seat, "runs/list.html", form=form, runs=runs, can_compare=finished > 1)


@heavy
@project_page(Role.LEAD)
def run_again(request: HttpRequest, seat: Seat, number: int) -> HttpResponse:
    dataset = get_object_or_404(seat.project.datasets, number=number)
    like = _named_run(seat, request.GET["like"]) if "like" in request.GET else None
    form = RunForm(request, seat.project, dataset, like)
    if started := form.start(seat.user):
        return redirect(started)
    return project_response(request, seat, "runs/again.html", form=form, dataset=dataset)


@project_page(Role.LEAD)
def run(request: HttpRequest, seat: Seat, run_id: int) -> HttpResponse:
    shown = get_object_or_404(_runs(seat), pk=run_id)
    names = list(shown.job.files.order_by("name").values_list("name", flat=True))
    if names:
        open_dataset(seat, shown.dataset)
    files = {name: label for name, label in MAIN_FILES.items() if name in names}
    files |= {name: name for name in names if name not in files}
    return project_response(request, seat, "runs/run.html", run=shown, job=shown.job, files=files)


@project_page(Role.LEAD)
def phrases(request: HttpRequest, seat: Seat, run_id: int) -> HttpResponse:
    """A report names a cell in its dataset's words, and the concordance wants ids."""
    shown, asked = get_object_or_404(_runs(seat), pk=run_id), request.GET
    scheme, query = shown.dataset.scheme, QueryDict(mutable=True)
    query["run"] = str(shown.pk)
    query.update({name: asked[name] for name in ("l1", "np_id", "mismatch") if name in asked})
    outcome = scheme.by_id[scheme.outcome]
    filters = [
        (parameter_for(outcome), outcome, asked.get("form")),
        ("predicted", outcome, asked.get("predicted")),
    ]
    filters += [
        (parameter_for(f), f, asked.get("level"))
        for f in scheme.predictors
        if f.name == asked.get("predictor")
    ]
    for parameter, field, level in filters:
        query.setlist(parameter, [key for key, name in field.coarse_names.items() if name == level])
    return redirect(f"{reverse('concordance', args=[seat.project.slug])}?{query.urlencode()}")


def _two_runs(request: HttpRequest, seat: Seat) -> list[Run]:
    runs = sorted({_named_run(seat, key) for key in request.GET.getlist("run")[:3]}, key=lambda run: run.pk)
    if len(runs) != 2 or any(run.job.status != Job.Status.DONE for run in runs):
        raise Refusal("Tick exactly two finished runs to compare them.", code="not_two_runs")
    return runs


@project_page(Role.LEAD)
def comparison(request: HttpRequest, seat: Seat) -> HttpResponse:
    return project_response(request, seat, "runs/comparison.html", runs=_two_runs(request, seat))


@heavy
@xframe_options_sameorigin
@project_page(Role.LEAD)
def comparison_report(request: HttpRequest, seat: Seat) -> HttpResponse:
    """It holds only totals, and so nothing that blind coding withholds."""
    first, second = _two_runs(request, seat)
    results = read_results(first.read_file, TABLES), read_results(second.read_file, TABLES)
    return report_response(render(compare(*results, (first.description, second.description))))


project_urls = [
    path("analysis/", analysis, name="analysis"),
    path("datasets/<int:number>/run/", run_again, name="run-again"),
    path("runs/<int:run_id>/", run, name="run"),
    path("runs/<int:run_id>/phrases/", phrases, name="run-phrases"),
    path("runs/compare/", comparison, name="run-comparison"),
    path("runs/compare/report/", comparison_report, name="run-comparison-report"),
]
