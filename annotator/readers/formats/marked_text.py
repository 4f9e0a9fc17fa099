"""Builds the learner's text and the corrected one from markup that holds both."""

import re

from annotator.readers.records import Correction

_BLANKS = re.compile(r"[ \t]{2,}|\t")
_AROUND_LINE_END = re.compile(r" ?\n ?")
_CLOSING = tuple(".,;:!?")
_ENDINGS = {"s", "es", "d", "ed", "ing", "ly"}


def tidy(text: str) -> str:
    """Without the runs of spaces that removed markup leaves."""
    if "  " in text or "\t" in text:
        text = _BLANKS.sub(" ", text)
    return _AROUND_LINE_END.sub("\n", text) if "\n" in text else text


class _Version:
    def __init__(self, part_words: bool) -> None:
        self.pieces: list[str] = []
        self.length = 0
        self._part_words = part_words
        self._after_gap = False

    def add(self, piece: str, *, joined: bool = False) -> int:
        """Returns where the piece starts."""
        last = self.pieces[-1][-1:] if self.pieces else ""
        if last in ("", " ", "\n"):
            piece = piece.lstrip(" ") if last else piece.lstrip()
        if not piece:
            self._after_gap = True
            return self.length
        if last == " " and (piece[0] == "\n" or (self._after_gap and piece.startswith(_CLOSING))):
            self.pieces[-1], self.length = self.pieces[-1][:-1], self.length - 1
        elif self._part_words and not joined and piece[0].isalnum() and (last.isalnum() or last in _CLOSING):
            self._append(" ")
        self._after_gap = False
        self._append(piece)
        return self.length - len(piece)

    def _append(self, piece: str) -> None:
        self.pieces.append(piece)
        self.length += len(piece)


class MarkedText:
    """With `part_words`, a mark and the word beside it get the space that the markup lost."""

    def __init__(self, *, part_words: bool = False) -> None:
        self._written, self._corrected = _Version(part_words), _Version(part_words)
        self._corrections: list[Correction] = []

    def plain(self, text: str) -> None:
        if text := tidy(text):
            self._written.add(text)
            self._corrected.add(text)

    def change(self, written: str, replacement: str, kind: str = "", remark: str = "") -> None:
        written, replacement = tidy(written), tidy(replacement)
        start = self._written.add(written, joined=written in _ENDINGS)
        self._corrected.add(replacement, joined=not written and replacement in _ENDINGS)
        self._corrections.append(Correction(start, self._written.length, replacement.strip(), kind, remark))

    def finish(self) -> tuple[str, str, tuple[Correction, ...]]:
        """The text, the corrected text if anything was marked, and the marks."""
        text = "".join(self._written.pieces).rstrip()
        marks = tuple(
            mark if mark.end <= len(text) else mark._replace(start=min(mark.start, len(text)), end=len(text))
            for mark in self._corrections
        )
        return text, "".join(self._corrected.pieces).rstrip() if marks else "", marks
