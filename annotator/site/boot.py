from collections.abc import Iterator
from contextlib import contextmanager

import click
import django
lazy from django.core.management import call_command
lazy from django.db import connection
lazy from django.db.migrations.executor import MigrationExecutor

from annotator.site.home import prepare_home, setup_lock
lazy from annotator.backup.kept import keep_backup
lazy from annotator.backup.schema import refuse_newer

MIGRATION_LOCK = 0x6E70636F646572  # "npcoder"; PostgreSQL names its advisory locks by number


def start_django() -> None:
    prepare_home()
    django.setup()


def boot() -> None:
    """Start Django on a database that is up to date."""
    start_django()

    import annotator.site.celery  # noqa: F401  (jobs are sent through the app that it configures)

    with _one_at_a_time():
        _migrate()


@contextmanager
def _one_at_a_time() -> Iterator[None]:
    """Two commands may start at once on a new database, and with PostgreSQL on two machines."""
    if connection.vendor == "sqlite":
        with setup_lock():
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [MIGRATION_LOCK])


def _migrate() -> None:
    executor = MigrationExecutor(connection)
    applied = executor.loader.applied_migrations
    refuse_newer(applied, "The database")
    if not executor.migration_plan(executor.loader.graph.leaf_nodes()):
        return
    if connection.vendor == "sqlite" and any(app == "annotator" for app, _ in applied):
        click.echo(f"Upgrading the data. A backup is in {keep_backup('before-upgrade')}", err=True)
    call_command("migrate", interactive=False, verbosity=0, skip_checks=True)
