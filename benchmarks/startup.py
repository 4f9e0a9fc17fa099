"""How soon a server shows its sign-in page, once it is installed."""

import subprocess
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from urllib.request import urlopen

from annotator.jobs.process import NPCODER
from benchmarks.measuring import run_process, watching
from benchmarks.results import Results
from tests.support.server import environment
from tests.support.services import free_port, is_listening
from tests.support.site import side_processes


@contextmanager
def started(
    command: Sequence[object], env: Mapping[str, str], results: Results, what: str, through: str
) -> Iterator[tuple[int, int]]:
    """Yields the server's port and process id."""
    port, silent = free_port(), {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([*map(str, command), "--port", str(port)], env=env, **silent) as server:
        try:
            with watching(server.pid, side_processes) as cost:
                while not is_listening(port) and server.poll() is None:
                    time.sleep(0.01)
                urlopen(f"http://127.0.0.1:{port}/").read()
            results.add(what, through, cost)
            yield port, server.pid
        finally:
            server.terminate()


def time_startup(folder: Path, results: Results) -> None:
    env = environment(folder / "startup")
    results.add("`npcoder --help`", "command", run_process(*NPCODER, "--help", env=env))
    for what in ("First start", "Restart"):
        with started([*NPCODER, "serve"], env, results, what, "command"):
            pass
