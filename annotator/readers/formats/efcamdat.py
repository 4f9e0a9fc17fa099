"""EFCAMDAT's XML export. It is too ill-formed for an XML parser, so it is scanned, a writing at a time."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from html import unescape

from analysis.errors import Refusal
from annotator.readers import limits
from annotator.readers.decoding import UNREADABLE, encoding_of, open_text
from annotator.readers.files import InputFile
from annotator.readers.formats.marked_text import MarkedText
from annotator.readers.groups import FROM_NATIONALITY, language_of_country
from annotator.readers.reading import Reading
from annotator.readers.records import EssayRecord

_BANDS = {str(level): ("A1", "A2", "B1", "B2", "C1", "C2")[(level - 1) // 3] for level in range(1, 17)}
_BLOCK_CHARACTERS = 1 << 18
_WRITING = re.compile(r"<writing(?=\s)")
_ATTRIBUTE = re.compile(r"""\b(\w{1,20})\s*=\s*["']([^"'<>]*)""")
_ELEMENT = re.compile(r"<(learner|topic|date|grade)\b([^<>]*)>([^<]*)")
_TEXT = re.compile(r"<text\b[^<>]*>")
_MARKUP = re.compile(r"<(/?)(change|selection|symbol|correct|tag)\s*(/?)>")
_BREAK = re.compile(r"</?br\s*/?>|</p>", re.IGNORECASE)
_STYLING = re.compile(r"<!\[CDATA\[|\]\]>|</?(?:p|b|i|u|em|strong|span|div|font|code)(?:\s[^<>=]*=[^<>]*)?>")
_ENTITY = re.compile(r"&(?:amp;)*(#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[a-zA-Z]{2,8});")
_INVISIBLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u200b\ufeff]")
_SYMBOLS = {"x>>y": "XC", "I(x)": "IS"}
_MOST_WORDS_ADDED = 6


class Efcamdat(Reading):
    corpus = "EFCAMDAT"

    def __init__(self, file: InputFile) -> None:
        super().__init__(file.name, "EFCAMDAT XML")
        self._path = file.path

    def essays(self) -> Iterator[EssayRecord]:
        for line, xml in self._writings():
            place = f"{self.file_name}, line {line}"
            if UNREADABLE in xml:
                self.warn(place, "some bytes in this writing are not text, and are left out.")
            opening = _TEXT.search(xml)
            essay = _described(xml[: opening.start()] if opening else xml, place)
            if self.may_want and not self.may_want(essay):
                yield essay
                continue
            body = xml[opening.end() :].partition("</text>")[0].partition("</writing>")[0] if opening else ""
            text, corrected, corrections = _marked(body).finish()
            limits.check_essay(text, place)
            if text:
                yield replace(essay, text=text, text_corrected=corrected, corrections=corrections)
            else:
                self.warn(place, f"writing {essay.essay_id} is empty, so it is left out.")

    def _writings(self) -> Iterator[tuple[int, str]]:
        """Each writing runs to the start of the next, so one that is never closed harms no other."""
        rest, line, begun = "", 1, False
        with open_text(self._path, encoding_of(self._path)) as file:
            for block in iter(partial(file.read, _BLOCK_CHARACTERS), ""):
                *pieces, rest = _WRITING.split(rest + block)
                for piece in pieces:
                    if begun:
                        yield line, piece
                    begun, line = True, line + piece.count("\n")
                if len(rest) > limits.CELL_CHARACTERS:
                    limits.check_essay(rest, f"{self.file_name}, line {line}")
        if not begun:
            raise Refusal(f"{self.file_name} has no writings.", code="empty_file")
        if "</writing>" not in rest:
            raise Refusal(
                f"{self.file_name}, line {line}: the file ends in the middle of a writing. It is cut short.",
                code="bad_xml",
            )
        yield line, rest


def _described(head: str, place: str) -> EssayRecord:
    writing = dict(_ATTRIBUTE.findall(head.partition(">")[0]))
    elements = {name: (attributes, content) for name, attributes, content in _ELEMENT.findall(head)}
    learner, topic, date, grade = (elements.get(n, ("", "")) for n in ("learner", "topic", "date", "grade"))
    writer = dict(_ATTRIBUTE.findall(learner[0]))
    if not (essay_id := _plain(writing.get("id", ""))):
        raise Refusal(f"{place}: the writing has no id.", code="bad_xml")
    metadata = {
        "nationality": writer.get("nationality", ""),
        "level": writing.get("level", ""),
        "unit": writing.get("unit", ""),
        "topic_id": dict(_ATTRIBUTE.findall(topic[0])).get("id", ""),
        "date": date[1],
        "grade": grade[1],
    }
    metadata = {name: value for name, cell in metadata.items() if (value := _plain(cell))}
    l1 = language_of_country(metadata.get("nationality", ""))
    return EssayRecord(
        essay_id=essay_id,
        writer_id=_plain(writer.get("id", "")) or essay_id,
        l1=l1,
        proficiency=_BANDS.get(metadata.get("level", ""), ""),
        topic=_plain(topic[1]),
        metadata=metadata | FROM_NATIONALITY if l1 else metadata,
        place=place,
    )


def _characters(xml: str) -> str:
    if "&" in xml:
        xml = _ENTITY.sub(lambda entity: unescape(f"&{entity[1]};"), xml)
    return xml if xml.isprintable() else _INVISIBLE.sub("", xml.replace("\xa0", " "))


def _plain(xml: str) -> str:
    return _characters(xml).strip()


@dataclass(slots=True)
class _Change:
    selection: str = ""
    symbol: str = ""
    correct: str | None = None
    inside: str = ""  # the element that is open
    is_tagged: bool = False

    def add_to(self, marked: MarkedText) -> None:
        written, replacement = self.selection, self.correct
        symbol = " and ".join(_SYMBOLS.get(part, part) for part in self.symbol.strip().split(" and "))
        if replacement is None:
            replacement = "" if symbol == "D" else written
        if symbol == "HL" or _is_remark(written, replacement):
            marked.change(written, written, symbol, remark=(self.correct or "").strip())
        else:
            marked.change(written, replacement, symbol)


def _is_remark(written: str, replacement: str) -> bool:
    words = replacement.strip()
    is_aside = words.startswith(("(", "[")) and words.endswith((")", "]")) and words[0] not in written
    is_question = words.endswith("?") and " " in words and len(words.split()) > len(written.split()) + 1
    return is_aside or is_question or len(words.split()) > 2 * len(written.split()) + _MOST_WORDS_ADDED


def _marked(body: str) -> MarkedText:
    body = _characters(body)  # first, because the markup itself may have been escaped
    if "<" in body or "]]>" in body:
        body = _STYLING.sub("", _BREAK.sub("\n", body))
    marked = MarkedText(part_words=True)
    first, *rest = _MARKUP.split(body)
    marked.plain(first)
    change: _Change | None = None
    depth = 0  # of changes inside this one's selection, whose words count and whose corrections give way
    for closes, name, is_empty, text in zip(rest[::4], rest[1::4], rest[2::4], rest[3::4], strict=True):
        if name == "change" and not closes and change and (depth or change.inside == "selection"):
            depth += 1
        elif change and depth:
            depth -= name == "change" and bool(closes)
            if name in ("symbol", "correct") and not closes and not is_empty:
                continue
        elif name == "change":
            if change:
                change.add_to(marked)
            change = None if closes or is_empty else _Change()
        elif change:
            change.inside = "" if closes or is_empty else name
            change.is_tagged |= name != "selection" or not change.inside
            if name == "correct" and not closes:
                change.correct = ""
        elif name in ("symbol", "correct") and not closes and not is_empty:
            continue  # a teacher's words, whose change was lost
        if change is None:
            marked.plain(text)
        elif change.inside == "symbol":
            change.symbol += f" and {text}" if change.symbol else text
        elif change.inside == "correct":
            change.correct = text
        elif change.inside == "selection" or (text.strip() and not change.is_tagged):
            change.selection += text
        elif text.strip():  # the learner goes on, so the change was never closed
            change.add_to(marked)
            change = None
            marked.plain(text)
    if change:
        change.add_to(marked)
    return marked
