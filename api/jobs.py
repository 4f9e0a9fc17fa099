from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.models import Job, Role
from api.base import ERRORS, ProjectView


class JobSerializer(serializers.ModelSerializer):
    class Meta:
        model = Job
        fields = ["id", "title", "status", "is_finished", "done", "total", "message", "error"]


class JobProgress(ProjectView):
    at_least = Role.LEAD

    @extend_schema(responses={200: JobSerializer, **ERRORS})
    def get(self, request: Request, slug: str, job_id: int) -> Response:
        """How far an import or a run has come."""
        return Response(JobSerializer(get_object_or_404(self.seat.project.jobs, pk=job_id)).data)


project_urls = [path("jobs/<int:job_id>/", JobProgress.as_view(), name="api-job")]
