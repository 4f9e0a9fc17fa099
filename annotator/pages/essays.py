from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.urls import path

from annotator.models import Role
from annotator.pages.access import project_page
from annotator.pages.rendering import project_response
from annotator.queries.seats import Seat


@project_page(Role.LEAD)
def essays(request: HttpRequest, seat: Seat) -> HttpResponse:
    listed = seat.project.essays.select_related("writer").order_by("pk")
    page = Paginator(listed, 50).get_page(request.GET.get("page"))
    return project_response(request, seat, "essays/list.html", page=page)


project_urls = [
    path("essays/", essays, name="essays"),
]
