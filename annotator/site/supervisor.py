import subprocess
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from annotator.jobs.process import NPCODER

RESTART_PAUSE_SECONDS = 2
HAND_BACK_SECONDS = 5


@contextmanager
def supervised_worker() -> Iterator[None]:
    """Keep a Celery worker running for as long as the block lasts."""
    stopping = threading.Event()

    def keep_alive() -> None:
        while not stopping.is_set():
            # Its own group, so that Ctrl-C reaches only us.
            with subprocess.Popen(
                [*NPCODER, "worker", "--supervised"], stdin=subprocess.PIPE, process_group=0
            ) as worker:
                while worker.poll() is None and not stopping.wait(0.2):
                    pass
                with suppress(subprocess.TimeoutExpired):
                    worker.communicate(timeout=HAND_BACK_SECONDS)  # closing its input tells it to stop
                worker.kill()
            stopping.wait(RESTART_PAUSE_SECONDS)

    keeper = threading.Thread(target=keep_alive, name="worker supervisor")
    keeper.start()
    try:
        yield
    finally:
        stopping.set()
        keeper.join()
