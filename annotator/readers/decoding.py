"""Bytes to text."""

import codecs
from functools import partial
from pathlib import Path
from typing import TextIO

from analysis.errors import Refusal

# Stands in for bytes that do not decode, so that a reader can name their row. No real text holds it.
UNREADABLE = "\0"
codecs.register_error("npcoder_mark", lambda error: (UNREADABLE, error.end))  # type: ignore[attr-defined]

SAMPLE_BYTES = 100_000


def encoding_of(path: Path) -> str:
    sample = _telling_bytes(path)
    if not sample:
        return "utf-8"
    import chardet

    encoding = chardet.detect(sample, prefer_superset=True, compat_names=False)["encoding"]
    if encoding is None:
        raise Refusal(
            f"{path.name} is neither text nor a workbook. Save the table as CSV or XLSX.",
            code="unknown_format",
        )
    return encoding


def open_text(path: Path, encoding: str) -> TextIO:
    """Every kind of line end is read as a line feed."""
    return path.open(encoding=encoding, errors="npcoder_mark")


def unreadable(place: str) -> Refusal:
    return Refusal(
        f"{place}: some bytes here are not text. The file is damaged, cut short or mixes two encodings. "
        "Save it again as UTF-8.",
        code="bad_encoding",
    )


def _telling_bytes(path: Path) -> bytes:
    """The lines that are not plain ASCII: in English essays the first may come megabytes in."""
    sample = bytearray()
    with path.open("rb") as file:
        if b"\0" in (head := file.read(SAMPLE_BYTES)):  # UTF-16 cannot be cut into lines as bytes
            return head
        file.seek(0)
        for block in iter(partial(file.read, SAMPLE_BYTES), b""):
            block += file.readline(SAMPLE_BYTES)
            if not block.isascii():
                sample += b"".join(line for line in block.splitlines(keepends=True) if not line.isascii())
            if len(sample) >= SAMPLE_BYTES:
                break
    return bytes(sample)
