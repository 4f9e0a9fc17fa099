"""Each page first says what will be lost, and acts only on a typed confirmation."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path

from analysis.errors import Refusal
from annotator.actions.deleting import delete_essays, delete_project, erase_writer
from annotator.backup.kept import backups_holding
from annotator.models import Role
from annotator.pages.access import project_page
from annotator.pages.heavy import heavy
from annotator.pages.rendering import project_response, refusals_shown_on
from annotator.queries.losses import essay_losses, project_losses, traces_of
from annotator.queries.seats import Seat


class Confirmation(forms.Form):
    typed = forms.CharField(widget=forms.TextInput({"autocomplete": "off"}))

    def __init__(self, request: HttpRequest, words: str) -> None:
        super().__init__(request.POST if request.method == "POST" else None)
        self.words = words
        self.fields["typed"].label = f"Type “{words}” to confirm"

    def clean_typed(self) -> str:
        if self.cleaned_data["typed"].split() != self.words.split():
            raise forms.ValidationError("That is not the same, so nothing was deleted.")
        return self.words


class CorpusChoice(forms.Form):
    # Typed, because a deleted corpus may live on in a dataset.
    source = forms.CharField(
        label="Corpus",
        help_text="Pick it from the list, or type it as in exports.",
        widget=forms.TextInput({"list": "corpora"}),
    )


class EssayChoice(CorpusChoice):
    ids = forms.CharField(
        label="Essay ids",
        required=False,
        max_length=4000,
        help_text="One on each line. Leave this empty to delete the whole corpus.",
        widget=forms.Textarea({"rows": 3}),
    )


class WriterChoice(CorpusChoice):
    writer = forms.CharField(label="Writer id")


def _choice_page(request: HttpRequest, seat: Seat, template: str, **context: Any) -> HttpResponse:
    corpora = seat.project.writers.order_by("source").values_list("source", flat=True).distinct()
    return project_response(request, seat, template, corpora=corpora, **context)


def _still_in(backups: Sequence[Path], subject: str) -> str:
    elsewhere = f"Exports and backups that you keep elsewhere may hold {subject}."
    if not backups:
        return f"No backup in npcoder’s data folder holds {subject}. {elsewhere}"
    names = ", ".join(backup.name for backup in backups)
    return f"These files in the data folder’s “backups” still hold {subject}: {names}. {elsewhere}"


@heavy
@project_page(Role.LEAD)
def project_deletion(request: HttpRequest, seat: Seat) -> HttpResponse:
    project = seat.project
    form = Confirmation(request, project.name)
    if form.is_valid():
        backups = _still_in(backups_holding(project), "it")
        delete_project(project)
        messages.success(request, f"The project has been deleted. {backups}")
        return redirect("home")
    return project_response(
        request, seat, "settings/delete_project.html", form=form, losses=project_losses(project)
    )


@heavy
@project_page(Role.LEAD)
def essay_deletion(request: HttpRequest, seat: Seat) -> HttpResponse:
    choice = EssayChoice(request.GET or None)
    context = {}
    if choice.is_valid():
        with refusals_shown_on(choice):
            essays = seat.project.essays.filter(source=choice.cleaned_data["source"])
            if not essays.exists():
                raise Refusal("The project has no corpus of that name.")
            if ids := {line.strip() for line in choice.cleaned_data["ids"].splitlines()} - {""}:
                essays = essays.filter(given_id__in=ids)
                if unknown := ids - set(essays.values_list("given_id", flat=True)):
                    raise Refusal(f"That corpus has no essay {', '.join(sorted(unknown))}.")
            # The words hold the count, so essays that arrived after the preview are not deleted unseen.
            form = Confirmation(request, f"delete {essays.count()}")
            if form.is_valid():
                delete_essays(essays)
                messages.success(request, "The essays have been deleted.")
                return redirect("essays", seat.project.slug)
            context = {"form": form, "losses": essay_losses(essays)}
    return _choice_page(request, seat, "settings/delete_essays.html", choice=choice, **context)


@heavy
@project_page(Role.LEAD)
def writer_erasure(request: HttpRequest, seat: Seat) -> HttpResponse:
    choice = WriterChoice(request.GET or None)
    context = {}
    if choice.is_valid():
        with refusals_shown_on(choice):
            traces = traces_of(seat.project, choice.cleaned_data["source"], choice.cleaned_data["writer"])
            if not (traces.writer.pk or traces.datasets):
                raise Refusal("The project has no such writer in that corpus.")
            form = Confirmation(request, traces.writer.given_id)
            if form.is_valid():
                erase_writer(traces, by=seat.user)
                messages.success(request, "The writer has been erased.")
                messages.warning(request, _still_in(backups_holding(traces.writer), "them"))
                return redirect(seat.project)
            backups = _still_in(backups_holding(traces.writer), "them")
            context = {"form": form, "losses": traces.losses(), "backups": backups}
    return _choice_page(request, seat, "settings/erase_writer.html", choice=choice, **context)


project_urls = [
    path("settings/delete/", project_deletion, name="delete-project"),
    path("settings/delete-essays/", essay_deletion, name="delete-essays"),
    path("settings/erase-writer/", writer_erasure, name="erase-writer"),
]
