from typing import Any, cast

from django.contrib.auth.models import User
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework.authentication import SessionAuthentication, TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed, ParseError
from rest_framework.parsers import JSONParser
from rest_framework.request import Request
from rest_framework.views import APIView

from annotator.actions.tokens import owner_of_token
from annotator.models import Role
from annotator.queries.seats import Seat, find_seat
from api.errors import ErrorSerializer

ERRORS = dict.fromkeys((400, 401, 403, 404), ErrorSerializer)


class PersonalToken(TokenAuthentication):
    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[User, None]:
        owner = owner_of_token(key)
        if owner is None:
            raise AuthenticationFailed("This token is unknown or was revoked.", code="bad_token")
        return owner, None


class PersonalTokenDescription(OpenApiAuthenticationExtension):
    target_class = PersonalToken
    name = "personalToken"
    priority = 1

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        description = "Made on the Account page. It has its owner’s role in each project."
        return {"type": "http", "scheme": "bearer", "description": description}


class BoundedJSONParser(JSONParser):
    def parse(self, *args: Any, **kwargs: Any) -> Any:
        try:
            return super().parse(*args, **kwargs)
        except RecursionError:
            raise ParseError("The JSON is nested too deeply.") from None


class SignedInView(APIView):
    """An endpoint for a signed-in browser, or for a script with a personal token."""

    authentication_classes = [PersonalToken, SessionAuthentication]
    parser_classes = [BoundedJSONParser]

    def get_authenticate_header(self, request: Request) -> str:
        # Only a script is asked for a token (401). A browser whose session ended gets 403.
        return PersonalToken.keyword if "Authorization" in request.headers else ""


class ProjectView(SignedInView):
    """An endpoint under /api/projects/<slug>/. Its handlers find the caller's place in `seat`."""

    at_least: Role
    seat: Seat

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        self.seat = find_seat(cast(User, request.user), kwargs["slug"], at_least=self.at_least)
