"""`npcoder restore`: makes sure that nobody is using the database, and that nothing is lost unasked."""

import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import click
from django.conf import settings
from django.db import DatabaseError, connection
from django.utils import timezone

from analysis.errors import Refusal
from annotator.backup.archive import Archive, open_archive
from annotator.backup.kept import STAMP, backup_folder, keep_backup
from annotator.backup.restoring import check_archive, load_archive
from annotator.faults import BUSY, DAMAGED, fault_behind
from annotator.site.home import DATABASE_FILE, prepare_home, setup_lock, sole_use


def restore(path: Path, *, replace: bool) -> str:
    with sole_use("Stop it, then restore."), open_archive(path) as archive, closing(connection):
        _check_room(archive)
        check_archive(archive)
        with _unreadable_file_set_aside(replace=replace):
            _refuse_if_in_use()
            if _holds_data():
                _make_way(replace=replace)
        with setup_lock():
            _refuse_if_in_use()
            load_archive(archive)
        return archive.created_at


def _check_room(archive: Archive) -> None:
    needed = 2 * archive.unpacked_bytes  # SQLite writes it to its log, and then to the database
    if connection.vendor == "sqlite" and needed > (free := shutil.disk_usage(settings.HOME).free):
        raise Refusal(
            f"Restoring {archive.name} needs about {needed // 10**6:,} MB, and the disk has "
            f"{free // 10**6:,} MB free. Nothing was changed.",
            code="disk_full",
        )


def _refuse_if_in_use() -> None:
    if _others_are_connected():
        raise Refusal(
            "A server, a worker or a command is using the database. Stop it, then restore.", code="in_use"
        )


def _others_are_connected() -> bool:
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute(
                "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() "
                "AND backend_type = 'client backend' AND pid <> pg_backend_pid()"
            )
            return cursor.fetchone() is not None
        try:
            # Any open connection denies this lock, which is then ours until we close.
            for statement in ("PRAGMA busy_timeout=1000", "PRAGMA locking_mode=EXCLUSIVE", "BEGIN EXCLUSIVE"):
                cursor.execute(statement)
            cursor.execute("COMMIT")
        except DatabaseError as error:
            if fault_behind(error) is BUSY:
                return True
            raise
    return False


def _holds_data() -> bool:
    with connection.cursor() as cursor:
        for table in {"annotator_project", "auth_user"} & set(connection.introspection.table_names()):
            cursor.execute(f"SELECT 1 FROM {table} LIMIT 1")
            if cursor.fetchone():
                return True
    return False


def _make_way(*, replace: bool) -> None:
    if not replace:
        raise Refusal(
            "The database already holds projects or accounts, and a restore would replace them all. "
            "Add --replace if you mean that, or set NPCODER_HOME to a new folder.",
            code="not_empty",
        )
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            if cursor.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
                raise Refusal(DAMAGED.message, code=DAMAGED.code)
        click.echo(f"What was there is kept in {keep_backup('before-restore')}")


@contextmanager
def _unreadable_file_set_aside(*, replace: bool) -> Iterator[None]:
    """A damaged file, or a newer npcoder's, cannot be backed up first, and is a good reason to restore."""
    try:
        yield
    except (DatabaseError, Refusal) as error:
        cause = error if isinstance(error, Refusal) else fault_behind(error)
        if not (replace and cause and cause.code in (DAMAGED.code, "newer_data")):
            raise
        connection.close()
        backup_folder().mkdir(exist_ok=True, mode=0o700)
        kept = backup_folder() / f"unreadable-{timezone.now():{STAMP}}.sqlite3"
        for suffix in ("-shm", "-wal", ""):
            if (file := settings.HOME / f"{DATABASE_FILE}{suffix}").exists():
                file.replace(f"{kept}{suffix}")
        prepare_home()
        click.echo(f"The old database could not be read, and is kept as {kept}")
