"""Puts a backup in place of all that a database holds, in one transaction."""

import json
from collections.abc import Iterator
from typing import Any

from django.apps import apps
from django.core.exceptions import ValidationError
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import DataError, IntegrityError, connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.models import Model

from annotator.backup.archive import Archive, damaged
from annotator.backup.cells import decoder, without_nulls
from annotator.backup.schema import models_after, refuse_newer


def check_archive(archive: Archive) -> None:
    """All that can be known before the database is touched."""
    refuse_newer(archive.migrations, archive.name)
    graph = MigrationLoader(None).graph
    needed = {earlier for migration in archive.migrations for earlier in graph.forwards_plan(migration)}
    if needed != set(archive.migrations) or not any(app == "annotator" for app, _ in needed):
        raise damaged(archive.name, "its list of migrations has gaps")
    expected = {label: set(_fields(model)) for label, model in models_after(archive.migrations).items()}
    if expected != {label: set(table.columns) for label, table in archive.tables.items()}:
        raise damaged(archive.name, "its tables are not those of its migrations")
    archive.verify()


def load_archive(archive: Archive) -> None:
    """Build the tables as they were, fill them, and migrate them to today's."""
    models = models_after(archive.migrations)
    try:
        # SQLite can change tables inside a transaction only if its checks were off before that began.
        with connection.constraint_checks_disabled(), transaction.atomic():
            _drop_tables()
            executor = MigrationExecutor(connection)
            executor.migrate([], plan=[(migration, False) for migration in _in_order(archive, executor)])
            _on_postgresql("SET CONSTRAINTS ALL DEFERRED")  # migrations make some immediate
            for label, model in models.items():
                _fill(model, archive, label)
            connection.check_constraints()
            with connection.cursor() as cursor:
                for statement in connection.ops.sequence_reset_sql(no_style(), list(models.values())):
                    cursor.execute(statement)
            call_command("migrate", interactive=False, verbosity=0, skip_checks=True)
    except (IntegrityError, DataError, ValidationError, OverflowError) as error:
        raise damaged(archive.name, str(error)) from error
    _on_postgresql("ANALYZE")  # or its first queries are planned for empty tables


def _on_postgresql(statement: str) -> None:
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(statement)


def _in_order(archive: Archive, executor: MigrationExecutor) -> list[Any]:
    everything = executor.migration_plan(executor.loader.graph.leaf_nodes(), clean_start=True)
    return [step for step, _ in everything if (step.app_label, step.name) in archive.migrations]


def _drop_tables() -> None:
    ours = ("django_", *(f"{app.label}_" for app in apps.get_app_configs()))
    cascade = " CASCADE" if connection.vendor == "postgresql" else ""
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names():
            if table.startswith(ours):
                cursor.execute(f"DROP TABLE {connection.ops.quote_name(table)}{cascade}")


def _fields(model: type[Model]) -> dict[str, Any]:
    return {str(field.column): field for field in model._meta.local_concrete_fields}


def _fill(model: type[Model], archive: Archive, label: str) -> None:
    quote = connection.ops.quote_name
    fields = [_fields(model)[column] for column in archive.tables[label].columns]
    table = quote(model._meta.db_table)
    target = f"{table} ({', '.join(quote(field.column) for field in fields)})"
    rows: Any = _rows(archive.lines(label), fields)
    with connection.cursor() as cursor, connection.wrap_database_errors:
        cursor.execute(f"DELETE FROM {table}")  # rows that a migration added are in the backup too
        if connection.vendor == "postgresql":
            with cursor.copy(f"COPY {target} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
        else:
            cursor.executemany(f"INSERT INTO {target} VALUES ({', '.join(['%s'] * len(fields))})", rows)


def _rows(lines: Iterator[bytes], fields: list[Any]) -> Iterator[list[Any]]:
    decoders = [decoder(field) for field in fields]
    stores_nulls = connection.vendor == "sqlite"
    for line in lines:
        cells = json.loads(line.decode())
        if not stores_nulls and b"\\u0000" in line:
            cells = [without_nulls(field, cell) for field, cell in zip(fields, cells, strict=True)]
        yield [None if cell is None else decode(cell) for decode, cell in zip(decoders, cells, strict=True)]
