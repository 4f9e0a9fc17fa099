import hashlib
import json
import os
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from importlib.metadata import version
from itertools import batched
from pathlib import Path
from typing import Any

from django.db import connection, models, transaction
from django.utils import timezone

from annotator.backup.archive import FORMAT, MANIFEST, Table, member_name
from annotator.backup.cells import encode, selection
from annotator.backup.schema import applied_migrations, models_after

PARTIAL_SUFFIX = ".partial"
ROWS_AT_ONCE = 1000
BINARY_ROWS_AT_ONCE = 4  # one may hold a whole dataset


def write_backup(path: Path) -> dict[str, Table]:
    """The file is private, and has its name only once it is complete and on the disk."""
    descriptor, name = tempfile.mkstemp(PARTIAL_SUFFIX, f".{path.name}.", path.parent)
    try:
        with os.fdopen(descriptor, "wb") as file:
            with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
                tables = _write_snapshot(archive)
            file.flush()
            os.fsync(descriptor)
        Path(name).replace(path)
    finally:
        Path(name).unlink(missing_ok=True)
    return tables


def _write_snapshot(archive: zipfile.ZipFile) -> dict[str, Table]:
    with _one_moment():
        migrations = applied_migrations()
        tables = {label: _write_table(archive, model) for label, model in models_after(migrations).items()}
    manifest = {
        "format": FORMAT,
        "npcoder": version("npcoder"),
        "created_at": timezone.now().isoformat(timespec="seconds"),
        "migrations": migrations,
        "tables": {label: asdict(table) for label, table in tables.items()},
    }
    archive.writestr(MANIFEST, json.dumps(manifest, indent=1))
    return tables


@contextmanager
def _one_moment() -> Iterator[None]:
    """Every read sees the database as the first one did, and no writer is held up."""
    if connection.vendor == "postgresql":
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("BEGIN DEFERRED")  # `atomic` would take the write lock
        try:
            yield
        finally:
            connection.connection.rollback()


def _write_table(archive: zipfile.ZipFile, model: type[models.Model]) -> Table:
    fields: list[Any] = list(model._meta.local_concrete_fields)
    is_binary = any(isinstance(field, models.BinaryField) for field in fields)
    at_once = BINARY_ROWS_AT_ONCE if is_binary else ROWS_AT_ONCE
    rows = model._base_manager.order_by("pk").values_list(*map(selection, fields)).iterator(at_once)
    to_json = json.JSONEncoder(default=encode, separators=(",", ":"), check_circular=False).encode
    digest, count = hashlib.sha256(), 0
    with archive.open(member_name(model._meta.label_lower), "w", force_zip64=True) as member:
        for batch in batched(rows, at_once):
            lines = "".join([f"{to_json(row)}\n" for row in batch]).encode()
            digest.update(lines)
            member.write(lines)
            count += len(batch)
    return Table([field.column for field in fields], count, digest.hexdigest())
