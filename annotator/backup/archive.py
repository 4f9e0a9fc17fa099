"""Reading a backup file, which may be damaged or not a backup at all."""

import hashlib
import io
import json
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from analysis.errors import Refusal
from annotator.backup.schema import newer

FORMAT = 1
MANIFEST = "manifest.json"
MANIFEST_BYTES = 1_000_000
ROW_BYTES = 1_400_000_000  # the largest value that either database stores, in base64
_SIGNS_OF_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    LookupError,
    ValueError,
    TypeError,
    RuntimeError,
)


@dataclass(frozen=True)
class Table:
    columns: list[str]
    rows: int
    sha256: str


def member_name(label: str) -> str:
    return f"tables/{label}.jsonl"


class Archive:
    """Nothing is unpacked to disk, and only the members that the manifest names are read."""

    def __init__(self, name: str, members: zipfile.ZipFile) -> None:
        self.name, self._members = name, members
        with self._open(MANIFEST) as file:
            manifest = json.loads(file.read(MANIFEST_BYTES))
        if manifest["format"] > FORMAT:
            raise newer(name, f"its format is {manifest['format']}")
        self.created_at = str(manifest["created_at"])
        self.migrations = [(str(app), str(migration)) for app, migration in manifest["migrations"]]
        self.tables = {label: Table(**table) for label, table in dict(manifest["tables"]).items()}
        self.unpacked_bytes = sum(members.getinfo(member_name(label)).file_size for label in self.tables)

    def _open(self, member: str) -> IO[bytes]:
        if self._members.getinfo(member).compress_type not in (zipfile.ZIP_DEFLATED, zipfile.ZIP_STORED):
            raise ValueError(f"{member} is packed in another way")  # which zipfile unpacks without bound
        return io.BufferedReader(self._members.open(member), 1 << 16)  # type: ignore[type-var]

    def verify(self) -> None:
        for label, table in self.tables.items():
            with self._open(member_name(label)) as file:
                if hashlib.file_digest(file, "sha256").hexdigest() != table.sha256:  # type: ignore[call-overload]
                    raise ValueError(f"the checksum of {label} is wrong")

    def lines(self, label: str) -> Iterator[bytes]:
        count = 0
        with self._open(member_name(label)) as file:
            while line := file.readline(ROW_BYTES):
                count += 1
                yield line
        if count != self.tables[label].rows:
            raise ValueError(f"{label} has the wrong number of rows")

    def records(self, label: str) -> Iterator[dict[str, Any]]:
        columns = self.tables[label].columns
        return (dict(zip(columns, json.loads(line), strict=True)) for line in self.lines(label))


@contextmanager
def open_archive(path: Path) -> Iterator[Archive]:
    try:
        with zipfile.ZipFile(path) as members:
            yield Archive(path.name, members)
    except _SIGNS_OF_DAMAGE as error:
        raise damaged(path.name, str(error)) from error


def damaged(name: str, cause: str) -> Refusal:
    return Refusal(
        f"{name} is damaged, or is not an npcoder backup ({cause[:200].strip()}). Nothing was changed.",
        code="bad_backup",
    )
