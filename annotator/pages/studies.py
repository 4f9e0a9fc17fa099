"""The lead's side of a judgement study."""

import io
from typing import Any

from django.contrib import messages
from django.db.models import Count, Max
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.urls import path
from django.views.decorators.clickjacking import xframe_options_sameorigin
from django.views.decorators.http import require_POST

from analysis.errors import Refusal
from analysis.spreadsheets import Sheet, write_xlsx
from annotator.actions import judgements as actions
from annotator.actions.disclosure import disclose
from annotator.models import Role
from annotator.models.judgements import Study
from annotator.pages.access import project_page
from annotator.pages.downloads import sheets_download
from annotator.pages.heavy import heavy
from annotator.pages.rendering import download, project_response, refusals_shown_on, report_response
from annotator.pages.study_forms import ArticleStudyForm, FollowUpForm, L1StudyForm, RatersForm, StudyForm
from annotator.queries.blindness import refuse_if_withheld
from annotator.queries.seats import Seat
from annotator.queries.study_results import is_counted, judgements_of, report_on
lazy from analysis.judgements import fit_tables, guess_tables
lazy from analysis.report import render

FORMS: dict[str, type[StudyForm]] = {Study.Kind.L1: L1StudyForm, Study.Kind.ARTICLE: ArticleStudyForm}


def _study(seat: Seat, study_id: int) -> Study:
    return get_object_or_404(seat.project.studies, pk=study_id)


def _opened(seat: Seat, study_id: int) -> Study:
    """R1's probabilities come from final codes, so they are guarded like them."""
    shown = _study(seat, study_id)
    if essays := [essay for essay, p in shown.items.values_list("essay", "probabilities") if p]:
        refuse_if_withheld(seat, essays, "This study")
        disclose(seat, essays)
    return shown


@project_page(Role.LEAD)
def studies(request: HttpRequest, seat: Seat) -> HttpResponse:
    listed = seat.project.studies.annotate(
        rater_count=Count("raters", distinct=True), answer_count=Count("raters__answers")
    )
    return project_response(request, seat, "tools/studies/list.html", studies=listed.order_by("-pk"))


@heavy
@project_page(Role.LEAD)
def new_study(request: HttpRequest, seat: Seat, kind: str) -> HttpResponse:
    if kind not in FORMS:
        raise Http404
    form = FORMS[kind](seat, request.POST or None)
    if form.is_valid():
        with refusals_shown_on(form):
            return redirect(form.create())
    return project_response(
        request,
        seat,
        "tools/studies/new.html",
        form=form,
        kind=Study.Kind(kind).label,
        has_essays=seat.project.essays.exists(),
    )


def _page(request: HttpRequest, seat: Seat, shown: Study, **context: Any) -> HttpResponse:
    raters = shown.raters.annotate(answered=Count("answers"), last=Max("answers__at")).order_by("number")
    size = shown.items.count()
    context["links"] = [(label, request.build_absolute_uri(link)) for label, link in context.get("links", ())]
    context.setdefault("form", RatersForm())
    return project_response(
        request,
        seat,
        "tools/studies/study.html",
        study=shown,
        size=size,
        raters=[(rater, is_counted(shown, rater)) for rater in raters],
        answers=sum(rater.answered for rater in raters),
        has_report=any(rater.answered and is_counted(shown, rater) for rater in raters),
        follow_up=FollowUpForm(initial={"count": max(1, size // 2)}),
        **context,
    )


@project_page(Role.LEAD)
def study(request: HttpRequest, seat: Seat, study_id: int) -> HttpResponse:
    shown = _study(seat, study_id)
    form = RatersForm(request.POST or None)
    if form.is_valid():
        with refusals_shown_on(form):
            return _page(request, seat, shown, links=actions.add_raters(shown, form.cleaned_data["labels"]))
    return _page(request, seat, shown, form=form)


@require_POST
@project_page(Role.LEAD)
def change_rater(request: HttpRequest, seat: Seat, study_id: int, rater_id: int) -> HttpResponse:
    shown = _study(seat, study_id)
    rater = get_object_or_404(shown.raters, pk=rater_id)
    match request.POST.get("do"):
        case "renew":
            return _page(request, seat, shown, links=[(rater.label, actions.renew_link(rater))])
        case "revoke":
            actions.revoke_link(rater)
        case "count" | "leave-out" as wish:
            actions.set_counted(rater, is_counted=wish == "count")
    return redirect(shown)


@heavy
@require_POST
@project_page(Role.LEAD)
def change_study(request: HttpRequest, seat: Seat, study_id: int) -> HttpResponse:
    shown = _study(seat, study_id)
    match request.POST.get("do"):
        case "open" | "close" as wish:
            actions.set_open(shown, is_open=wish == "open")
        case "follow-up" if shown.kind == Study.Kind.L1:
            return redirect(_follow_up(shown, FollowUpForm(request.POST)))
        case "delete":
            has_answers = shown.raters.filter(answers__isnull=False).exists()
            if has_answers and request.POST.get("confirmation", "").strip().casefold() != "delete":
                raise Refusal("Type “delete” to delete the study and its answers.", code="not_confirmed")
            actions.delete_study(shown)
            messages.success(request, "The study is deleted.")
            return redirect("studies", seat.project.slug)
    return redirect(shown)


def _follow_up(shown: Study, form: FollowUpForm) -> Study:
    if not form.is_valid():
        raise Refusal("Say how many texts to take, from 1 up.", code="invalid")
    hardest = guess_tables(judgements_of(shown))["texts"]["item"].head(form.cleaned_data["count"])
    return actions.follow_up(shown, hardest.tolist())


@project_page(Role.LEAD)
def items(request: HttpRequest, seat: Seat, study_id: int) -> HttpResponse:
    shown = _study(seat, study_id)
    listed = shown.items.select_related("essay").order_by("number")
    return project_response(request, seat, "tools/studies/items.html", study=shown, items=listed)


@project_page(Role.LEAD)
def results(request: HttpRequest, seat: Seat, study_id: int) -> HttpResponse:
    shown = _opened(seat, study_id)
    if not any(is_counted(shown, rater) for rater in shown.raters.filter(answers__isnull=False).distinct()):
        messages.info(request, "No rater who counts has answered yet.")
        return redirect(shown)
    return project_response(request, seat, "tools/studies/results.html", study=shown)


@heavy
@xframe_options_sameorigin
@project_page(Role.LEAD)
def report(request: HttpRequest, seat: Seat, study_id: int) -> HttpResponse:
    return report_response(render(report_on(_opened(seat, study_id))))


@heavy
@project_page(Role.LEAD)
def export(request: HttpRequest, seat: Seat, study_id: int, extension: str) -> HttpResponseBase:
    shown = _opened(seat, study_id)
    stem = f"{seat.project.slug}-study-{shown.pk}"
    if extension == "html":
        return download(render(report_on(shown)).encode(), f"{stem}.html")
    data = judgements_of(shown)
    if extension != "xlsx":
        return sheets_download([Sheet.from_frame("answers", data.answer_table())], stem, extension)
    frames = {"answers": data.answer_table(), "items": data.items, "all_raters": data.raters}
    if frames["answers"]["counted"].any():
        frames |= (guess_tables if shown.kind == Study.Kind.L1 else fit_tables)(data)
    content = io.BytesIO()
    write_xlsx(
        content, [Sheet.from_frame(name, frame) for name, frame in frames.items() if len(frame.columns)]
    )
    return download(content.getvalue(), f"{stem}.xlsx")


project_urls = [
    path("studies/", studies, name="studies"),
    path("studies/new/<slug:kind>/", new_study, name="study-new"),
    path("studies/<int:study_id>/", study, name="study"),
    path("studies/<int:study_id>/change/", change_study, name="study-change"),
    path("studies/<int:study_id>/raters/<int:rater_id>/", change_rater, name="study-rater"),
    path("studies/<int:study_id>/items/", items, name="study-items"),
    path("studies/<int:study_id>/results/", results, name="study-results"),
    path("studies/<int:study_id>/report/", report, name="study-report"),
    path("studies/<int:study_id>/export.<str:extension>", export, name="study-export"),
]
