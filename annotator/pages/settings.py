from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path

from annotator.actions.projects import LONGEST_NAME, change_settings
from annotator.models import Role
from annotator.pages.access import project_page
from annotator.pages.rendering import project_response, refusals_shown_on
from annotator.queries.seats import Seat


class SettingsForm(forms.Form):
    name = forms.CharField(label="Project name", max_length=LONGEST_NAME)
    hide_writers = forms.BooleanField(
        label="Hide the writers from coders",
        help_text="Coders and adjudicators see no L1, level or topic, and essays get neutral titles. "
        "It applies to you too on the coding page.",
        required=False,
    )
    hide_articles = forms.BooleanField(
        label="Hide the articles from coders",
        help_text="Every target opens with the same slot, so that an article cannot sway the judgements that "
        "are meant to predict it. Coders then cannot correct a misread article. It applies to you too on the "
        "coding page.",
        required=False,
    )
    reliability_starts_empty = forms.BooleanField(
        label="Start the reliability sample empty",
        help_text="Essays that are coded twice offer no suggestions or pre-filled values. Two coders who "
        "accept one suggestion agree with a machine, which flatters agreement.",
        required=False,
    )


@project_page(Role.LEAD)
def settings(request: HttpRequest, seat: Seat) -> HttpResponse:
    current = {name: getattr(seat.project, name) for name in SettingsForm.base_fields}
    form = SettingsForm(request.POST or None, initial=current)
    if form.is_valid():
        with refusals_shown_on(form):
            change_settings(seat.project, **form.cleaned_data)
            messages.success(request, "The settings are saved. They apply when an essay is next opened.")
            return redirect("settings", seat.project.slug)
    return project_response(request, seat, "settings/settings.html", form=form)


project_urls = [path("settings/", settings, name="settings")]
