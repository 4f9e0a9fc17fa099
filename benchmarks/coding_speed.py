"""Times a real server and Chromium in a generated project, half of which is coded."""

import json
import os
import shutil
import time
from collections.abc import Sequence
from http.client import HTTPConnection
from pathlib import Path
from statistics import median, quantiles
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.db import connection, transaction
from playwright.sync_api import sync_playwright

from annotator.actions.checkpoint import checkpoint
from annotator.actions.codings import blank_coding, revise, store_revisions
from annotator.actions.indexing import start_due_indexing
from annotator.actions.projects import create_project
from annotator.models import Change, Coding, Essay, EssayText, Job, Phrase, Project
from annotator.models.assignments import Assignment
from annotator.models.essays import shuffled_key
from tests.support.cast import person
from tests.support.server import serving
from tests.support.study import VALUES, add_essay, targets

SENTENCES = "Last week I saw [a dog] run past [the old station], and it brought {my sister} [luck]. " * 2
PHRASES_PER_ESSAY = 48
LONG_ESSAY = (SENTENCES * 3 + "\n") * 32  # 3,072 words and 576 targets
STEP = "save and get what comes next"
CSRF = "c" * 32
# The message is handled only after the frame that follows the key has been painted.
WATCH_PAINT = """() => {
  window.delays = [];
  addEventListener("keydown", ({timeStamp}) => requestAnimationFrame(() => {
    const {port1, port2} = new MessageChannel();
    port1.onmessage = () => delays.push(performance.now() - timeStamp);
    port2.postMessage(0);
  }), true);
}"""


def report_speed(home: Path, sizes: Sequence[int], saves: int) -> None:
    project = create_project("Study", lead=None)
    coder = person("coder", project)
    session = coder.session.session_key
    model = add_essay(project, SENTENCES * (PHRASES_PER_ESSAY // 6))
    codings = [blank_coding(phrase, coder.user) for phrase in targets(model)]
    for coding in codings:
        revise(coding, project.scheme, {"values": VALUES})
    store_revisions(codings, origin=Change.Origin.CODING, by=coder.user)
    print(f"{'NPs':>8}  {'ms':44}{'median':>8}{'95th':>8}")
    for size in sizes:
        _grow(project, model, coder.user, size)
        long_essay = transaction.atomic(add_essay)(project, LONG_ESSAY)
        Assignment.objects.create(essay=long_essay, coder=coder.user)
        start_due_indexing()
        checkpoint()
        connection.close()
        with serving(home) as server:
            # The worker starts, and indexes the new essays for the concordance.
            while project.jobs.filter(status__in=Job.UNFINISHED).exists():
                time.sleep(0.5)
            before = _cpu_ms(server.process.pid)
            timings = _time_http(server.url, session, saves)
            cpu = (_cpu_ms(server.process.pid) - before) / len(timings[STEP])
            timings |= _time_browser(server.url, session, long_essay)
        for name, times in timings.items():
            print(f"{size:8}  {name:44}{median(times):8.1f}{quantiles(times, n=20)[-1]:8.1f}")
        print(f"{size:8}  server CPU per NP: {cpu:.1f} ms; load average {os.getloadavg()[0]:.1f}", flush=True)


def _cpu_ms(pid: int) -> float:
    user, system = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return 1000 * (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


@transaction.atomic
def _grow(project: Project, model: Essay, coder: User, size: int) -> None:
    """Copies an essay until the project is large enough, with its codes for the copies that come up first."""
    same = {name: getattr(model, name) for name in ("project", "writer", "text_hash", "target_count")}
    numbers = range(project.essays.count(), size // PHRASES_PER_ESSAY)
    essays = Essay.objects.bulk_create(Essay(given_id=f"copy-{number}", **same) for number in numbers)
    EssayText.objects.bulk_create(EssayText(essay=essay, text=model.body.text) for essay in essays)
    Assignment.objects.bulk_create(Assignment(essay=essay, coder=coder) for essay in essays)
    coded = sorted((essay.pk for essay in essays), key=shuffled_key)[: len(essays) // 2]
    twins = """JOIN annotator_phrase old ON old.id = {}.phrase_id AND old.essay_id = %s
        JOIN annotator_phrase twin ON twin.essay_id = %s AND twin.head_start = old.head_start"""
    their_codings = f"""JOIN annotator_coding own ON own.id = source.coding_id {twins.format("own")}
        JOIN annotator_coding copy ON copy.phrase_id = twin.id"""
    to_coded = [(model.pk, key) for key in coded]
    _copy(Phrase, "essay_id", "%s", "WHERE essay_id = %s", [(essay.pk, model.pk) for essay in essays])
    _copy(Coding, "phrase_id", "twin.id", twins.format("source"), to_coded)
    _copy(Change, "coding_id", "copy.id", their_codings, to_coded)


def _copy(model: Any, owner: str, new_owner: str, rows: str, parameters: Sequence[tuple[int, int]]) -> None:
    """Within the database, since a model instance for each row would take minutes."""
    table, fields = model._meta.db_table, model._meta.concrete_fields
    kept = [f'"{field.column}"' for field in fields if field.column not in ("id", owner)]
    values = ", ".join(f"source.{column}" for column in kept)
    copying = (
        f"INSERT INTO {table} ({owner}, {', '.join(kept)}) SELECT {new_owner}, {values} FROM {table} source"
    )
    with connection.cursor() as cursor:
        cursor.executemany(f"{copying} {rows}", parameters)


def _time_http(url: str, session: str, saves: int) -> dict[str, list[float]]:
    link = HTTPConnection(url.removeprefix("http://"))
    cookies = f"{settings.SESSION_COOKIE_NAME}={session}; {settings.CSRF_COOKIE_NAME}={CSRF}"
    headers = {"Cookie": cookies, "X-CSRFToken": CSRF, "Content-Type": "application/json"}

    def call(method: str, path: str, body: Any = None) -> tuple[float, bytes]:
        started = time.perf_counter()
        link.request(method, path, body and json.dumps(body).encode(), headers)
        response = link.getresponse()
        content = response.read()
        if response.status >= 400:
            raise SystemExit(f"{path} answered {response.status}: {content!r}")
        return 1000 * (time.perf_counter() - started), response.getheader("Location", "").encode() or content

    steps: list[float] = []
    openings: list[float] = []
    address = call("GET", "/projects/study/code/0/next/")[1].decode()
    while len(steps) < saves:
        finding, location = call("GET", f"{address}next/")
        page = call("GET", address := location.decode())[0]
        reading, sheet = call("GET", f"/api{address.replace('/code/', '/essays/')}")
        openings.append(owed := finding + page + reading)
        for phrase in json.loads(sheet)["phrases"]:
            if phrase["is_target"]:
                body = {"revision": 0, "is_target": True, "values": VALUES, "receipt": phrase["receipt"]}
                steps.append(
                    owed + call("PUT", f"/api/projects/study/phrases/{phrase['id']}/coding/", body)[0]
                )
                owed = 0  # the other phrases came with the essay
    return {STEP: steps, "of which: find and open the next essay": openings}


def _time_browser(url: str, session: str, essay: Essay) -> dict[str, list[float]]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        page.context.add_cookies([{"name": settings.SESSION_COOKIE_NAME, "value": session, "url": url}])
        page.goto(f"{url}/projects/study/code/{essay.pk}/")
        page.locator(".essay .current").first.wait_for(timeout=120_000)
        page.evaluate(WATCH_PAINT)
        for _ in range(150):
            page.wait_for_timeout(100)
            page.keyboard.press("Enter")
        return {"Enter to next NP painted, 3,000 words": page.evaluate("delays")}
