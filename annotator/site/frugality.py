"""Keeps the web process small."""

import ctypes
import platform
import sys
from typing import Any

lazy from django.db.backends.signals import connection_created

# Django REST framework imports these if they are installed, at a cost of 26 MB. None makes an import fail.
UNUSED_MODULES: dict[str, Any] = {"requests": None, "pygments": None, "django.contrib.postgres": None}
M_ARENA_MAX = -8  # from malloc.h
CACHE_KILOBYTES = 512


def save_memory() -> None:
    """To be called before Django starts."""
    sys.modules.update(UNUSED_MODULES)
    if platform.libc_ver()[0] == "glibc":  # or each thread would keep a heap as large as its largest page
        ctypes.CDLL(None).mallopt(M_ARENA_MAX, 1)
    connection_created.connect(_shrink_cache)


def _shrink_cache(connection: Any, **_: Any) -> None:
    """Each thread has a cache of its own, which any other's save empties."""
    if connection.vendor == "sqlite":
        connection.connection.execute(f"PRAGMA cache_size=-{CACHE_KILOBYTES}")
