"""A Word document's paragraphs. Tracked changes are taken for a teacher's corrections."""

from zipfile import ZipFile

lazy from lxml.etree import _Element as Element

from analysis.errors import Refusal
from annotator.readers import limits
from annotator.readers.files import ZIP_ERRORS, InputFile
from annotator.readers.formats.marked_text import MarkedText
from annotator.readers.formats.xml import parse_xml
from annotator.readers.records import EssayRecord

_PART = "word/document.xml"
_CHARACTERS = {"tab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_NOT_PROSE = {"pPr", "rPr", "drawing", "pict", "AlternateContent", "object", "rt"}
_ADDED, _REMOVED = ("ins", "moveTo"), ("del", "moveFrom")


def docx_essay(file: InputFile) -> EssayRecord:
    try:
        with ZipFile(file.path) as package:
            limits.check_document(package.getinfo(_PART).file_size, file.name)
            content = package.read(_PART)
    except (*ZIP_ERRORS, KeyError) as error:
        raise Refusal(
            f"{file.name} is not a whole Word document, or has a password. Save it again as DOCX.",
            code="bad_document",
        ) from error
    marked = MarkedText()
    _add(parse_xml(content, file.name), marked)
    text, corrected, corrections = marked.finish()
    if not text:  # written from the start with tracking on
        text, corrected, corrections = corrected, "", ()
    return EssayRecord(
        file.essay_id,
        file.essay_id,
        text=text,
        text_corrected=corrected,
        place=file.name,
        corrections=corrections,
    )


def _add(element: Element, marked: MarkedText) -> None:
    if element.tag in _ADDED:
        marked.change("", _words(element, without=_REMOVED))
    elif element.tag in _REMOVED:
        marked.change(_words(element), "")
    elif element.tag == "r":
        marked.plain(_words(element))
    elif element.tag not in _NOT_PROSE:
        for child in element:
            _add(child, marked)
        if element.tag == "p":
            marked.plain("\n")


def _words(element: Element, without: tuple[str, ...] = ()) -> str:
    if element.tag in ("t", "delText"):
        return element.text or ""
    if element.tag in _NOT_PROSE or element.tag in without:
        return ""
    return _CHARACTERS.get(element.tag) or "".join(_words(child, without) for child in element)
