"""M2: tokenised sentences with edits. It marks no essays, so each sentence is a text of its own."""

import re
from collections.abc import Iterator

from analysis.errors import Refusal
from annotator.readers.formats.marked_text import MarkedText
from annotator.readers.records import EssayRecord

_EDIT = re.compile(r"A (-?\d{1,9}) (-?\d{1,9})\|\|\|(.*?)\|\|\|(.*?)\|\|\|")
_UNCORRECTED = ("UNK", "Um")

Edit = tuple[int, int, str, str]  # first token, end token, type, replacement


def m2_essays(content: str, file_id: str, name: str) -> Iterator[EssayRecord]:
    for count, (line, tokens, edits) in enumerate(_sentences(content, name), start=1):
        marked, done = MarkedText(), 0
        first_annotators = next(iter(edits.values()), [])
        for start, end, kind, replacement in sorted(first_annotators, key=lambda edit: edit[:2]):
            if start >= done:
                written = " ".join(tokens[start:end])
                marked.plain(" ".join(["", *tokens[done:start], ""]))
                marked.change(written, written if kind in _UNCORRECTED else replacement, kind)
                done = end
        marked.plain(" ".join(["", *tokens[done:]]))
        text, corrected, corrections = marked.finish()
        yield EssayRecord(
            essay_id=f"{file_id}-{count}",
            writer_id=f"{file_id}-{count}",
            text=text,
            text_corrected=corrected or (text if edits else ""),
            place=f"{name}, line {line}",
            corrections=corrections,
        )


def _sentences(content: str, name: str) -> Iterator[tuple[int, list[str], dict[str, list[Edit]]]]:
    sentence: tuple[int, list[str], dict[str, list[Edit]]] | None = None
    for number, line in enumerate(content.split("\n"), start=1):
        if line.startswith("S ") or line == "S":
            if sentence:
                yield sentence
            sentence = (number, line.split()[1:], {})
        elif sentence and (edit := _EDIT.match(line)):
            annotator = line.rpartition("|||")[2].strip()
            replacement = edit[4].partition("||")[0].replace("-NONE-", "")
            sentence[2].setdefault(annotator, []).append((int(edit[1]), int(edit[2]), edit[3], replacement))
        elif line.strip():
            raise Refusal(
                f"{name}, line {number}: this is neither an M2 sentence nor an edit.", code="bad_m2"
            )
    if sentence:
        yield sentence
