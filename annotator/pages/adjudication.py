from dataclasses import asdict

from django.http import HttpRequest, HttpResponse
from django.urls import path, reverse

from annotator.models import Role
from annotator.pages.access import project_page
from annotator.pages.rendering import project_response
from annotator.queries import hiding
from annotator.queries.adjudication import parts_in_order, shown_parts
from annotator.queries.seats import Seat


@project_page(Role.ADJUDICATOR)
def adjudication(request: HttpRequest, seat: Seat) -> HttpResponse:
    project, scheme = seat.project, seat.project.scheme
    reveal = seat.is_lead and "reveal" in request.GET
    viewer = seat if reveal else hiding.as_coder(seat)
    parts = shown_parts(viewer, parts_in_order(scheme))
    setup = {
        "api": reverse("api-adjudication", args=[project.slug]).removesuffix("adjudication/"),
        "pages": project.get_absolute_url(),
        "reveal": reveal,
        "masked": not hiding.sees_articles(viewer),
        "parts": parts,
        "fields": {part: asdict(scheme.by_id[part]) for part in parts if part in scheme.by_id},
        "reasons": list(scheme.exclusion_reasons.items()),
    }
    hidden = ["writers"] * project.hide_writers + ["articles"] * project.hide_articles
    return project_response(
        request, seat, "adjudication/queue.html", setup=setup, hidden=" and ".join(hidden), reveal=reveal
    )


project_urls = [path("adjudication/", adjudication, name="adjudication")]
