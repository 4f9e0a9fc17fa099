"""Faults done to real processes, on one computer's set-up and on a server's."""

import os
import signal
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress

import pytest
import requests
from playwright.sync_api import expect

from tests.support.services import Redis, wait_for
from tests.support.site import Site, children, is_running


@contextmanager
def on_a_server(folder, postgresql):
    with (
        closing(Redis()) as redis,
        Site(folder, DATABASE_URL=postgresql.new_database(), REDIS_URL=redis.url) as site,
    ):
        site.redis = redis
        yield site


@pytest.fixture(params=["one computer", "server"])
def site(request, tmp_path):
    if request.param == "server":
        with on_a_server(tmp_path, request.getfixturevalue("postgresql")) as site:
            yield site
    else:
        with Site(tmp_path) as site:
            yield site


def test_an_import_and_a_run_survive_the_death_of_their_worker(site, tmp_path):
    worker = site.worker()
    job = site.ask(f"start_import(sample_table({str(tmp_path / 'essays.csv')!r}, 3))")
    wait_for(lambda: site.ask("Essay.objects.count()"))
    orphans = children(worker.pid)
    worker.kill()
    wait_for(lambda: not any(map(is_running, orphans)))
    assert site.ask("project().essays.count()") == 0

    worker = site.worker()
    assert site.job(job, status="done")["attempt"] == 2
    assert site.ask("[Essay.objects.count(), project().essays.count()]") == [90, 90]
    counts = site.ask("[Phrase.objects.filter(essay__given_id__startswith=c).count() for c in '012']")
    assert counts[0] == counts[1] == counts[2] > 1000

    others = set(children(worker.pid))
    run = site.ask("start_run()")
    wait_for(lambda: site.job(run)["message"])
    for pid in set(children(worker.pid)) - others:
        os.kill(pid, signal.SIGKILL)
    assert site.job(run, status="done")["crashes"] == 1
    assert site.ask(f"JobFile.objects.filter(job={run}, name='report.html').count()") == 1


def test_one_job_neither_holds_up_nor_takes_down_the_others(site, tmp_path):
    site.worker("--jobs", 1)
    long, queued = (site.ask(f"start('probe', until={str(tmp_path / 'go')!r})") for _ in range(2))
    process = site.job(long, message="At work")["result"]["pid"]

    deadly = site.ask("start('other_probe', dies=True)")
    assert "stopped 3 times" in site.job(deadly, status="failed")["error"]
    lost = site.ask("start('other_probe', lose_message=True)")
    site.job(lost, status="done")
    site.ask(f"[jobs.nudge_worker(job) for job in Job.objects.exclude(pk={queued})]")
    assert [site.job(job)["attempt"] for job in (long, queued, deadly, lost)] == [1, 0, 3, 1]

    site.ask(f"jobs.cancel_job(Job.objects.get(pk={long}))")
    wait_for(lambda: not is_running(process))
    (tmp_path / "go").touch()
    assert site.job(queued, status="done")["attempt"] == 1


def test_a_message_starts_a_job_and_then_leaves_the_broker_file(tmp_path):
    with Site(tmp_path, NPCODER_SILENCE_SECONDS="6000") as site:  # so that no sweep helps
        site.worker()
        wait_for((site.home / "worker.alive").exists)
        site.job(site.ask("start('probe')"), status="done")
        with closing(sqlite3.connect(site.home / "broker.sqlite3")) as broker:
            assert broker.execute("SELECT count(*) FROM messages").fetchone() == (0,)


def test_restarts_of_redis_and_postgresql_do_no_harm(tmp_path, postgresql):
    with on_a_server(tmp_path, postgresql) as site:
        site.serve("--no-worker")
        worker, lead = site.worker(), site.person()
        long = site.ask(f"start('probe', until={str(tmp_path / 'go')!r})")
        site.job(long, message="At work")
        site.redis.close()
        site.job(site.ask("start('probe')"), status="done")
        site.redis.start()

        progress = f"{site.url}/api/projects/study/jobs/{long}/"
        postgresql.stop()
        try:
            answer = lead.get(progress)
        finally:
            postgresql.start()
        assert (answer.status_code, answer.json()["code"]) == (503, "database_unreachable")
        (tmp_path / "go").touch()
        site.job(long, status="done")
        assert lead.get(progress).ok and worker.poll() is None


def test_restarting_the_server_resumes_a_job_at_once_and_is_no_crash(tmp_path):
    with Site(tmp_path, NPCODER_SILENCE_SECONDS="6000") as site:
        server = site.serve()
        job = site.ask(f"start('probe', until={str(tmp_path / 'go')!r})")
        site.job(job, message="At work")
        server.terminate()
        assert (server.wait(), site.job(job)["status"]) == (0, "waiting")

        server = site.serve()
        site.job(job, status="running")
        for pid in (*children(server.pid), server.pid):  # as a power cut would
            os.kill(pid, signal.SIGKILL)
        server.wait()
        (tmp_path / "go").touch()
        site.serve()
        assert site.job(job, status="done")["crashes"] == 0


def test_every_acknowledged_code_survives_the_death_of_the_web_server(site):
    server = site.serve("--no-worker")
    phrases, people = site.ask("phrases(300)"), {name: site.person(name) for name in "abcd"}
    acknowledged = []

    def code(name):
        with suppress(requests.RequestException):
            for phrase in phrases:
                assert site.save(people[name], phrase).status_code == 200
                acknowledged.append([name, phrase])

    with ThreadPoolExecutor(len(people)) as pool:
        coders = [pool.submit(code, name) for name in people]
        wait_for(lambda: len(acknowledged) > 40 or any(coder.done() for coder in coders))
        server.kill()
    assert [coder.exception() for coder in coders] == [None] * 4
    site.stop()
    stored = site.ask("list(Change.objects.values_list('coding__coder__username', 'coding__phrase__key'))")
    assert 40 < len(acknowledged) < 1200
    assert all(stored.count(save) == 1 for save in acknowledged)


def test_one_save_sent_several_times_at_once_is_stored_once(site):
    site.serve("--no-worker")
    coder, together = site.person(), threading.Barrier(4)

    def save(phrase):
        together.wait()
        return site.save(coder, phrase).status_code

    with ThreadPoolExecutor(4) as pool:
        for phrase in site.ask("phrases(10)"):
            assert list(pool.map(save, [phrase] * 4)) == [200] * 4
    assert site.ask("[Coding.objects.count(), Change.objects.count()]") == [10, 10]


def test_the_page_says_that_no_worker_is_alive_and_can_cancel_and_retry(tmp_path, page):
    with Site(tmp_path) as site:
        site.serve("--no-worker")
        page.context.add_cookies(
            [{"name": "npcoder_session", "value": site.ask("session('a')"), "url": site.url}]
        )
        job = site.ask("start('probe', next_url='/projects/study/')")
        page.goto(f"{site.url}/projects/study/jobs/{job}/")
        expect(page.get_by_text("No worker is alive")).to_be_visible()
        page.get_by_role("button", name="Cancel").click()
        expect(page.get_by_text("This job was cancelled.")).to_be_visible()
        page.get_by_role("button", name="Try again").click()
        site.worker()
        expect(page).to_have_url(f"{site.url}/projects/study/")
