"""Celery's broker on one computer: a SQLite file.

kombu's own transport for that brings SQLAlchemy, which adds 27 MB to every process that starts a job.
"""

import sqlite3
from contextlib import closing
from queue import Empty
from typing import Any

from kombu.transport import virtual
from kombu.utils.json import dumps, loads


class Channel(virtual.Channel):
    def _put(self, queue: str, message: Any, **_: Any) -> None:
        self._execute("INSERT INTO messages VALUES (?, ?)", queue, dumps(message))

    def _get(self, queue: str, timeout: float | None = None) -> Any:
        oldest = "SELECT min(rowid) FROM messages WHERE queue = ?"
        for (message,) in self._execute(
            f"DELETE FROM messages WHERE rowid = ({oldest}) RETURNING body", queue
        ):
            return loads(message)
        raise Empty

    def _execute(self, statement: str, *values: str) -> list[Any]:
        path = self.connection.client.transport_options["path"]
        with closing(sqlite3.connect(path, autocommit=True)) as database:
            database.execute("CREATE TABLE IF NOT EXISTS messages (queue, body)")
            return database.execute(statement, values).fetchall()


class Transport(virtual.Transport):
    Channel = Channel
    driver_type = driver_name = "sqlite"
    connection_errors: Any = (*virtual.Transport.connection_errors, sqlite3.OperationalError)
    polling_interval = 0.1
