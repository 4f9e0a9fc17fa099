from datetime import timedelta

import pytest
from django.utils import timezone

from annotator.actions.imports import start_import
from annotator.jobs.attempt import Attempt, Superseded
from annotator.jobs.runner import run_job
from annotator.jobs.sweep import MOST_ATTEMPTS, sweep
from annotator.models import Job, Upload


@pytest.fixture
def job(project, lead):
    from django.core.files.base import ContentFile

    table = ContentFile(b"essay_id,l1,text\n1,Thai,I saw a dog.\n", "a.csv")
    return start_import(project, [table], source="", by=lead.user)


def fall_silent(job, attempt):
    long_ago = timezone.now() - timedelta(minutes=1)
    Job.objects.update(status=Job.Status.RUNNING, attempt=attempt, heartbeat_at=long_ago)
    job.refresh_from_db()


def test_a_message_delivered_twice_runs_the_job_once(job):
    run_job(job.pk)
    run_job(job.pk)
    job.refresh_from_db()
    assert (job.status, job.attempt, job.project.essays.count()) == ("done", 1, 1)
    assert not Upload.objects.exists()


def test_a_silent_workers_job_goes_to_another_and_the_first_can_write_no_more(job):
    fall_silent(job, attempt=1)
    first = Attempt(job)
    sweep()
    run_job(job.pk)
    with pytest.raises(Superseded):
        first.finish("too late", {})
    assert job.project.essays.count() == 1


def test_a_job_that_keeps_killing_its_worker_stops_with_a_reason(job):
    fall_silent(job, attempt=MOST_ATTEMPTS)
    sweep()
    job.refresh_from_db()
    assert job.status == "failed"
    assert "stopped 3 times" in job.error
