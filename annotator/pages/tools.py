from typing import Any

from django import forms
from django.db.models import Count
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path
from django.views.decorators.http import require_POST

from analysis.detection.slots import EXPORT_COLUMNS, THRESHOLDS
from analysis.spreadsheets import Sheet
from annotator.actions.tools import set_threshold, start_tool
from annotator.language.documents import form_labels
from annotator.models import Project, Role
from annotator.pages.access import project_page
from annotator.pages.downloads import sheets_download
from annotator.pages.heavy import heavy
from annotator.pages.rendering import project_response, refusals_shown_on
from annotator.queries import corpus
from annotator.queries.seats import Seat
from annotator.queries.tools import TITLES, ToolJobs, detection_rows, flags_at, is_profile_due, tool_jobs

MOST_TOPICS = 200
FEW_FLAGS = 20  # a precision from fewer is marked as rough


class IdentificationForm(forms.Form):
    l1s = forms.MultipleChoiceField(
        label="First languages to tell apart", widget=forms.CheckboxSelectMultiple
    )
    tags = forms.BooleanField(
        label="Use parts of speech",
        required=False,
        help_text="They help with English texts, and with no others.",
    )

    def __init__(self, data: Any, project: Project, earlier: dict[str, Any]) -> None:
        essays = corpus.parsed_essays(project).exclude(writer__l1="").order_by("writer__l1")
        writers = dict(essays.values_list("writer__l1").annotate(Count("writer", distinct=True)))
        super().__init__(
            data, initial={"tags": True, "l1s": [l1 for l1, n in writers.items() if n > 1]} | earlier
        )
        choices = [(l1, f"{l1} ({n:,} writer{'s' * (n != 1)})") for l1, n in writers.items()]
        self.fields["l1s"].choices = choices  # type: ignore[attr-defined]

    def clean_l1s(self) -> list[str]:
        if len(self.cleaned_data["l1s"]) < 2:
            raise forms.ValidationError("Choose at least two.")
        return self.cleaned_data["l1s"]


def _tool_response(
    request: HttpRequest, seat: Seat, kind: str, jobs: ToolJobs, **context: Any
) -> HttpResponse:
    done = jobs.done
    files = (
        done.files.exclude(name__endswith=".json").order_by("name").values_list("name", flat=True)
        if done
        else []
    )
    return project_response(
        request,
        seat,
        f"tools/{kind}.html",
        title=TITLES[kind],
        has_essays=corpus.parsed_essays(seat.project).exists(),
        job=jobs.pending,
        done=done,
        files=files,
        is_outdated=done and done.arguments["corpus"] != corpus.corpus_state(seat.project),
        **context,
    )


@project_page(Role.LEAD)
def hub(request: HttpRequest, seat: Seat) -> HttpResponse:
    return project_response(request, seat, "tools/hub.html")


@project_page(Role.LEAD)
def profile(request: HttpRequest, seat: Seat) -> HttpResponse:
    """A worker keeps the whole corpus's profile ready. Opening the page starts any other that is due."""
    project, topic = seat.project, request.GET.get("topic", "").replace("\0", "")
    jobs = tool_jobs(project, "profile", topic)
    if not corpus.parsed_essays(project, topic).exists():
        if topic:
            raise Http404
        return _tool_response(request, seat, "profile", ToolJobs(None, None))
    if is_profile_due(project, topic):
        jobs = ToolJobs(start_tool(project, "profile", by=seat.user, topic=topic), None)
    essays = corpus.parsed_essays(project).exclude(topic="").values("topic")
    topics = essays.annotate(essays=Count("pk"), l1s=Count("writer__l1", distinct=True))
    context: dict[str, Any] = {"topic": topic, "topics": topics.order_by("-essays", "topic")[:MOST_TOPICS]}
    if jobs.pending:
        jobs = ToolJobs(jobs.pending, None)
        levels = project.scheme.by_id[project.scheme.outcome].level_names
        context["forms"] = form_labels(project.scheme).values()
        context["groups"] = [
            (
                group,
                [f"{group.forms[level] / group.phrases:.1%}" if group.phrases else "–" for level in levels],
            )
            for group in corpus.groups(project, topic)
        ]
    return _tool_response(request, seat, "profile", jobs, **context)


@project_page(Role.LEAD)
def identification(request: HttpRequest, seat: Seat) -> HttpResponse:
    jobs = tool_jobs(seat.project, "identification")
    posted = request.POST if request.method == "POST" else None
    form = IdentificationForm(posted, seat.project, jobs.latest.arguments if jobs.latest else {})
    if form.is_valid():
        with refusals_shown_on(form):
            start_tool(seat.project, "identification", by=seat.user, **form.cleaned_data)
            return redirect("identification", seat.project.slug)
    return _tool_response(request, seat, "identification", jobs, form=form)


@project_page(Role.LEAD)
def detection(request: HttpRequest, seat: Seat) -> HttpResponse:
    project = seat.project
    if request.method == "POST":
        start_tool(project, "detection", by=seat.user)
        return redirect("detection", project.slug)
    jobs, choices = tool_jobs(project, "detection"), []
    if jobs.done:
        measured = {round(row["threshold"], 2): row for row in jobs.done.result["curve"]}
        for threshold, flags in zip(THRESHOLDS, flags_at(project, THRESHOLDS), strict=True):
            choice = {"value": f"{threshold:.2f}", "flags": flags}
            choice["chosen"] = threshold == jobs.done.result["threshold"]
            if row := measured.get(threshold):
                choice["precision"] = "–" if row["precision"] is None else f"{row['precision']:.0%}"
                choice |= {"recall": f"{row['recall']:.0%}", "is_rough": 0 < row["flags"] < FEW_FLAGS}
            choices.append(choice)
    has_natives = corpus.parsed_essays(project).filter(writer__is_reference=True).exists()
    return _tool_response(request, seat, "detection", jobs, choices=choices, has_natives=has_natives)


@project_page(Role.LEAD)
@require_POST
def threshold(request: HttpRequest, seat: Seat) -> HttpResponse:
    offered = {f"{value:.2f}": value for value in THRESHOLDS}
    set_threshold(seat.project, offered.get(request.POST.get("threshold", ""), 0))
    return redirect("detection", seat.project.slug)


@heavy
@project_page(Role.LEAD)
def detection_export(request: HttpRequest, seat: Seat, extension: str) -> FileResponse:
    sheet = Sheet("Detections", EXPORT_COLUMNS, detection_rows(seat.project))
    return sheets_download([sheet], f"{seat.project.slug}-detections", extension)


project_urls = [
    path("tools/", hub, name="tools"),
    path("tools/profile/", profile, name="profile"),
    path("tools/identification/", identification, name="identification"),
    path("tools/detection/", detection, name="detection"),
    path("tools/detection/threshold/", threshold, name="detection-threshold"),
    path("tools/detection/export.<str:extension>", detection_export, name="detection-export"),
]
