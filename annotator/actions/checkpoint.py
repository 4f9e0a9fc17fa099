"""SQLite's write-ahead log."""

import sqlite3
from contextlib import closing

from django.db import connection, transaction


def checkpoint() -> None:
    """Fold SQLite's write-ahead log into the database.

    SQLite before 3.51.3 can corrupt a database if one connection writes while another checkpoints
    (sqlite.org/wal.html, “WAL-reset”). So automatic checkpoints are off, and this one holds the write lock.
    """
    if connection.vendor != "sqlite":
        return
    with transaction.atomic(), closing(sqlite3.connect(connection.settings_dict["NAME"], uri=True)) as second:
        second.execute("PRAGMA wal_checkpoint(PASSIVE)")


def empty_the_log() -> None:
    """SQLite overwrites what is deleted, but its write-ahead log still has the former pages."""
    if connection.vendor == "sqlite" and not connection.in_atomic_block:
        with connection.cursor() as cursor:
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")  # unlike PASSIVE, it takes the write lock
