"""How soon npcoder answers once it is installed, and how much memory its processes hold."""

import argparse
import os
import re
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from urllib.request import urlopen

from annotator.jobs.process import NPCODER
from tests.support.server import environment
from tests.support.services import free_port, is_listening
from tests.support.site import children

PATIENCE_SECONDS = 120


def megabytes(pid: int) -> float:
    return int(re.findall(r"VmRSS:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[0]) / 1000


def time_help() -> float:
    start = time.perf_counter()
    subprocess.run([*NPCODER, "--help"], check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def time_start(home: Path) -> tuple[float, float, float]:
    """Seconds until the sign-in page has come, and the megabytes of the web process and the idle worker."""
    port, start, alive = free_port(), time.perf_counter(), home / "worker.alive"
    alive.unlink(missing_ok=True)
    command = [*NPCODER, "serve", "--port", str(port)]
    with subprocess.Popen(command, env=environment(home), stdout=subprocess.DEVNULL) as server:
        try:
            while not is_listening(port) and time.perf_counter() < start + PATIENCE_SECONDS:
                time.sleep(0.01)
            urlopen(f"http://127.0.0.1:{port}/").read()
            seconds = time.perf_counter() - start
            while not alive.exists() and time.perf_counter() < start + PATIENCE_SECONDS:
                time.sleep(0.1)
            time.sleep(1)
            return seconds, megabytes(server.pid), sum(map(megabytes, children(server.pid)))
        finally:
            server.terminate()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=3)
    repeats = range(parser.parse_args().repeats)
    with tempfile.TemporaryDirectory() as folder:
        first = [time_start(Path(folder, str(n)))[0] for n in repeats]
        again, web, worker = zip(*(time_start(Path(folder, str(n))) for n in repeats), strict=True)
    rows = [("npcoder --help, s", [time_help() for _ in repeats]), ("first start, s", first)]
    rows += [("restart, s", list(again)), ("web process, MB", list(web)), ("idle worker, MB", list(worker))]
    for name, figures in rows:
        print(f"{name:<20}{statistics.median(figures):>8.2f}")
    print(f"{'load average':<20}{os.getloadavg()[0]:>8.2f}")


if __name__ == "__main__":
    main()
