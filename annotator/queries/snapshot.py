"""Many queries that see one moment, while people go on saving."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections, transaction

from annotator.models import Project


@contextmanager
def snapshot(project: Project) -> Iterator[Project]:
    """Yields the project as it is at that moment, scheme included. Nothing may be written inside."""
    connection: Any = connections[DEFAULT_DB_ALIAS]
    if connection.in_atomic_block:
        yield Project.objects.get(pk=project.pk)
    elif connection.vendor == "sqlite":
        connection.ensure_connection()
        # The usual mode would take the only write lock, and keep every coder waiting.
        usual, connection.transaction_mode = connection.transaction_mode, "DEFERRED"
        try:
            with transaction.atomic():
                yield Project.objects.get(pk=project.pk)
        finally:
            connection.transaction_mode = usual
    else:
        with transaction.atomic():
            with connection.cursor() as cursor:
                cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            yield Project.objects.get(pk=project.pk)
