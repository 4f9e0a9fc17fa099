"""A real server with one project, and ways to time what its users do."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Any
from urllib.parse import urljoin

import lxml.html
import requests

from annotator.jobs.process import NPCODER
from benchmarks.corpus import Corpus, Row, coded, write_rows
from benchmarks.measuring import Cost, descendants, peak_megabytes, run_process, watching
from benchmarks.results import Results
from tests.support.server import environment
from tests.support.site import Site, side_processes

CODERS = ("first", "second", "third")
VISITS = 5
SLOW_SECONDS = 0.5  # a slower page is visited once


@dataclass
class Visitor:
    session: requests.Session
    home: str

    def send(self, method: str, address: str, **options: Any) -> requests.Response:
        response = self.session.request(method, urljoin(self.home, address), **options)
        if not response.ok:
            raise RuntimeError(f"{response.url} answered {response.status_code}: {response.text[-2000:]}")
        return response

    def get(self, address: str) -> requests.Response:
        return self.send("GET", address)

    def submit(self, page: requests.Response, button: str = "", **entries: Any) -> requests.Response:
        """Sends the form that has this button's name, or else the page's first, with `entries` typed in."""
        holding = f"[.//button[@name='{button}']]" if button else ""
        form = lxml.html.fromstring(page.text).xpath(f"//main//form[@method='post']{holding}")[0]
        kept = [(name, value) for name, value in form.form_values() if name not in entries]
        pressed = [(button, form.xpath(f"string(.//button[@name='{button}']/@value)"))] * bool(button)
        answer = self.send("POST", urljoin(page.url, form.action), data=[*kept, *entries.items(), *pressed])
        if errors := lxml.html.fromstring(answer.text).xpath("//*[contains(@class, 'errorlist')]//text()"):
            raise RuntimeError(f"{page.url} refused its form: {errors}")
        return answer


class Study:
    def __init__(self, site: Site, size: int, corpus: Corpus, results: Results) -> None:
        self.site, self.size, self.corpus, self.results = site, size, corpus, results
        self.folder: Path = site.folder
        self.web = site.serve().pid
        home = f"{site.url}/projects/study/"
        self.lead = Visitor(site.person("lead"), home)
        self.coder, *_ = (Visitor(site.person(name, "CODER"), home) for name in CODERS)
        count = round(size / corpus.phrases_per_essay)
        self.essays = write_rows(self.folder / "essays.csv", list(corpus.essays(count, "main")))
        self.targets: list[Row] = []  # as exported before any coding
        self.web_megabytes = 0.0  # the web process's own peak

    @contextmanager
    def _watching(self, others: Callable[[int], list[int]]) -> Iterator[Cost]:
        with watching(self.web, others) as cost:
            yield cost
        self.web_megabytes = max(self.web_megabytes, peak_megabytes([self.web]))

    def note(self, what: str, through: str, cost: Cost) -> None:
        self.results.add(what, through, cost, self.size)

    def coded_table(self, coder: str) -> Path:
        return write_rows(self.folder / f"{coder}.csv", coded(self.targets, coder))

    def command(self, what: str, *arguments: object, home: str = "home", one_core: bool = False) -> None:
        """Another `home` keeps the command out of the server's data. Without `what`, it is not reported."""
        cost = run_process(*NPCODER, *arguments, env=environment(self.folder / home), one_core=one_core)
        if what:
            self.note(what, "command", cost)

    def python(
        self, what: str, program: str, *arguments: object, through: str = "Python", **how: bool
    ) -> None:
        command = (sys.executable, "-c", program, *arguments)
        self.note(what, through, run_process(*command, env=environment(self.folder / "home"), **how))

    @contextmanager
    def request(self, what: str, through: str = "page") -> Iterator[None]:
        with self._watching(side_processes) as cost:
            yield
        self.note(what, through, cost)

    def page(self, what: str, address: str, who: Visitor | None = None) -> None:
        self.repeat(what, lambda: (who or self.lead).get(address), "API" if "/api/" in address else "page")

    def repeat(self, what: str, visit: Callable[[], object], through: str = "page") -> None:
        """The median time of a few visits, and the highest memory."""
        costs: list[Cost] = []
        while len(costs) < VISITS and sum(cost.seconds for cost in costs) < SLOW_SECONDS * VISITS:
            with self._watching(side_processes) as cost:
                visit()
            costs.append(cost)
        seconds, cpu = median(c.seconds for c in costs), median(c.cpu_seconds or 0 for c in costs)
        self.note(what, through, Cost(seconds, cpu, max(c.megabytes or 0 for c in costs)))

    @contextmanager
    def job(self, what: str, kind: str) -> Iterator[None]:
        """From the click until the worker has finished. Memory is that of all the server's processes."""
        with self._watching(descendants) as cost:
            yield
            self.wait_for_jobs(kind=kind)
        self.note(what, "page, worker", cost)

    def wait_for_jobs(self, **which: str) -> None:
        while self.site.ask(f"Job.objects.filter(status__in=Job.UNFINISHED, **{which}).exists()"):
            time.sleep(0.1)
        if errors := self.site.ask("list(Job.objects.filter(status='failed').values_list('error'))"):
            raise RuntimeError(f"A job failed: {errors}")

    def settle(self) -> None:
        """Lets the worker do what it starts by itself, so that it disturbs no timing."""
        alive, jobs = self.site.home / "worker.alive", None
        while jobs != (jobs := self.site.ask("Job.objects.latest('pk').pk")):
            self.wait_for_jobs()
            alive.unlink(missing_ok=True)
            while not alive.exists():
                time.sleep(0.1)
            time.sleep(1)
