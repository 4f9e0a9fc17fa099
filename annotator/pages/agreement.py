from django.http import FileResponse, HttpRequest, HttpResponse
from django.urls import path

from analysis.errors import Refusal
from analysis.spreadsheets import Sheet
from annotator.models import Role
from annotator.pages.access import project_page
from annotator.pages.rendering import project_response, table_download
from annotator.queries.agreement import project_agreement
from annotator.queries.seats import Seat

COEFFICIENTS = ("alpha", "cohen_kappa", "fleiss_kappa", "ac1")


@project_page(Role.LEAD)
def agreement(request: HttpRequest, seat: Seat) -> HttpResponse:
    table = project_agreement(seat.project)
    rows = [] if table is None else table.astype(object).where(table.notna(), None).to_dict("records")
    for row in rows:
        row["coefficients"] = [(row[name], row[f"{name}_low"], row[f"{name}_high"]) for name in COEFFICIENTS]
    rows.sort(key=lambda row: row["basis"])
    return project_response(request, seat, "agreement/table.html", rows=rows)


@project_page(Role.LEAD)
def agreement_export(request: HttpRequest, seat: Seat, extension: str) -> FileResponse:
    table = project_agreement(seat.project)
    if table is None:
        raise Refusal("No noun phrase has been coded by two people yet.", code="no_overlap")
    return table_download(Sheet.from_frame("Agreement", table), f"{seat.project.slug}-agreement", extension)


project_urls = [
    path("agreement/", agreement, name="agreement"),
    path("agreement.<str:extension>", agreement_export, name="agreement-export"),
]
