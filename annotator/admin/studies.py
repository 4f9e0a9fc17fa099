"""Freeze a dataset, start a run and follow it. Staff see only the projects that they lead."""

from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html

from annotator.actions.datasets import freeze_dataset
from annotator.actions.runs import start_run
from annotator.models import Dataset, Project, Role, Run
from annotator.pages.access import signed_in
from annotator.pages.datasets import FreezeForm
from annotator.pages.rendering import refusals_shown_on
from annotator.queries.seats import projects_of


class LeadAdmin(admin.ModelAdmin):
    """Read-only, because every write goes through an action."""

    project_path: str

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


@admin.register(Project)
class ProjectAdmin(LeadAdmin):
    project_path = "pk"
    list_display = ["name", "created_at", "analysis"]
    fields = ["name", "created_at", "analysis"]

    @admin.display(description="Analysis")
    def analysis(self, project: Project) -> str:
        url = reverse("admin:freeze-and-run", args=[project.pk])
        return format_html('<a class="button" href="{}">Freeze and run MuPDAR</a>', url)

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(self.freeze_and_run)
        return [path("<int:project_id>/run/", view, name="freeze-and-run"), *super().get_urls()]

    def freeze_and_run(self, request: HttpRequest, project_id: int) -> HttpResponse:
        project, user = get_object_or_404(self.get_queryset(request), pk=project_id), signed_in(request)
        form = FreezeForm(request.POST if request.method == "POST" else None)
        if form.is_valid():
            with refusals_shown_on(form):
                return redirect(start_run(freeze_dataset(project, by=user, **form.cleaned_data), by=user))
        context = self.admin_site.each_context(request) | {"title": f"Analyse {project}", "form": form}
        return render(request, "admin/freeze_and_run.html", context)


@admin.register(Dataset)
class DatasetAdmin(LeadAdmin):
    project_path = "project"
    list_display = ["__str__", "rows", "with_suggestions", "created_at"]
    list_select_related = ["project"]
    fields = ["project", "number", "rows", "with_suggestions", "remarks", "checksum", "created_at"]
    actions = ["run_mupdar"]

    @admin.display(description="Notes")
    def remarks(self, dataset: Dataset) -> str:
        return " ".join(dataset.notes)

    @admin.action(description="Run MuPDAR on the selected datasets")
    def run_mupdar(self, request: HttpRequest, datasets: QuerySet[Dataset]) -> HttpResponse:
        runs = [start_run(dataset, by=signed_in(request)) for dataset in datasets]
        return redirect(runs[0] if len(runs) == 1 else "admin:annotator_run_changelist")


@admin.register(Run)
class RunAdmin(LeadAdmin):
    project_path = "dataset__project"
    list_display = ["__str__", "progress", "report"]
    fields = ["dataset", "progress", "report", "design", "versions"]

    @admin.display(description="Progress")
    def progress(self, run: Run) -> str:
        return f"{run.job.get_status_display()}. {run.job.error or run.job.message}"

    @admin.display(description="Report")
    def report(self, run: Run) -> str:
        return format_html('<a href="{}">Open</a>', run.get_absolute_url())
