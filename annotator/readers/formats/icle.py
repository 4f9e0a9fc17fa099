"""LOCNESS and ICLE: plain text in which a header line opens each essay."""

import re
from collections import Counter
from collections.abc import Iterator

from annotator.readers.files import InputFile
from annotator.readers.formats.marked_text import tidy
from annotator.readers.groups import FROM_NATIONALITY, REFERENCE_LANGUAGE
from annotator.readers.records import EssayRecord

WORD_HYPHEN = "\x1e"  # Word's non-breaking hyphen
_TAG = r"<ICLE-[^<>\n]{1,40}>"
_A_LEVEL = r"(?:Transport|Parliamentary system|Fox hunting|Boxing)[ -]{1,5}(?:[A-Z]{1,2}-?)?\d\d"
_HEADER = re.compile(rf"^[ \t]*({_TAG}|{_A_LEVEL}(?=[ \t]*$))", re.MULTILINE)
_HEADER_OR_NUMBER = re.compile(rf"^[ \t]*({_TAG}|(?:{_A_LEVEL}|0\d\d)(?=[ \t]*$))", re.MULTILINE)
_NATIVE = re.compile(r"<ICLE-(US-|BR-SUR|ALEV)|[^<]")
_DOUBTFUL_WORD = re.compile(r"<\?([^<>?\n]{1,60})\?>")
_MARKER = re.compile(r" ?<(?![ \d=])[^<>]{0,200}>|<\s{1,20}>")
_ICLE_FILE = re.compile(r"[A-Z]{4}\d{4}", re.IGNORECASE)
# A national subcorpus may hold writers with other first languages.
_SUBCORPORA = {
    **{"BG": "Bulgarian", "CN": "Chinese", "CZ": "Czech", "DB": "Dutch", "DN": "Dutch", "FI": "Finnish"},
    **{"FR": "French", "GE": "German", "IT": "Italian", "JP": "Japanese", "NO": "Norwegian", "PO": "Polish"},
    **{"RU": "Russian", "SP": "Spanish", "SW": "Swedish", "TR": "Turkish", "TS": "Tswana"},
}


def _header_pattern(file: InputFile) -> re.Pattern[str]:
    """Anyone's essay may open with a bare number, so only the file's name makes that a header."""
    return _HEADER_OR_NUMBER if "alevel" in file.path.stem.lower() else _HEADER


def icle_corpus(opening: str, file: InputFile) -> str:
    """“LOCNESS”, “ICLE”, or nothing for another text."""
    opening = opening.replace(WORD_HYPHEN, "-").lstrip()
    header = _header_pattern(file).match(opening)
    return "" if header is None else "LOCNESS" if _NATIVE.match(header[1]) else "ICLE"


def icle_essays(content: str, file: InputFile) -> Iterator[EssayRecord]:
    before, *parts = _header_pattern(file).split(content.replace(WORD_HYPHEN, "-"))
    line = before.count("\n") + 1
    seen: Counter[str] = Counter()
    for header, body in zip(parts[::2], parts[1::2], strict=True):
        label = " ".join(header.strip("<>").split())
        seen[label] += 1
        essay_id = label if seen[label] == 1 else f"{label} ({seen[label]})"
        text = tidy(_MARKER.sub(_gap, _DOUBTFUL_WORD.sub(r"\1", body))).strip()
        place = f"{file.name}, line {line}"
        line += body.count("\n")
        if _NATIVE.match(header):
            yield EssayRecord(
                essay_id, essay_id, REFERENCE_LANGUAGE, "native", text=text, is_reference=True, place=place
            )
            continue
        if len(parts) == 2:  # its metadata table knows it by its file
            essay_id = file.essay_id
        code = file.path.stem[:2] if _ICLE_FILE.fullmatch(file.path.stem) else label[5:7]
        l1 = _SUBCORPORA.get(code.upper(), "")
        metadata = {"header": label, **(FROM_NATIONALITY if l1 else {})}
        yield EssayRecord(essay_id, essay_id, l1, text=text, metadata=metadata, place=place)


def _gap(marker: re.Match[str]) -> str:
    return " " if marker.string[marker.end() : marker.end() + 1].isalnum() else ""
