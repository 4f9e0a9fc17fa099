"""Writes many rows with one statement. Django builds SQL for each, and holds the write lock far longer."""

from collections.abc import Iterable, Sequence
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Field, Model


def insert_rows(model: type[Model], columns: Sequence[str], rows: Iterable[tuple[Any, ...]]) -> None:
    """Cells are as the database takes them. Other columns get their defaults."""
    database = connections[DEFAULT_DB_ALIAS]
    others = [f for f in model._meta.fields if not f.primary_key and f.attname not in columns]
    defaults = tuple(field.get_db_prep_save(field.get_default(), database) for field in others)
    names = [database.ops.quote_name(name) for name in (*columns, *(field.attname for field in others))]
    statement = (
        f"INSERT INTO {database.ops.quote_name(model._meta.db_table)} ({', '.join(names)}) "
        f"VALUES ({', '.join(['%s'] * len(names))})"
    )
    _execute(statement, [row + defaults for row in rows])


def update_rows(objects: Sequence[Model], columns: Sequence[str], *, next_revision: bool = False) -> int:
    """Returns how many were found: with `next_revision`, only those stored with the revision before."""
    if not objects:
        return 0
    model, quoted = type(objects[0]), connections[DEFAULT_DB_ALIAS].ops.quote_name
    settings = ", ".join(f"{quoted(name)} = %s" for name in columns)
    guard = " AND revision + 1 = %s" * next_revision
    statement = f"UPDATE {quoted(model._meta.db_table)} SET {settings} WHERE id = %s{guard}"
    return _execute(statement, cells_of(objects, [*columns, "id", *["revision"] * next_revision]))


def cells_of(objects: Sequence[Model], columns: Sequence[str]) -> list[tuple[Any, ...]]:
    database = connections[DEFAULT_DB_ALIAS]
    named: dict[str, Field[Any, Any]] = {f.attname: f for first in objects[:1] for f in first._meta.fields}
    return [
        tuple(named[name].get_db_prep_save(getattr(one, name), database) for name in columns)
        for one in objects
    ]


def _execute(statement: str, rows: Sequence[tuple[Any, ...]]) -> int:
    with connections[DEFAULT_DB_ALIAS].cursor() as cursor:
        cursor.executemany(statement, rows)
        return int(cursor.rowcount)
