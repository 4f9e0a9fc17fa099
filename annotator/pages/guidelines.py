from dataclasses import dataclass

from django import forms
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path

from annotator.actions.projects import change_guidelines
from annotator.language.targets import REVIEW_NOTES
from annotator.models import Role
from annotator.pages.access import project_page
from annotator.pages.rendering import project_response, refusals_shown_on
from annotator.queries.seats import Seat
from annotator.scheme import Field, Level, Scheme

LONGEST_ADDITIONS = 50_000
FILLS = {
    "judged": ("Fields that you judge", "A suggestion may be offered. The decision is yours."),
    "prefilled": ("Fields that you confirm", "The parser fills these, and is sometimes wrong."),
    "auto": ("Fields filled for you", "Correct these when you see a mistake."),
}


class AdditionsForm(forms.Form):
    text = forms.CharField(
        label="This project’s own rules",
        help_text="Plain text. Leave an empty line between paragraphs. Every coder sees it.",
        widget=forms.Textarea,
        max_length=LONGEST_ADDITIONS,
        required=False,
    )


@dataclass(frozen=True)
class Entry:
    field: Field
    levels: list[tuple[Level, list[str]]]  # with the example's parts; every second one is the phrase
    rules: list[str]


def _entry(scheme: Scheme, field: Field) -> Entry:
    rules = []
    for rule in scheme.dependencies:
        if rule.field == field.id:
            other = scheme.by_id[rule.on_field]
            levels = " or ".join(other.level_names[level] for level in rule.on_levels)
            rules.append(f"It is {field.level_names[rule.level]} when {other.label} is {levels}.")
    return Entry(field, [(level, level.example.split("*")) for level in field.levels], rules)


@project_page(Role.CODER)
def guidelines(request: HttpRequest, seat: Seat) -> HttpResponse:
    project = seat.project
    form = AdditionsForm(request.POST or None, initial={"text": project.guidelines})
    if form.is_bound and not seat.is_lead:
        raise PermissionDenied("Only a lead can add to the guidelines.")
    if form.is_valid():
        with refusals_shown_on(form):
            change_guidelines(project, form.cleaned_data["text"], seen=request.POST.get("seen", ""))
            messages.success(request, "The guidelines are saved.")
            return redirect("guidelines", project.slug)
    scheme = project.scheme
    sections = [
        (title, remark, [_entry(scheme, field) for field in scheme.fields if field.fill == fill])
        for fill, (title, remark) in FILLS.items()
    ]
    return project_response(
        request,
        seat,
        "guidelines/guidelines.html",
        form=form,
        sections=sections,
        doubts=REVIEW_NOTES.values(),
    )


project_urls = [path("guidelines/", guidelines, name="guidelines")]
