from typing import Any

from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from analysis.errors import Refusal
from annotator.actions.adjudication import adjudicate, undo
from annotator.actions.disclosure import disclose
from annotator.models import Essay, Phrase, Role
from annotator.pages.heavy import heavy
from annotator.queries import hiding
from annotator.queries.adjudication import queue
from annotator.queries.blindness import refuse_if_owed
from annotator.queries.disputes import EssayDisputes
from annotator.queries.seats import Seat
from annotator.queries.snapshot import snapshot
from api.adjudication_shapes import (
    AmendmentSerializer,
    DisputedEssaySerializer,
    QueueSerializer,
    RevealSerializer,
    UndoSerializer,
)
from api.base import ERRORS, ProjectView
from api.errors import ErrorSerializer

CHANGED = {200: DisputedEssaySerializer, 409: ErrorSerializer, **ERRORS}


class AdjudicationView(ProjectView):
    at_least = Role.ADJUDICATOR
    reveals: bool

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        query = RevealSerializer(data=request.query_params)
        query.is_valid(raise_exception=True)
        self.reveals = query.validated_data["reveal"]

    @property
    def viewer(self) -> Seat:
        """Adjudicating is judging, so a lead too is spared what could bias it, unless they ask."""
        return self.seat if self.reveals else hiding.as_coder(self.seat)

    def find_phrase(self, phrase_key: str) -> Phrase:
        return get_object_or_404(Phrase, key=phrase_key, essay__project=self.seat.project)

    def disputes(self, essay: Essay) -> Response:
        with snapshot(self.seat.project):
            refuse_if_owed(self.seat, essay.pk)
            data: dict[str, Any] = EssayDisputes(self.viewer, essay).as_data()
        disclose(self.seat, [essay])
        return Response(data)


class AdjudicationQueue(AdjudicationView):
    @extend_schema(parameters=[RevealSerializer], responses={200: QueueSerializer, **ERRORS})
    def get(self, request: Request, slug: str) -> Response:
        """The essays that have something to settle, or something settled."""
        return Response(QueueSerializer(queue(self.seat, self.viewer)).data)


class DisputedEssay(AdjudicationView):
    @extend_schema(parameters=[RevealSerializer], responses={200: DisputedEssaySerializer, **ERRORS})
    def get(self, request: Request, slug: str, essay_key: str) -> Response:
        """An essay's coded phrases with every coder's answers. The caller is then no longer blind to it."""
        return self.disputes(get_object_or_404(self.seat.project.essays, key=essay_key))


class PhraseDecision(AdjudicationView):
    @extend_schema(parameters=[RevealSerializer], request=AmendmentSerializer, responses=CHANGED)
    def post(self, request: Request, slug: str, phrase_key: str) -> Response:
        """Amend the decision on a phrase. What is left out stays as it is. Answers with the whole essay."""
        phrase = self.find_phrase(phrase_key)
        body = AmendmentSerializer(data=request.data)
        body.is_valid(raise_exception=True)
        decided = dict(body.validated_data)
        if hiding.shown_values(self.viewer, decided.get("values", {})) != decided.get("values", {}):
            raise Refusal("This project hides its articles, so a lead must decide them.", code="hidden_field")
        terms = {name: decided.pop(name) for name in ("revision", "seen", "confirm")}
        adjudicate(self.seat, phrase, decided, **terms)
        return self.disputes(phrase.essay)


class UndoDecision(AdjudicationView):
    @extend_schema(parameters=[RevealSerializer], request=UndoSerializer, responses=CHANGED)
    def post(self, request: Request, slug: str, phrase_key: str) -> Response:
        """Take back the latest step of the decision on a phrase. Answers with the whole essay."""
        phrase = self.find_phrase(phrase_key)
        body = UndoSerializer(data=request.data)
        body.is_valid(raise_exception=True)
        undo(self.seat, phrase, **body.validated_data)
        return self.disputes(phrase.essay)


project_urls = [
    path("adjudication/", heavy(AdjudicationQueue.as_view()), name="api-adjudication"),
    path("essays/<slug:essay_key>/disputes/", DisputedEssay.as_view(), name="api-disputes"),
    path("phrases/<slug:phrase_key>/decision/", PhraseDecision.as_view(), name="api-decision"),
    path("phrases/<slug:phrase_key>/decision/undo/", UndoDecision.as_view(), name="api-decision-undo"),
]
