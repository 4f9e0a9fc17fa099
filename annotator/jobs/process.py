"""Child processes that carry out orders: a worker's jobs, and the web server's heavy pages.

So a run cannot slow an import through Python's global lock, a job that crashes takes no other with it,
a cancelled one stops at once, and memory goes back to the system afterwards.
"""

import os
import queue
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

# -P keeps a folder named `api` or `analysis` in the user's directory from shadowing ours.
NPCODER = (sys.executable, "-P", "-m", "annotator.site")
LOOK_SECONDS = 0.5


class ChildProcess:
    """The parent's end: it writes an order on a line, and a line comes back when that is carried out."""

    def __init__(self, command: str) -> None:
        # Its temporary files hold essays, and a killed process cannot remove them itself.
        self.scratch = Path(tempfile.mkdtemp(prefix=f"npcoder-{command}-"))
        self._child = subprocess.Popen(
            [*NPCODER, command, self.scratch],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            bufsize=0,
            process_group=0,  # not a session, which Linux would give an equal share whatever its niceness
        )
        self._answers: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._stopped = False
        threading.Thread(target=self._listen, daemon=True).start()

    def _listen(self) -> None:
        assert self._child.stdout
        with self._child.stdout as answers:
            for line in answers:
                self._answers.put(line)

    @property
    def is_alive(self) -> bool:
        return self._child.poll() is None

    def carry_out(self, order: str, *, still_wanted: Callable[[], bool] = lambda: True) -> None:
        """Return when the order is done, the process has died, or it was killed as no longer wanted."""
        assert self._child.stdin
        with suppress(OSError, ValueError):  # it has just died, or been stopped
            self._child.stdin.write(f"{order}\n".encode())
        while self.is_alive and still_wanted():
            with suppress(queue.Empty):
                self._answers.get(timeout=LOOK_SECONDS)
                return
        self.stop()

    def stop(self) -> None:
        if self._stopped:
            return
        self._stopped = True
        if sys.platform == "win32":
            self._child.kill()
        else:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._child.pid, signal.SIGKILL)  # with the parsers that it started
        self._child.wait()
        assert self._child.stdin
        self._child.stdin.close()
        shutil.rmtree(self.scratch, ignore_errors=True)


def orders(scratch: Path) -> Iterator[str]:
    """The child's end. It dies with its parent, because that closes its input."""
    tempfile.tempdir = str(scratch)
    incoming = os.fdopen(os.dup(0), "rb", buffering=0)
    answers = os.dup(1)
    os.dup2(2, 1)  # what a library prints is no answer
    waiting: queue.SimpleQueue[bytes] = queue.SimpleQueue()

    def listen() -> None:
        for line in incoming:
            waiting.put(line)
        shutil.rmtree(scratch, ignore_errors=True)
        if sys.platform != "win32" and os.getpgrp() == os.getpid():
            os.killpg(0, signal.SIGKILL)
        os._exit(0)

    threading.Thread(target=listen, daemon=True).start()
    while True:
        yield waiting.get().decode().strip()
        os.write(answers, b"\n")
