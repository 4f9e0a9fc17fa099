"""Errors from the disk or the database that are no fault in our code, each with a sentence for people."""

import errno
import sqlite3
from http import HTTPStatus
from typing import NamedTuple


class Fault(NamedTuple):
    status: HTTPStatus
    code: str
    message: str


DISK_FULL = Fault(
    HTTPStatus.INSUFFICIENT_STORAGE,
    "disk_full",
    "The disk that npcoder writes to is full, so this was not saved. What was saved before is safe. "
    "Free some space, then try again.",
)
DISK_FAILED = Fault(
    HTTPStatus.INSUFFICIENT_STORAGE,
    "disk_failed",
    "The disk that holds npcoder’s data could not be used, so this was not saved. Check that it is "
    "connected and has space, then try again.",
)
DAMAGED = Fault(
    HTTPStatus.SERVICE_UNAVAILABLE,
    "database_damaged",
    "The database file is damaged. Bring back a backup with `npcoder restore --replace`; the data folder "
    "keeps recent ones in “backups”.",
)
BUSY = Fault(HTTPStatus.SERVICE_UNAVAILABLE, "database_busy", "The database is busy. Try again in a moment.")
UNREACHABLE = Fault(
    HTTPStatus.SERVICE_UNAVAILABLE,
    "database_unreachable",
    "The database does not answer, or does not let npcoder in. Try again once it is running.",
)
COLLISION = Fault(
    HTTPStatus.CONFLICT,
    "collision",
    "Someone changed the same thing at the same moment, so this was not saved. Reload, and try again.",
)
BAD_CHARACTER = Fault(
    HTTPStatus.BAD_REQUEST,
    "bad_character",
    "The text holds a null character or half of a surrogate pair, which cannot be stored. Remove it.",
)
TOO_LARGE = Fault(HTTPStatus.BAD_REQUEST, "too_large", "A number or a name is too large to be stored.")

# By sqlite.org/rescode.html: the extended name, else the primary one.
_SQLITE = {
    "SQLITE_FULL": DISK_FULL,
    "SQLITE_IOERR_SHMSIZE": DISK_FULL,
    "SQLITE_IOERR": DISK_FAILED,
    "SQLITE_CANTOPEN": DISK_FAILED,
    "SQLITE_READONLY": DISK_FAILED,
    "SQLITE_CORRUPT": DAMAGED,
    "SQLITE_NOTADB": DAMAGED,
    "SQLITE_BUSY": BUSY,
    "SQLITE_CONSTRAINT_UNIQUE": COLLISION,
    "SQLITE_CONSTRAINT_PRIMARYKEY": COLLISION,
    "SQLITE_CONSTRAINT_FOREIGNKEY": COLLISION,
}
_POSTGRESQL = {
    "DiskFull": DISK_FULL,
    "OperationalError": UNREACHABLE,
    "ConnectionTimeout": UNREACHABLE,
    "AdminShutdown": UNREACHABLE,
    "CrashShutdown": UNREACHABLE,
    "UniqueViolation": COLLISION,
    "ForeignKeyViolation": COLLISION,
    "DeadlockDetected": COLLISION,
    "SerializationFailure": COLLISION,
    "UntranslatableCharacter": BAD_CHARACTER,
    "NumericValueOutOfRange": TOO_LARGE,
    "StringDataRightTruncation": TOO_LARGE,
    "ProgramLimitExceeded": TOO_LARGE,
}


def fault_behind(error: BaseException | None) -> Fault | None:
    """Django wraps the driver's error, so look through the causes."""
    while error is not None:
        if fault := _fault(error):
            return fault
        error = error.__cause__
    return None


def _fault(error: BaseException) -> Fault | None:
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return DISK_FULL
    if isinstance(error, sqlite3.Error):
        name = getattr(error, "sqlite_errorname", "")
        return _SQLITE.get(name) or _SQLITE.get("_".join(name.split("_")[:2]))
    if type(error).__module__.startswith("psycopg"):  # by name, as it is an optional dependency
        unstorable = "NUL (0x00)" in str(error) or "Unicode low surrogate" in str(error)
        unstorable |= "Unicode high surrogate" in str(error)
        return BAD_CHARACTER if unstorable else _POSTGRESQL.get(type(error).__name__)
    if isinstance(error, UnicodeEncodeError) and error.reason == "surrogates not allowed":
        return BAD_CHARACTER
    if isinstance(error, OverflowError) and "SQLite INTEGER" in str(error):
        return TOO_LARGE
    return None
