import sys
from datetime import timedelta

import pytest
from django.utils import timezone

from annotator.actions.jobs import create_job
from annotator.jobs.attempt import Attempt, Superseded
from annotator.jobs.runner import MOST_CRASHES, claim, clean_up, run_job
from annotator.jobs.sweep import sweep
from annotator.models import Job
from tests.jobs import probe

LONG_AGO = timezone.now() - timedelta(days=8)


@pytest.fixture
def log(tmp_path):
    (tmp_path / "log").touch()
    return tmp_path / "log"


@pytest.fixture
def new_job(project, log, monkeypatch):
    monkeypatch.setitem(sys.modules, "annotator.jobs.probe", probe)
    return lambda **orders: create_job(
        project, "probe", title="Probe", by=None, arguments={"log": str(log), **orders}
    )


def fresh(job):
    return Job.objects.get(pk=job.pk)


def fall_silent():
    Job.objects.update(heartbeat_at=LONG_AGO)


def test_a_message_delivered_twice_runs_the_job_once(new_job, log):
    job = new_job()
    run_job(job.pk)
    run_job(job.pk)
    assert (fresh(job).status, fresh(job).attempt) == ("done", 1)
    assert log.read_text().split() == ["clean_up", "discard_inputs"]
    assert sweep() == []


def test_a_silent_workers_job_goes_to_another_and_the_first_can_write_no_more(new_job):
    job = new_job()
    first = Attempt(claim(job.pk))
    assert sweep() == []
    fall_silent()
    assert sweep(own=[job.pk]) == []
    assert sweep() == [job]
    assert claim(job.pk).attempt == 2
    with pytest.raises(Superseded):
        first.finish("too late", {})


def test_a_job_that_keeps_killing_its_worker_stops_with_a_reason(new_job):
    job = new_job()
    for _ in range(MOST_CRASHES):
        assert claim(job.pk)
        fall_silent()
        sweep()
    assert fresh(job).status == "failed"
    assert "stopped 3 times" in fresh(job).error


def test_waiting_behind_busy_workers_is_no_crash(new_job):
    job = new_job()
    for _ in range(MOST_CRASHES + 1):
        fall_silent()
        assert fresh(job).is_unattended
        assert sweep() == [job]
        assert not fresh(job).is_unattended
    assert (fresh(job).status, fresh(job).crashes) == ("waiting", 0)


def test_workers_do_not_take_over_from_a_killed_command(new_job):
    job = new_job()
    Job.objects.update(in_command=True)
    assert sweep() == []
    fall_silent()
    sweep()
    assert "Run it again" in fresh(job).error
    assert not fresh(job).can_retry


def test_a_failed_job_keeps_its_inputs_for_a_retry(new_job, lead, log):
    job = new_job(refuses="Not now.")
    run_job(job.pk)
    assert log.read_text().split() == ["clean_up"]
    assert "Try again" in lead.get(job.get_absolute_url()).text
    assert lead.post(f"/api{job.get_absolute_url()}retry/").json()["status"] == "waiting"
    run_job(job.pk)
    assert (fresh(job).status, fresh(job).error) == ("done", "")


def test_inputs_go_when_the_job_is_too_old_to_retry(new_job, lead, log):
    job = new_job(refuses="No.")
    run_job(job.pk)
    assert sweep() == []
    Job.objects.update(finished_at=LONG_AGO)
    assert sweep() == [job]
    clean_up(job.pk)
    assert log.read_text().split()[-1] == "discard_inputs"
    assert lead.post(f"/api{job.get_absolute_url()}retry/").json()["code"] == "no_retry"


def test_a_retry_waits_until_the_last_attempt_is_cleared_away(new_job):
    job = new_job()
    Job.objects.update(leftovers=Job.Leftovers.CLEARING)
    assert claim(job.pk) is None
    fall_silent()  # whoever was clearing has died
    assert claim(job.pk)


def test_only_a_lead_cancels_and_the_job_then_writes_no_more(new_job, lead, coder, outsider):
    job = new_job()
    attempt, url = Attempt(claim(job.pk)), f"{job.get_absolute_url()}cancel/"
    assert [coder.post(url).status_code, outsider.post(url).status_code] == [403, 404]
    assert lead.get(url).status_code == 405
    assert lead.post(url, {"page": "//example.org/"}).url == job.get_absolute_url()
    with pytest.raises(Superseded), attempt.writing():
        pass
    assert sweep() == [job]


def test_a_finished_job_cannot_be_cancelled(new_job, lead):
    job = new_job()
    run_job(job.pk)
    assert lead.post(f"/api{job.get_absolute_url()}cancel/").status_code == 409
    assert fresh(job).status == "done"


def test_a_done_jobs_page_leads_on_to_its_next_url(new_job, lead):
    job = new_job(next_url="/next/")
    assert lead.get(job.get_absolute_url()).status_code == 200
    run_job(job.pk)
    assert lead.get(job.get_absolute_url()).url == "/next/"
