from typing import Any, cast

from django.contrib.auth.models import User
from rest_framework.request import Request
from rest_framework.views import APIView

from annotator.models import Role
from annotator.queries.seats import Seat, find_seat
from api.errors import ErrorSerializer

ERRORS = dict.fromkeys((400, 403, 404), ErrorSerializer)


class ProjectView(APIView):
    """An endpoint under /api/projects/<slug>/. Its handlers find the caller's place in `seat`."""

    at_least: Role
    seat: Seat

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        self.seat = find_seat(cast(User, request.user), kwargs["slug"], at_least=self.at_least)
