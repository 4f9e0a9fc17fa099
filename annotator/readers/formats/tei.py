"""TEI with one text to a file, as in MICUSP and CEFR-ASAG."""

import re
from collections.abc import Iterator

lazy from lxml.etree import _Element as Element

from annotator.readers.formats.xml import words_at
from annotator.readers.groups import REFERENCE_LANGUAGE, language_name, proficiency_name
from annotator.readers.records import EssayRecord

# Not the writer's running prose.
_SKIPPED = {"note", "head", "list", "listBibl", "bibl", "figure", "table", "label", "del", "corr", "reg"}
_SKIPPED_DIVISIONS = {"opener", "closer", "bibliography", "reference", "footnotes", "appendix", "abstract"}
_ABOUT_THE_ANSWER = {"question", "grading"}
_XML_ID = "{http://www.w3.org/XML/1998/namespace}id"
_SPACE = re.compile(r"[\s\ufeff]+")


def tei_corpus(opening: str) -> str:
    return "MICUSP" if "MICUSP" in opening else "CEFR-ASAG" if "ALTISSIA" in opening else ""


def tei_essays(root: Element, file_id: str, place: str) -> Iterator[EssayRecord]:
    documents = list(root.iter("TEI", "TEI.2"))
    for number, document in enumerate(documents, start=1):
        yield _essay(document, f"{file_id}-{number}" if len(documents) > 1 else file_id, place)


def _essay(root: Element, file_id: str, place: str) -> EssayRecord:
    essay_id = words_at(root, ".//publicationStmt/idno") if root.tag == "TEI.2" else ""
    essay_id = essay_id or file_id
    person = next((p for p in root.iter("person") if p.get("role") != "examiner"), root.makeelement("person"))
    natives = [known.get("tag", "") for known in person.iter("langKnown") if known.get("level") == "native"]
    l1 = language_name(words_at(person, "firstLang")) or "/".join(sorted(set(map(language_name, natives))))
    grade = proficiency_name(words_at(root, ".//label[@subtype='majority-vote']/span"))
    metadata = {
        "sex": person.get("sex", ""),
        "age": person.get("age", ""),
        "discipline": words_at(person, "affiliation"),
        "paper_type": words_at(root, ".//classification/primary"),
        "question_level": words_at(root, ".//div[@type='question']/label/span"),
    }
    body = root.find("text/body")
    return EssayRecord(
        essay_id=essay_id,
        writer_id=person.get("id") or person.get(_XML_ID) or essay_id,
        l1=l1,
        proficiency=grade or ("native" if l1 == REFERENCE_LANGUAGE else ""),
        topic=words_at(root, ".//div[@type='question']/p") or words_at(root, ".//titleStmt/title"),
        text="" if body is None else "\n\n".join(filter(None, _paragraphs(body))),
        is_reference=l1 == REFERENCE_LANGUAGE,
        metadata={name: value for name, value in metadata.items() if value},
        place=place,
    )


def _paragraphs(division: Element) -> Iterator[str]:
    for child in division:
        if child.tag in ("p", "ab") and not _is_block_quotation(child):
            yield _SPACE.sub(" ", _words(child)).strip()
        elif child.tag.startswith("div") and child.get("type") not in _SKIPPED_DIVISIONS | _ABOUT_THE_ANSWER:
            yield from _paragraphs(child)


def _is_block_quotation(paragraph: Element) -> bool:
    outside = (paragraph.text or "") + "".join(child.tail or "" for child in paragraph)
    return len(paragraph) == 1 and paragraph[0].tag == "quote" and not outside.strip()


def _words(element: Element) -> str:
    if element.tag in _SKIPPED:
        return ""
    if element.tag == "lb":
        return " "
    inside = (element.text or "") + "".join(_words(child) + (child.tail or "") for child in element)
    return f'"{inside}"' if element.tag in ("q", "quote", "soCalled") else inside
