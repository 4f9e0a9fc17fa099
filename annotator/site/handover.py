"""Passes a request for a heavy page to a side process, and its answer back, in that process's own folder."""

import io
import pickle
import shutil
import sys
import tempfile
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from django.core.handlers.wsgi import WSGIRequest
from django.urls import Resolver404, resolve

from annotator.site.failures import failure
from annotator.site.side_processes import SideProcesses

REQUEST, UNFINISHED, ANSWER = "request", "unfinished", "answer"
STOPPED = "The work on this page was cut off, perhaps for lack of memory. Try again."


def with_side_processes(application: WSGIApplication) -> WSGIApplication:
    processes = SideProcesses()

    def dispatch(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        try:
            page = resolve(environ["PATH_INFO"].encode("latin-1").decode(errors="replace"))
        except Resolver404:
            return application(environ, start_response)
        if not getattr(page.func, "is_heavy", False):
            if "slug" in page.kwargs:  # someone has opened a project
                processes.get_ready()
            return application(environ, start_response)
        with processes.borrowed() as process:
            plain = {name: value for name, value in environ.items() if isinstance(value, str)}
            (process.scratch / REQUEST).write_bytes(pickle.dumps((plain, environ["wsgi.input"].read())))
            process.carry_out("answer")
            return _pass_on(process.scratch / ANSWER, environ, start_response)

    return dispatch


def _pass_on(answer: Path, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
    if not answer.exists():
        response = failure(WSGIRequest(environ), 503, "cut_off", STOPPED)
        start_response("503 Service Unavailable", list(response.items()))
        return response
    body = tempfile.TemporaryFile()  # noqa: SIM115  (the server closes it; a slow download holds no process)
    try:
        with answer.open("rb") as file:
            status, headers = pickle.load(file)
            shutil.copyfileobj(file, body)
    finally:
        answer.unlink()
    body.seek(0)
    start_response(status, headers)
    return environ["wsgi.file_wrapper"](body)


def answer_request(application: Any, scratch: Path) -> None:
    """The side process's end."""
    environ, body = pickle.loads((scratch / REQUEST).read_bytes())
    (scratch / REQUEST).unlink()
    environ |= {"wsgi.input": io.BytesIO(body), "wsgi.errors": sys.stderr}
    with (
        (scratch / UNFINISHED).open("wb") as file,
        closing(application(environ, lambda *head: pickle.dump(head, file))) as response,
    ):
        file.writelines(response)
    (scratch / UNFINISHED).replace(scratch / ANSWER)
