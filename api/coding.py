from typing import cast

from django.contrib.auth.models import User
from django.http import Http404
from django.middleware.csrf import get_token
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotator.actions.saves import Save, save_at_word, save_coding
from annotator.models import Coding, Phrase, Role
from annotator.queries.workload import essay_to_code
from annotator.queries.worksheet import Worksheet, phrases_with_key, queue_name
from api.base import ERRORS, ProjectView
from api.coding_serializers import (
    SavedSerializer,
    SaveSerializer,
    SignedInSerializer,
    StoredSerializer,
    WorksheetSerializer,
)
from api.errors import ErrorSerializer

NOT_YOURS = "This essay is not among yours to code."  # also for what does not exist, so neither is told
_SAVE = SaveSerializer()  # shared, because each new one copies all its fields

reads_coding = extend_schema(responses={200: StoredSerializer, **ERRORS})
saves_coding = extend_schema(
    request=SaveSerializer, responses={200: SavedSerializer, 409: ErrorSerializer, **ERRORS}
)


class CodingView(ProjectView):
    at_least = Role.CODER

    def worksheet(self, essay_key: str) -> Worksheet:
        essay = essay_to_code(self.seat, essay_key)
        if essay is None:
            raise Http404(NOT_YOURS)
        return Worksheet(self.seat, essay)

    def sent(self) -> Save:
        return Save(**_SAVE.run_validation(self.request.data))


def _saved(sheet: Worksheet, phrase: Phrase, coding: Coding, **more: object) -> Response:
    return Response(sheet.describe_coding(coding) | {"feedback": sheet.answer_key(phrase, coding), **more})


def _stored(sheet: Worksheet, phrase: Phrase | None) -> Response:
    coding = sheet.own_coding(phrase) if phrase else None
    if phrase is None or coding is None:
        raise Http404("You have not coded this phrase.")
    return _saved(sheet, phrase, coding, span=sheet.shown_span(phrase, coding))


class EssayToCode(CodingView):
    @extend_schema(responses={200: WorksheetSerializer, **ERRORS})
    def get(self, request: Request, slug: str, essay_key: str) -> Response:
        """An essay, cut into words, with its phrases and the caller's own codings."""
        return Response(self.worksheet(essay_key).describe())


class PhraseCoding(CodingView):
    def find(self, phrase_key: str) -> tuple[Worksheet, Phrase]:
        for phrase in phrases_with_key(phrase_key):
            sheet = self.worksheet(phrase.essay_key)
            if sheet.is_for_all(phrase) or sheet.own_coding(phrase):
                return sheet, phrase
        raise Http404(NOT_YOURS)

    @reads_coding
    def get(self, request: Request, slug: str, phrase_key: str) -> Response:
        """The caller's coding of a phrase."""
        return _stored(*self.find(phrase_key))

    @saves_coding
    def put(self, request: Request, slug: str, phrase_key: str) -> Response:
        """Save the caller's coding of a phrase. Repeating a save changes nothing."""
        sheet, phrase = self.find(phrase_key)
        return _saved(sheet, phrase, save_coding(sheet, phrase, self.sent()))


class WordCoding(CodingView):
    @reads_coding
    def get(self, request: Request, slug: str, essay_key: str, offset: int) -> Response:
        """The caller's coding of the phrase whose head is the word at this offset."""
        sheet = self.worksheet(essay_key)
        word = sheet.word_at(offset)
        return _stored(sheet, sheet.phrase_headed_at(word[0]) if word else None)

    @saves_coding
    def put(self, request: Request, slug: str, essay_key: str, offset: int) -> Response:
        """Add or code a phrase that the parser missed, by the offset of its head. No other coder sees it."""
        sheet = self.worksheet(essay_key)
        return _saved(sheet, *save_at_word(sheet, offset, self.sent()))


class SignedIn(APIView):
    @extend_schema(responses={200: SignedInSerializer, **ERRORS})
    def get(self, request: Request) -> Response:
        """Who is signed in now. A page that outlived its sign-in asks this before it sends what waits."""
        return Response({"coder": queue_name(cast(User, request.user)), "csrf": get_token(request._request)})


site_urls = [path("signed-in/", SignedIn.as_view(), name="api-signed-in")]
project_urls = [
    path("essays/<slug:essay_key>/", EssayToCode.as_view(), name="api-essay"),
    path("essays/<slug:essay_key>/words/<int:offset>/coding/", WordCoding.as_view(), name="api-word-coding"),
    path("phrases/<slug:phrase_key>/coding/", PhraseCoding.as_view(), name="api-coding"),
]
