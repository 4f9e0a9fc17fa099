"""An npcoder of real processes that a test can start, kill and look into."""

import json
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import requests

from annotator.jobs.process import NPCODER
from annotator.scheme import default_scheme
from tests.support.server import environment
from tests.support.services import free_port, wait_for

ROOT = Path(__file__).parents[2]
CSRF = "x" * 32
VALUES = {field.id: field.reference for field in default_scheme().fields}


def children(pid):
    found = []
    for file in Path(f"/proc/{pid}/task").glob("*/children"):
        try:
            found += map(int, file.read_text().split())
        except OSError:  # the thread has just ended
            continue
    return found


def side_processes(web):
    found = []
    for child in children(web):
        with suppress(OSError):
            found += [child] * (b"\0pages\0" in Path(f"/proc/{child}/cmdline").read_bytes())
    return found


def is_running(pid):
    try:
        return ") Z" not in Path(f"/proc/{pid}/stat").read_text()
    except OSError:
        return False


class Site:
    def __init__(self, folder, *, prefix=(), **extra_environment):
        self.folder, self.prefix, self.port = folder, prefix, free_port()
        self.home, self.log = folder / "home", folder / "log"
        self.url = f"http://127.0.0.1:{self.port}"
        paths = f"{ROOT}:{_probe_kinds(folder / 'kinds')}"
        self.environment = environment(self.home, PYTHONPATH=paths, NPCODER_SILENCE_SECONDS="3")
        self.environment |= extra_environment
        self.processes, self._console = [], None

    def start(self, *command, **options):
        with self.log.open("a") as log:
            options = {"stdout": log, "stderr": log, "env": self.environment, **options}
            self.processes.append(subprocess.Popen([*self.prefix, *map(str, command)], **options))
        return self.processes[-1]

    def command(self, *arguments, succeeds=True):
        process = self.start(
            *NPCODER, *arguments, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
        )
        output = process.communicate()[0]
        assert "Traceback" not in output and (process.returncode == 0) == succeeds, output
        return output

    def serve(self, *options):
        process = self.start(*NPCODER, "serve", "--port", self.port, *options)
        self.wait_until_served(process)
        return process

    def wait_until_served(self, process):
        def answers():
            assert process.poll() is None, self.log.read_text()
            try:
                return requests.get(f"{self.url}/healthz").ok
            except requests.ConnectionError:
                return False

        wait_for(answers)

    def worker(self, *options):
        return self.start(*NPCODER, "worker", *options)

    def ask(self, expression):
        """See console.py for the names that the expression may use."""
        if self._console is None:
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
            self._console = self.start(sys.executable, "-m", "tests.support.console", **pipes)
        print(expression, file=self._console.stdin, flush=True)
        answer = json.loads(self._console.stdout.readline() or json.dumps({"error": self.log.read_text()}))
        assert "error" not in answer, answer["error"]
        return answer["value"]

    def job(self, job_id, **until):
        """The job's row, once it has these values."""

        def matching():
            row = self.ask(f"Job.objects.values().get(pk={job_id})")
            assert row["status"] != "failed" or until.get("status", "failed") == "failed", row["error"]
            return until.items() <= row.items() and row

        return wait_for(matching)

    def person(self, name="lead", role="LEAD"):
        client = requests.Session()
        client.trust_env = False
        client.cookies.update(
            {"npcoder_session": self.ask(f"session({name!r}, Role.{role})"), "npcoder_csrf": CSRF}
        )
        client.headers["X-CSRFToken"] = CSRF
        return client

    def save(self, client, phrase_key, **body):
        sent = {"revision": 0, "is_target": True, "values": VALUES, **body}
        return client.put(f"{self.url}/api/projects/study/phrases/{phrase_key}/coding/", json=sent)

    def stop(self):
        for process in self.processes:
            process.terminate()
        for process in self.processes:
            process.wait(30)
        self._console = None

    def __enter__(self):
        return self

    def __exit__(self, error, *_):
        self.stop()
        if error:
            print(self.log.read_text())


def _probe_kinds(folder):
    """Two kinds of job for processes that have this folder on their path; see tests/jobs/probe.py."""
    folder.mkdir(parents=True, exist_ok=True)
    for kind in ("probe", "other_probe"):
        (folder / f"{kind}.py").write_text("from tests.jobs.probe import *")
    hook = f"import annotator.jobs\nannotator.jobs.__path__.append({str(folder)!r})"
    (folder / "sitecustomize.py").write_text(hook)
    return folder
