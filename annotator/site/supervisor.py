import os
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

# -P keeps a folder named `api` or `analysis` in the user's directory from shadowing ours.
NPCODER = (sys.executable, "-P", "-m", "annotator.site")
RESTART_PAUSE_SECONDS = 2


@contextmanager
def supervised_worker() -> Iterator[None]:
    """Keep a Celery worker running for as long as the block lasts."""
    stopping = threading.Event()

    def keep_alive() -> None:
        while not stopping.is_set():
            # Its own session, so that Ctrl-C reaches only us; leaving the block closes its input.
            with subprocess.Popen(
                [*NPCODER, "worker", "--supervised"], stdin=subprocess.PIPE, start_new_session=True
            ) as worker:
                while worker.poll() is None and not stopping.wait(0.2):
                    pass
                worker.kill()  # a job that it held is taken up again by the next sweep
            stopping.wait(RESTART_PAUSE_SECONDS)

    keeper = threading.Thread(target=keep_alive, name="worker supervisor")
    keeper.start()
    try:
        yield
    finally:
        stopping.set()
        keeper.join()


def exit_with_supervisor() -> None:
    """End this process when its input closes, which also happens if the supervisor is killed."""

    def wait_for_end_of_input() -> None:
        os.read(sys.stdin.fileno(), 1)
        os._exit(0)

    threading.Thread(target=wait_for_end_of_input, daemon=True).start()
