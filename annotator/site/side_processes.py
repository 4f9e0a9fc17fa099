"""Heavy pages are made in child processes.

So a lead's export cannot slow the coders' saves through Python's global lock, and its memory is given back.
"""

import math
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from annotator.jobs.process import ChildProcess

MOST_AT_ONCE = 3
IDLE_SECONDS = 60


class SideProcesses:
    def __init__(self) -> None:
        self._idle: dict[ChildProcess, float] = {}  # when each is to be stopped
        self._lock = threading.Lock()
        self._room = threading.Semaphore(MOST_AT_ONCE)
        self._is_wanted = threading.Event()
        threading.Thread(target=self._keep_one_ready, daemon=True).start()

    def get_ready(self) -> None:
        self._is_wanted.set()

    @contextmanager
    def borrowed(self) -> Iterator[ChildProcess]:
        with self._room:
            with self._lock:
                self._stop_spent()
                process = self._idle.popitem()[0] if self._idle else ChildProcess("pages")
            try:
                yield process
            finally:
                with self._lock:
                    self._idle[process] = time.monotonic() + IDLE_SECONDS

    def _keep_one_ready(self) -> None:
        """One that has served nothing is small, and spares the next heavy page a second of starting up."""
        self._is_wanted.wait()
        while True:
            with self._lock:
                self._stop_spent()
                if not self._idle:
                    self._idle[ChildProcess("pages")] = math.inf
            time.sleep(IDLE_SECONDS / 4)

    def _stop_spent(self) -> None:
        for process, until in list(self._idle.items()):
            if until < time.monotonic() or not process.is_alive:
                process.stop()
                del self._idle[process]
