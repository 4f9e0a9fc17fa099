from itertools import pairwise

from django.db.models import Prefetch
from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.actions.codings import save_coding
from annotator.models import Coding, Phrase, Role
from annotator.queries.workload import essays_to_code
from api.base import ERRORS, ProjectView
from api.errors import ErrorSerializer


class CodingSerializer(serializers.Serializer):
    revision = serializers.IntegerField(min_value=0, help_text="The revision last seen; 0 for a new coding.")
    is_target = serializers.BooleanField()
    reason = serializers.CharField(allow_blank=True, default="", max_length=40)
    values = serializers.DictField(child=serializers.CharField(), help_text="Field id: level id.")
    accepted = serializers.ListField(child=serializers.CharField(), default=list, max_length=200)
    done = serializers.BooleanField(read_only=True)


class PhraseSerializer(serializers.ModelSerializer):
    coding = CodingSerializer(allow_null=True)

    class Meta:
        model = Phrase
        fields = ["id", "start", "end", "head_start", "words", "is_target", "parsed", "suggested", "coding"]


class SegmentSerializer(serializers.Serializer):
    start = serializers.IntegerField(help_text="In code points.")
    text = serializers.CharField()


class EssaySerializer(serializers.Serializer):
    id = serializers.IntegerField()
    segments = SegmentSerializer(many=True)
    phrases = PhraseSerializer(many=True)


class EssayToCode(ProjectView):
    at_least = Role.CODER

    @extend_schema(responses={200: EssaySerializer, **ERRORS})
    def get(self, request: Request, slug: str, essay_id: int) -> Response:
        """An essay, cut at its phrases' edges, with the caller's own codings."""
        essay = get_object_or_404(essays_to_code(self.seat).select_related("body"), pk=essay_id)
        own = Prefetch("codings", Coding.objects.filter(coder=self.seat.user))
        phrases = list(essay.phrases.filter(is_target=True).order_by("head_start").prefetch_related(own))
        text = essay.body.text
        edges = {edge for p in phrases for edge in (p.start, p.end, p.head_start, p.head_end) if edge}
        segments = [{"start": a, "text": text[a:b]} for a, b in pairwise(sorted({0, len(text), *edges}))]
        rows = [vars(phrase) | {"coding": next(iter(phrase.codings.all()), None)} for phrase in phrases]
        return Response(EssaySerializer({"id": essay.pk, "segments": segments, "phrases": rows}).data)


class OwnCoding(ProjectView):
    at_least = Role.CODER

    @extend_schema(
        request=CodingSerializer, responses={200: CodingSerializer, 409: ErrorSerializer, **ERRORS}
    )
    def put(self, request: Request, slug: str, phrase_id: int) -> Response:
        """Save the caller's coding of a phrase. Repeating a save changes nothing."""
        phrase = get_object_or_404(Phrase, pk=phrase_id, essay__in=essays_to_code(self.seat))
        body = CodingSerializer(data=request.data)
        body.is_valid(raise_exception=True)
        decided = dict(body.validated_data)
        coding = save_coding(self.seat, phrase, decided, seen_revision=decided.pop("revision"))
        return Response(CodingSerializer(coding).data)


project_urls = [
    path("essays/<int:essay_id>/", EssayToCode.as_view(), name="api-essay"),
    path("phrases/<int:phrase_id>/coding/", OwnCoding.as_view(), name="api-coding"),
]
