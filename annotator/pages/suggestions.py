from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path

from annotator.actions.learning import start_learning
from annotator.models import Job, Role
from annotator.pages.access import project_page
from annotator.pages.heavy import heavy
from annotator.pages.rendering import project_response
from annotator.queries.seats import Seat
from annotator.queries.suggestions import Keeping, keeping_by_coder, last_learning, learnable_fields


@heavy
@project_page(Role.LEAD)
def suggestions(request: HttpRequest, seat: Seat) -> HttpResponse:
    project = seat.project
    if request.method == "POST":
        start_learning(project, by=seat.user)
        return redirect("suggestions", project.slug)
    by_coder = keeping_by_coder(project)
    everyone = Keeping()
    for keeping in by_coder.values():
        everyone.coded += keeping.coded
        everyone.kept += keeping.kept
    judged = learnable_fields(project.scheme)
    others = [field for field in project.scheme.fields if field not in judged]
    finished = last_learning(project, status=Job.Status.DONE)
    tested = finished.result["fields"] if finished else {}
    return project_response(
        request,
        seat,
        "concordance/suggestions.html",
        coders=list(by_coder) if len(by_coder) > 1 else [],
        kept=[
            (
                field,
                everyone.coded[field.id],
                everyone.share(field.id),
                [keeping.share(field.id) for keeping in by_coder.values() if len(by_coder) > 1],
            )
            for field in (*judged, *others)
            if everyone.coded[field.id]
        ],
        job=last_learning(project),
        finished=finished,
        tested=[(field, tested[field.id]) for field in judged if field.id in tested],
    )


project_urls = [path("suggestions/", suggestions, name="suggestions")]
