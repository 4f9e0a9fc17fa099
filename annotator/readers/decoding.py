"""Bytes to text."""

import codecs
import re
from functools import partial
from pathlib import Path
from typing import TextIO

from analysis.errors import Refusal

# Stands in for bytes that do not decode, so that a reader can name their row. No real text holds it.
UNREADABLE = "\0"
codecs.register_error("npcoder_mark", lambda error: (UNREADABLE, error.end))  # type: ignore[attr-defined]

SAMPLE_BYTES = 100_000
_BLOCK_BYTES = 2_000
# What Excel and Notepad write around the world. With rarer candidates, "naïve" is read as Latvian.
_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_EAST_ASIAN = ("cp932", "euc-jp", "gb18030", "big5", "cp949")
_SINGLE_BYTE = ("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp874", "mac-roman")
_EAST_ASIAN_PUNCTUATION = re.compile(rb"\x81[\x40-\x49\x65-\x6a]|\xa1[\xae-\xb1]|\xa3\xac")
_ASCII = bytes(range(128))
_FOREIGN_WORD = re.compile(rb"(?:[\x80-\xff]{2}|\x81[\x40-\x7e])(?:[\x80-\xff].?)*", re.DOTALL)


def encoding_of(path: Path) -> str:
    sample = _telling_bytes(path)
    if not sample:
        return "utf-8"
    import chardet

    # Double-byte quotes and commas, often all that a learner's English shows, are too few for chardet.
    others, default = ((), "cp932") if _EAST_ASIAN_PUNCTUATION.search(sample) else (_SINGLE_BYTE, "cp1252")
    encoding = chardet.detect(
        sample,
        include_encodings=(*_UNICODE, *_EAST_ASIAN, *others),
        no_match_encoding=default,
        prefer_superset=True,
        compat_names=False,
    )["encoding"]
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
    """The parts that are not plain ASCII. In English essays they are rare, and may come megabytes in."""
    sample = bytearray()
    with path.open("rb") as file:
        if b"\0" in (head := file.read(SAMPLE_BYTES)):  # UTF-16 cannot be cut into lines as bytes
            return head
        file.seek(0)
        for block in iter(partial(file.read, _BLOCK_BYTES), b""):
            block += file.readline(SAMPLE_BYTES)
            if not block.isascii():
                sample += block
            if len(sample) >= SAMPLE_BYTES:
                break
    # Among English words, a few Japanese or Chinese ones would pass for accented letters.
    words = _FOREIGN_WORD.findall(sample)
    distinct = b"".join(dict.fromkeys(words))
    mostly_words = 2 * _not_ascii(b"".join(words)) > _not_ascii(sample)
    enough = _not_ascii(distinct) >= 3 or _EAST_ASIAN_PUNCTUATION.search(distinct)  # more than "Größe" has
    return distinct if mostly_words and enough else bytes(sample)


def _not_ascii(data: bytes | bytearray) -> int:
    return len(data.translate(None, _ASCII))
