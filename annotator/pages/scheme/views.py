from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path

from annotator.actions.scheme_changes import change_scheme
from annotator.models import Role
from annotator.pages.access import project_page
from annotator.pages.heavy import heavy
from annotator.pages.rendering import project_response, refusals_shown_on
from annotator.pages.scheme import forms
from annotator.queries.scheme_impact import impact_of
from annotator.queries.seats import Seat
from annotator.scheme import Field, Level, Scheme


@project_page(Role.LEAD)
def scheme(request: HttpRequest, seat: Seat) -> HttpResponse:
    changes = seat.project.scheme_changes.select_related("by").defer("earlier_scheme").order_by("-pk")
    fields = [(field, any(level.fine for level in field.levels)) for field in seat.project.scheme.fields]
    return project_response(request, seat, "scheme/fields.html", fields=fields, changes=changes)


def _subject(scheme: Scheme, field_id: str, level_id: str) -> dict[str, Field | Level]:
    try:
        if not field_id:
            return {}
        field = scheme.by_id[field_id]
        if not level_id:
            return {"field": field}
        return {"field": field, "level": {level.id: level for level in field.levels}[level_id]}
    except KeyError:
        raise Http404 from None


@heavy
@project_page(Role.LEAD)
def edit_scheme(
    request: HttpRequest, seat: Seat, form_class: type[forms.EditForm], field_id: str = "", level_id: str = ""
) -> HttpResponse:
    project = seat.project
    subject = _subject(project.scheme, field_id, level_id)
    form = form_class(request.POST if request.method == "POST" else None, project.scheme, **subject)
    preview = None
    if form.is_valid():
        with refusals_shown_on(form):
            edit = form.edit()
            # The button carries the sentence that was previewed, so an input changed since is previewed anew.
            if request.POST.get("confirmed", "").split() == edit.description.split():
                change_scheme(project, edit, by=seat.user)
                messages.success(request, "The scheme has been changed.")
                return redirect("scheme", project.slug)
            preview = {"description": edit.description, "impact": impact_of(project, edit.scheme)}
    return project_response(request, seat, "scheme/edit.html", form=form, preview=preview, **subject)


FIELD, LEVEL = "scheme/fields/<str:field_id>/", "scheme/fields/<str:field_id>/levels/<str:level_id>/"
project_urls = [
    path("scheme/", scheme, name="scheme"),
    path("scheme/add-field/", edit_scheme, {"form_class": forms.AddField}, name="add-field"),
    path(FIELD, edit_scheme, {"form_class": forms.DescribeField}, name="edit-field"),
    path(f"{FIELD}refine/", edit_scheme, {"form_class": forms.UseFineLevels}, name="refine-field"),
    path(f"{FIELD}add-level/", edit_scheme, {"form_class": forms.AddLevel}, name="add-level"),
    path(LEVEL, edit_scheme, {"form_class": forms.DescribeLevel}, name="edit-level"),
    path(f"{LEVEL}merge/", edit_scheme, {"form_class": forms.MergeLevel}, name="merge-level"),
    path(f"{LEVEL}split/", edit_scheme, {"form_class": forms.SplitLevel}, name="split-level"),
]
