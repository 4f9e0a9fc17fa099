"""Bytes to text."""

import codecs
import re
from functools import partial
from itertools import filterfalse, islice
from pathlib import Path
from typing import TextIO

from analysis.errors import Refusal
from annotator.readers import limits

# Stands in for bytes that do not decode, so that a reader can name their row. No real text holds it.
UNREADABLE = "\0"
codecs.register_error("npcoder_mark", lambda error: (UNREADABLE, error.end))  # type: ignore[attr-defined]

_LINES_EXAMINED, _LONGEST_LINE = 500, 200_000
# What Excel and Notepad write around the world. With rarer candidates, "naïve" is read as Latvian.
_MULTIBYTE = ("utf-8", "utf-8-sig", "utf-16", "utf-32", "cp932", "euc-jp", "gb18030", "big5", "cp949")
_SINGLE_BYTE = ("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp874")
# A learner's English often shows an East Asian encoding in its quotation marks alone, which chardet takes
# for accented letters unless it is told.
_EAST_ASIAN_PUNCTUATION = re.compile(
    rb"(?<![\x80-\xff])(?:\x81[\x40-\x49\x65-\x6a]|\xa1[\xae-\xb1]|\xa3\xac)"
)
_UTF8_QUOTE = re.compile(rb"\xe2\x80[\x98\x99\x9c\x9d]")


def encoding_of(path: Path) -> str:
    import chardet

    with path.open("rb") as file:
        # Plain ASCII tells nothing, and in English essays the first other line may come megabytes in.
        lines = filterfalse(bytes.isascii, iter(partial(file.readline, _LONGEST_LINE), b""))
        sample = b"".join(islice(lines, _LINES_EXAMINED))
    if utf8_quote := _UTF8_QUOTE.search(sample):  # one damaged byte must not garble all the rest
        sample = sample[:3] if sample.startswith(codecs.BOM_UTF8) else utf8_quote[0]
    is_east_asian = _EAST_ASIAN_PUNCTUATION.search(sample)
    found = chardet.detect(
        b"".join(re.findall(rb"[\x80-\xff].?", sample, re.DOTALL)) if is_east_asian else sample,
        include_encodings=_MULTIBYTE if is_east_asian else _MULTIBYTE + _SINGLE_BYTE,
        no_match_encoding="cp932" if is_east_asian else "cp1252",
        prefer_superset=True,
        compat_names=False,
    )
    if found["encoding"] is None:
        raise Refusal(
            f"{path.name} is neither text nor a workbook. Save it as plain text, DOCX, CSV or XLSX.",
            code="unknown_format",
        )
    return found["encoding"]


def open_text(path: Path, encoding: str) -> TextIO:
    """Every kind of line end is read as a line feed."""
    return path.open(encoding=encoding, errors="npcoder_mark")


def whole_text(path: Path, name: str) -> str:
    limits.check_document(path.stat().st_size, name)
    with open_text(path, encoding_of(path)) as file:
        text = file.read()
    if (position := text.find(UNREADABLE)) >= 0:
        line = text.count("\n", 0, position) + 1
        raise unreadable(f"{name}, line {line}")
    return text


def unreadable(place: str) -> Refusal:
    return Refusal(
        f"{place}: some bytes here are not text. The file is damaged, cut short or mixes two encodings. "
        "Save it again as UTF-8.",
        code="bad_encoding",
    )
