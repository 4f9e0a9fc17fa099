"""Settles some of the sample project's differences, and leaves the rest in the queue."""

from django.contrib.auth.models import User

from annotator.actions.decisions import Origin, record_decisions
from annotator.models import Project
from annotator.queries.adjudication import double_coded
from annotator.queries.final_codes import final_codes


def adjudicate_first_essay(project: Project, adjudicator: User) -> None:
    decided = {
        code.phrase.pk: {"values": {field: values[field] for field in code.unsettled if field in values}}
        for _, codes in final_codes(project, list(double_coded(project).order_by("pk")[:1]), details=())
        for code in codes
        if code.unsettled and (values := code.codings[0].values)
    }
    record_decisions(project, decided, origin=Origin.ADJUDICATION, by=adjudicator)
