from typing import cast

from django.contrib.auth.models import User
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.models import Project, Role
from annotator.queries.seats import projects_of
from api.base import ERRORS, ProjectView, SignedInView


class ProjectSerializer(serializers.ModelSerializer):
    class Meta:
        model = Project
        fields = ["slug", "name"]


class Projects(SignedInView):
    @extend_schema(responses={200: ProjectSerializer(many=True), **ERRORS})
    def get(self, request: Request) -> Response:
        """The projects that the caller belongs to."""
        return Response(ProjectSerializer(projects_of(cast(User, request.user)), many=True).data)


class ProjectScheme(ProjectView):
    at_least = Role.CODER

    @extend_schema(responses={200: OpenApiTypes.OBJECT, **ERRORS})
    def get(self, request: Request, slug: str) -> Response:
        """The project's fields, levels, keys and rules."""
        return Response(self.seat.project.scheme_data)


site_urls = [path("projects/", Projects.as_view(), name="api-projects")]
project_urls = [path("scheme/", ProjectScheme.as_view(), name="api-scheme")]
