from django.core.exceptions import PermissionDenied
from django.http import Http404, QueryDict
from django.shortcuts import get_object_or_404

from analysis.errors import Refusal
from annotator.actions.concordance_index import current_index
from annotator.models import Run
from annotator.queries.concordance.final import FinalCodes
from annotator.queries.concordance.frozen import RunCodes
from annotator.queries.concordance.own import OwnCodes, usual_view
from annotator.queries.concordance.query import Query, is_essay_column
from annotator.queries.concordance.selection import Selection
from annotator.queries.concordance.view import View
from annotator.queries.seats import Seat


def open_view(seat: Seat, parameters: QueryDict) -> View:
    name = "run" if parameters.get("run") else parameters.get("view")
    if not name:
        for_leads = any(is_essay_column(p) or p in ("np_id", "group", "flagged") for p in parameters)
        name = "final" if seat.is_lead and for_leads else usual_view(seat)
    if name == "own":
        return OwnCodes(seat)
    if name not in ("final", "run"):
        raise Refusal(f"“view” cannot be “{name}”. Use own or final.", code="bad_filter")
    if not seat.is_lead:
        raise PermissionDenied("Only a lead sees others’ codes in the concordance.")
    if name == "final":
        return FinalCodes(seat)
    if not (key := parameters.get("run", "")).isdecimal() or len(key) > 18:
        raise Http404
    runs = Run.objects.select_related("dataset").defer("dataset__compressed")
    return RunCodes(
        seat, get_object_or_404(runs, pk=int(key), dataset__project=seat.project, job__status="done")
    )


def open_selection(seat: Seat, parameters: QueryDict) -> Selection:
    view = open_view(seat, parameters)
    query = Query.read(view, parameters)
    return Selection(view, current_index(view), query)


class Address:
    """The current address without its empty parameters, and with its view spelled out."""

    def __init__(self, view: View, parameters: QueryDict) -> None:
        self.parameters = QueryDict(mutable=True)
        for name, values in parameters.lists():
            if name != "page" and (kept := [value for value in values if value]):
                self.parameters.setlist(name, kept)
        if view.name != "run":
            self.parameters["view"] = view.name

    def __str__(self) -> str:
        return f"?{self.parameters.urlencode()}"

    def changed(self, changes: dict[str, str | None]) -> str:
        parameters = self.parameters.copy()
        for name, value in changes.items():
            parameters.pop(name, None)
            if value is not None:
                parameters[name] = value
        return f"?{parameters.urlencode()}"

    def values(self, name: str) -> list[str]:
        return self.parameters.getlist(name)
