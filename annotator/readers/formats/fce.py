"""The FCE scripts: one candidate to a file, with errors marked in the answers."""

from collections.abc import Iterator

lazy from lxml.etree import _Element as Element

from annotator.readers.formats.marked_text import MarkedText
from annotator.readers.formats.xml import words_at
from annotator.readers.groups import language_name
from annotator.readers.records import EssayRecord


def fce_essays(root: Element, file_id: str, place: str) -> Iterator[EssayRecord]:
    for answer in root.iter("answer1", "answer2"):
        marked = MarkedText()
        for paragraph in answer.iterfind("coded_answer/p"):
            marked.plain(paragraph.text or "")
            for error in paragraph:
                marked.change(
                    _version(error, without="c"), _version(error, without="i"), error.get("type", "")
                )
                marked.plain(error.tail or "")
            marked.plain("\n")
        text, corrected, corrections = marked.finish()
        metadata = {
            "age": words_at(root, ".//personnel/age"),
            "score": words_at(root, ".//candidate/score"),
            "exam_score": words_at(answer, "exam_score"),
        }
        yield EssayRecord(
            essay_id=f"{file_id}-{answer.tag}",
            writer_id=file_id,
            l1=language_name(words_at(root, ".//personnel/language")),
            topic=words_at(answer, "question_number"),
            text=text,
            text_corrected=corrected,
            metadata={name: value for name, value in metadata.items() if value},
            place=f"{place}, {answer.tag}",
            corrections=corrections,
        )


def _version(element: Element, *, without: str) -> str:
    if element.tag == without:
        return ""
    return (element.text or "") + "".join(
        _version(child, without=without) + (child.tail or "") for child in element
    )
