"""Freeze a dataset, start a run and follow it. Staff see only the projects that they lead."""

from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html

from annotator.actions.runs import start_run
from annotator.models import Dataset, Project, Role, Run
from annotator.pages.access import signed_in
from annotator.pages.heavy import heavy
from annotator.pages.run_form import RunForm
from annotator.queries.seats import projects_of


class LeadAdmin(admin.ModelAdmin):
    """Read-only, because every write goes through an action."""

    project_path: str
    view_on_site = False

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        led = projects_of(signed_in(request), at_least=Role.LEAD)
        return super().get_queryset(request).filter(**{f"{self.project_path}__in": led})

    def has_module_permission(self, request: HttpRequest) -> bool:
        return request.user.is_staff

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.is_staff

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


class StartsRuns(LeadAdmin):
    """Each object has a button that leads to the run form."""

    button: str
    url_name: str

    @admin.display(description="Analysis")
    def analysis(self, subject: Project | Dataset) -> str:
        url = reverse(f"admin:{self.url_name}", args=[subject.pk])
        return format_html('<a class="button" href="{}">{}</a>', url, self.button)

    def get_urls(self) -> list[URLPattern]:
        view = heavy(self.admin_site.admin_view(self.run_form))
        return [path("<int:key>/run/", view, name=self.url_name), *super().get_urls()]

    def run_form(self, request: HttpRequest, key: int) -> HttpResponse:
        subject = get_object_or_404(self.get_queryset(request), pk=key)
        is_frozen = isinstance(subject, Dataset)
        form = RunForm(request, subject.project, subject) if is_frozen else RunForm(request, subject)
        if started := form.start(signed_in(request)):
            return redirect(started)
        context = self.admin_site.each_context(request) | {"title": f"Analyse {subject}", "form": form}
        return render(request, "admin/run.html", context)


@admin.register(Project)
class ProjectAdmin(StartsRuns):
    project_path = "pk"
    button, url_name = "Freeze and run MuPDAR", "freeze-and-run"
    list_display = ["name", "created_at", "analysis"]
    fields = ["name", "created_at", "analysis"]


@admin.register(Dataset)
class DatasetAdmin(StartsRuns):
    project_path = "project"
    button, url_name = "Run MuPDAR", "run-dataset"
    list_display = ["__str__", "rows", "with_suggestions", "created_at", "analysis"]
    list_select_related = ["project"]
    fields = [
        "project",
        "number",
        "rows",
        "with_suggestions",
        "remarks",
        "checksum",
        "created_at",
        "analysis",
    ]
    actions = ["run_mupdar"]

    @admin.display(description="Notes")
    def remarks(self, dataset: Dataset) -> str:
        return " ".join(dataset.notes)

    @admin.action(description="Run MuPDAR on the selected datasets, with the recommended options")
    def run_mupdar(self, request: HttpRequest, datasets: QuerySet[Dataset]) -> HttpResponse:
        runs = [start_run(dataset, by=signed_in(request)) for dataset in datasets]
        return redirect(runs[0] if len(runs) == 1 else "admin:annotator_run_changelist")


@admin.register(Run)
class RunAdmin(LeadAdmin):
    project_path = "dataset__project"
    list_display = ["__str__", "options", "progress", "report"]
    fields = ["dataset", "progress", "report", "options", "versions"]

    @admin.display(description="Options")
    def options(self, run: Run) -> str:
        return " · ".join(run.choices_made) or "Recommended"

    @admin.display(description="Progress")
    def progress(self, run: Run) -> str:
        return f"{run.job.get_status_display()}. {run.job.error or run.job.message}"

    @admin.display(description="Report")
    def report(self, run: Run) -> str:
        return format_html('<a href="{}">Open</a>', run.get_absolute_url())
