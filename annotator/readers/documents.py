"""Chooses the reader of a file that is no table."""

import re
from collections.abc import Callable, Iterable, Iterator, Set

from analysis.errors import Refusal
from annotator.readers import limits
from annotator.readers.decoding import encoding_of, mention_guess, open_text, whole_text
from annotator.readers.files import InputFile
from annotator.readers.formats.docx import docx_essay
from annotator.readers.formats.efcamdat import Efcamdat
from annotator.readers.formats.fce import fce_essays
from annotator.readers.formats.icle import icle_corpus, icle_essays
from annotator.readers.formats.m2 import m2_essays
from annotator.readers.formats.plain import ICNALE_NAME, USE_TAG, icnale_essay, plain_essay, use_essay
from annotator.readers.formats.tei import tei_corpus, tei_essays
from annotator.readers.formats.xml import parse_xml
from annotator.readers.reading import Reading
from annotator.readers.records import EssayRecord
from annotator.readers.tables.delimited import SEPARATORS, sample_rows
from annotator.scheme.definition import fold

_OPENING_CHARACTERS = 8_000
_LINES_BEFORE_HEADER = 6
_ID_COLUMNS = set(map(fold, ("essay_id", "writer_id", "np_id")))
_WORD_PROCESSORS = (".doc", ".rtf", ".odt", ".pdf", ".pages")
_M2 = re.compile(r"\s*(S .*\n\n)*S .*\nA -?\d+ -?\d+\|\|\|")
_ICNALE_MERGED = re.compile(r"W(EP?)?_[A-Z]{3}_(PTJ|SMK)0?(_[A-CX][12X]_\d)?")


class Document(Reading):
    """A file that is read whole."""

    def __init__(
        self, file: InputFile, format_name: str, read: Callable[[], Iterable[EssayRecord]], corpus: str = ""
    ) -> None:
        super().__init__(file.name, format_name)
        self.corpus = corpus
        self._read = read

    def essays(self) -> Iterator[EssayRecord]:
        for essay in self._read():
            limits.check_essay(essay.text, essay.place)
            if essay.corrections and self.format == "Word document":
                self.warn(essay.place, "its tracked changes are taken for a teacher’s corrections.")
            if essay.text:
                yield essay
            else:
                self.warn(essay.place, "the text is empty, so the essay is left out.")


def open_document(file: InputFile, known: Set[str]) -> Reading | None:
    """None for what may be a table."""
    suffix = file.path.suffix.lower()
    if suffix in _WORD_PROCESSORS:
        raise Refusal(f"{file.name}: save it as DOCX or as plain text first.", code="unknown_format")
    if suffix == ".docx":
        return Document(file, "Word document", lambda: [docx_essay(file)])
    if suffix not in (".txt", ".text", ".xml", ".m2"):
        return None
    encoding = encoding_of(file.path)
    with open_text(file.path, encoding) as text:
        opening = text.read(_OPENING_CHARACTERS)
    if re.search(r"<writings>|<writing\s+\w+=", opening):
        return Efcamdat(file)
    if suffix == ".xml":
        return _open_xml(file, opening)
    return None if _is_table(opening, known) else _open_text(file, opening, encoding)


def _open_xml(file: InputFile, opening: str) -> Reading:
    if re.search(r"<(\w+:)?(TEI|teiCorpus)\b", opening):
        format_name, corpus, essays = "TEI XML", tei_corpus(opening), tei_essays
    elif "<learner" in opening:
        format_name, corpus, essays = "FCE XML", "FCE", fce_essays
    elif not opening.strip():
        raise Refusal(f"{file.name} is empty.", code="empty_file")
    else:
        raise Refusal(f"{file.name} is not XML from EFCAMDAT, FCE or a TEI corpus.", code="unknown_format")
    limits.check_document(file.path.stat().st_size, file.name)

    def read() -> Iterator[EssayRecord]:
        return essays(parse_xml(file.path.read_bytes(), file.name), file.essay_id, file.name)

    return Document(file, format_name, read, corpus)


def _open_text(file: InputFile, opening: str, encoding: str) -> Reading:
    def content() -> str:
        return whole_text(file.path, encoding, file.name)

    if name := ICNALE_NAME.fullmatch(file.path.stem):
        return Document(file, "ICNALE text", lambda: [icnale_essay(content(), file, name)], "ICNALE")
    if _ICNALE_MERGED.fullmatch(file.path.stem):
        merged = Document(file, "ICNALE text", list, "ICNALE")
        merged.warn(file.name, "this file merges many writers’ essays, so it is left out.")
        return merged
    if corpus := icle_corpus(opening, file):
        return Document(file, f"{corpus} text", lambda: icle_essays(content(), file), corpus)
    if tag := USE_TAG.match(opening):
        return Document(file, "USE text", lambda: [use_essay(content(), file, tag)], "USE")
    if file.path.suffix.lower() == ".m2" or _M2.match(opening):
        return Document(file, "M2", lambda: m2_essays(content(), file.essay_id, file.name), file.path.stem)
    plain = Document(file, "Plain text", lambda: [plain_essay(content(), file)])
    mention_guess(encoding, file.name, plain.warn)
    return plain


def _is_table(opening: str, known: Set[str]) -> bool:
    """Excel saves "Unicode text" as .txt. But an essay's heading may be "Language, Writing", too."""
    first, _, rest = opening.lstrip().partition("\n")
    if (name := first.strip(' "')).lower() == "text":
        return name == "text" or not rest.startswith("\n")  # an empty line follows a title
    return any(_has_header(opening, separator, known) for separator in SEPARATORS)


def _has_header(opening: str, separator: str, known: Set[str]) -> bool:
    rows = [cells for _, cells in sample_rows(opening, separator)]
    is_cut = len(opening) == _OPENING_CHARACTERS
    for number, header in enumerate(rows[:_LINES_BEFORE_HEADER]):
        names = known & set(map(fold, header))
        if len(names) < 2:
            continue
        below = rows[number + 1 :]
        fits = bool(below) and all(len(row) == len(header) for row in (below[:-1] if is_cut else below))
        if names & _ID_COLUMNS:  # no essay begins so
            return number == 0 or fits
        may_be_prose = number > 0 or any(cell.startswith(" ") for cell in header)
        return fits and (separator == "\t" or not may_be_prose)
    return False
