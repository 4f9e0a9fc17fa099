from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.actions.jobs import cancel_job, retry_job
from annotator.models import Job, Role
from api.base import ERRORS, ProjectView
from api.errors import ErrorSerializer


class JobSerializer(serializers.ModelSerializer):
    is_unattended = serializers.BooleanField(read_only=True, help_text="No worker has seen to it lately.")

    class Meta:
        model = Job
        fields = [
            *("id", "title", "status", "done", "total", "message", "error"),
            *("is_finished", "is_unattended", "can_retry"),
        ]


class JobView(ProjectView):
    at_least = Role.LEAD

    def job(self) -> Job:
        return get_object_or_404(self.seat.project.jobs, pk=self.kwargs["job_id"])


class JobProgress(JobView):
    @extend_schema(responses={200: JobSerializer, **ERRORS})
    def get(self, request: Request, slug: str, job_id: int) -> Response:
        """How far an import or a run has come."""
        return Response(JobSerializer(self.job()).data)


class CancelJob(JobView):
    @extend_schema(request=None, responses={200: JobSerializer, 409: ErrorSerializer, **ERRORS})
    def post(self, request: Request, slug: str, job_id: int) -> Response:
        """Stop a job that has not ended."""
        cancel_job(job := self.job())
        return Response(JobSerializer(job).data)


class RetryJob(JobView):
    @extend_schema(request=None, responses={200: JobSerializer, 409: ErrorSerializer, **ERRORS})
    def post(self, request: Request, slug: str, job_id: int) -> Response:
        """Start a failed or cancelled job again, within a week."""
        retry_job(job := self.job())
        return Response(JobSerializer(job).data)


project_urls = [
    path("jobs/<int:job_id>/", JobProgress.as_view(), name="api-job"),
    path("jobs/<int:job_id>/cancel/", CancelJob.as_view(), name="api-job-cancel"),
    path("jobs/<int:job_id>/retry/", RetryJob.as_view(), name="api-job-retry"),
]
