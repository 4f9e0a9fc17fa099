"""How many parsing processes a machine has room for. Each holds its own copy of the model."""

import os
from contextlib import suppress
from pathlib import Path

lazy from joblib import cpu_count  # unlike os.cpu_count, it heeds a container's share

MOST_PROCESSES = 8  # one process stores what they find, and cannot keep up with more
BYTES_PER_PROCESS = 1_500_000_000  # a parser's own, and as much again for everything else
_ASSUMED_BYTES = 8_000_000_000  # where the system does not say, as on Windows
_CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")


def affordable_processes() -> int:
    return max(1, min(cpu_count(), _memory() // BYTES_PER_PROCESS, MOST_PROCESSES))


def _memory() -> int:
    size = _ASSUMED_BYTES
    with suppress(AttributeError, OSError, ValueError):
        size = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
        size = min(size, int(_CONTAINER_LIMIT.read_text()))
    return size
