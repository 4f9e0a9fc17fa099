"""Bytes to text."""

import codecs
import re
from functools import partial
from itertools import filterfalse, islice
from pathlib import Path
from typing import TextIO

lazy import chardet

from analysis.errors import Refusal
from annotator.readers import limits
from annotator.readers.records import Warn

# Stands in for bytes that do not decode, so that a reader can name their row. No real text holds it.
UNREADABLE = "\0"
codecs.register_error("npcoder_mark", lambda error: (UNREADABLE, error.end))

# With more candidates, "Malmö" is read as Polish and "£5" as Russian.
_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-32")
_CANDIDATES = (*_UNICODE, "cp1252", "cp1254", "cp932", "euc-jp", "gb18030", "big5", "cp949")
_LINES_EXAMINED, _LONGEST_LINE = 500, 20_000
_EXCERPT = re.compile(
    rb"""\A(?=.*\0).*  # text with nulls cannot be cut at just any byte
    | [\xa1-\xbf][\x80-\xff]+  # several signs
    | (?: [ -~]{0,3} (?![\xa1-\xbf][\x80-\xff]) [\x80-\xff]+ )+ [ -~]{0,3}  # part of a word""",
    re.VERBOSE | re.DOTALL,
)
_UTF8_QUOTE = re.compile(rb"\xe2\x80[\x98\x99\x9c\x9d]")


def encoding_of(path: Path) -> str:
    sample = _excerpts(path)
    encoding = chardet.detect(
        sample, include_encodings=_CANDIDATES, no_match_encoding="cp932", compat_names=False
    )["encoding"]
    if encoding is None:
        raise Refusal(
            f"{path.name} is neither text nor a workbook. Save it as plain text, DOCX, CSV or XLSX.",
            code="unknown_format",
        )
    if encoding not in _UNICODE and _UTF8_QUOTE.search(sample):  # it would be read as â€™
        raise unreadable(path.name)
    return encoding


def _excerpts(path: Path) -> bytes:
    """Essays are nearly all ASCII, which tells chardet nothing and may go on for megabytes."""
    with path.open("rb") as file:
        lines = filterfalse(bytes.isascii, iter(partial(file.readline, _LONGEST_LINE), b""))
        return b" ".join(dict.fromkeys(_EXCERPT.findall(b"".join(islice(lines, _LINES_EXAMINED)))))


def open_text(path: Path, encoding: str) -> TextIO:
    """Every kind of line end is read as a line feed."""
    return path.open(encoding=encoding, errors="npcoder_mark")


def whole_text(path: Path, encoding: str, name: str) -> str:
    limits.check_document(path.stat().st_size, name)
    with open_text(path, encoding) as file:
        text = file.read()
    if (position := text.find(UNREADABLE)) >= 0:
        line = text.count("\n", 0, position) + 1
        raise unreadable(f"{name}, line {line}")
    return text


def mention_guess(encoding: str, name: str, warn: Warn) -> None:
    if not encoding.startswith("utf"):
        warn(
            name,
            f"the file is not Unicode, and was read as {encoding}. "
            "If accents or quotation marks look wrong, save it as UTF-8.",
        )


def unreadable(place: str) -> Refusal:
    return Refusal(
        f"{place}: some bytes here are not text. The file is damaged, cut short or mixes two encodings. "
        "Save it again as UTF-8.",
        code="bad_encoding",
    )
