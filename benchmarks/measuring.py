"""Time and memory of other processes, read from Linux's /proc."""

import os
import re
import subprocess
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from tests.support.site import children

LOOK_SECONDS = 0.05


@dataclass
class Cost:
    seconds: float
    cpu_seconds: float | None = None
    megabytes: float | None = None


def descendants(pid: int) -> list[int]:
    return [member for child in children(pid) for member in (child, *descendants(child))]


def cpu_seconds(pids: Sequence[int]) -> float:
    """With that of their children that have ended."""
    ticks = 0
    for pid in pids:
        with suppress(OSError):
            ticks += sum(map(int, Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:15]))
    return ticks / os.sysconf("SC_CLK_TCK")


def peak_megabytes(pids: Sequence[int]) -> float:
    kilobytes = 0
    for pid in pids:
        with suppress(OSError, IndexError):
            kilobytes += int(re.findall(r"VmHWM:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[0])
    return kilobytes / 1024


@contextmanager
def watching(pid: int, others: Callable[[int], list[int]] = descendants) -> Iterator[Cost]:
    """The cost is filled in when the block ends. Memory is the sum of the processes' peaks."""

    def watched() -> list[int]:
        return [pid, *others(pid)]

    def look() -> None:
        while not ended.wait(LOOK_SECONDS):
            peaks.append(peak_megabytes(watched()))

    for member in watched():
        with suppress(OSError):
            Path(f"/proc/{member}/clear_refs").write_text("5")  # forgets the peak so far
    cost, ended, cpu_before = Cost(0), threading.Event(), cpu_seconds(watched())
    peaks: list[float] = []
    threading.Thread(target=look, daemon=True).start()
    started = time.perf_counter()
    try:
        yield cost
    finally:
        cost.seconds = time.perf_counter() - started
        ended.set()
    cost.cpu_seconds = cpu_seconds(watched()) - cpu_before
    cost.megabytes = max([*peaks, peak_megabytes(watched())])


def run_process(*command: object, env: Mapping[str, str], one_core: bool = False) -> Cost:
    core = ["taskset", "--cpu-list", min(os.sched_getaffinity(0))] if one_core else []
    started = time.perf_counter()
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen([*map(str, [*core, *command])], env=env, text=True, **pipes) as process:
        with watching(process.pid) as cost:
            said = process.stdout.read()
            os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)  # /proc keeps its times until reaped
        cost.seconds = time.perf_counter() - started
    if process.returncode:
        raise RuntimeError(f"{command} failed:\n{said}")
    return cost
