"""What the parser sees: an essay as tidy passages, each character traceable to the unchanged text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from annotator.language.dictionary import Dictionary
from annotator.language.words import LETTERED_NOUNS

LONGEST_PASSAGE = 5000  # characters; the parser's memory grows with a passage's length

# Every replacement here and below keeps the length, so that offsets hold.
_PLAIN_MARKS = str.maketrans("’‘`´“”，．！？；：（）\u200b\ufeff", "''''\"\",.!?;:()  ")
_LINE = re.compile(r"[^\n]+")
_SENTENCE_END = re.compile(r"[.!?]['\")]*\s")
_WORD = re.compile(r"[^\W\d_]+")
_LONG_LOWER_CASE_WORD = re.compile(r"\b(?!with\b|from\b|into\b|than\b|about\b)[a-z]{4,}")
_SHOUTING = re.compile(r"\b[A-Z][A-Z']*\b(?:[^A-Za-z\n]+[A-Z][A-Z']*\b){3,}")
_EDITS = re.compile(
    r"""(?P<space> \s{2,} | [^\S ] )
    | (?P<placeholder> (?i:anon_[a-z]+_\d+) | \{[a-z]+\} )
    | (?P<joined>  # a mark that lacks the space after it, outside addresses, file names and abbreviations
        [.] (?<=[a-z]{2}[.]) (?=[A-Za-z]+(?![A-Za-z]|[./@]\w)) (?!(?:com|org|net|edu|gov|html?|pdf|docx?)\b)
        | [.] (?<=[\d)"][.]) (?=[A-Z][a-z]|I\b)
        | [,;:!?)] (?=[A-Za-z])
        | [a-z] (?=[(](?!s[)])) )
    | (?P<article> \b[Aa] (?<![-/.'&][Aa]) n? (?=\s+["'(]?\w) )""",
    re.VERBOSE,
)
_LETTERED = re.compile(rf"\b(?:{'|'.join(sorted(LETTERED_NOUNS))})\s+A$", re.IGNORECASE)


@dataclass(frozen=True)
class Passage:
    text: str
    origins: list[int]  # for each character, and for the end, its offset in the essay


def passages(essay: str, dictionary: Dictionary) -> list[Passage]:
    plain = essay.translate(_PLAIN_MARKS)
    plain = _SHOUTING.sub(lambda found: _in_sentence_case(found[0], dictionary), plain)
    plain = plain.replace("'S ", "'s ")
    plain = _LINE.sub(lambda found: _calmed_heading(found[0], dictionary), plain)
    return [
        _tidied(plain, *piece)
        for start, end in _paragraphs(plain)
        for piece in _pieces(plain, start, end)
        if plain[slice(*piece)].strip()
    ]


def _in_sentence_case(text: str, dictionary: Dictionary) -> str:
    """The tagger takes nearly any word with a capital for a name."""

    def calmed(found: re.Match[str]) -> str:
        word = found[0]
        if word == "I" or not word.isascii():  # other letters can change in length with their case
            return word
        return word.lower() if len(word) < 3 or dictionary.is_ordinary(word.lower()) else word.capitalize()

    return _WORD.sub(calmed, text)


def _calmed_heading(line: str, dictionary: Dictionary) -> str:
    """Title Case In A Heading hides which words are names; with no usual name in it, none is."""
    if _LONG_LOWER_CASE_WORD.search(line):
        return line
    found = _WORD.findall(line)
    if all(len(word) < 3 or dictionary.is_ordinary(word.lower()) for word in found):
        return line[:1] + _in_sentence_case(line, dictionary)[1:]
    return line


def _paragraphs(text: str) -> Iterator[tuple[int, int]]:
    """A line ends a paragraph unless the sentence seems to run on, as in hard-wrapped text."""
    start = end = 0
    previous = ""
    for found in _LINE.finditer(text):
        line = found[0].strip()
        if not line:
            continue
        if not previous or not _runs_on(previous, line, after_blank=text.count("\n", end, found.start()) > 1):
            yield start, end
            start = found.start()
        end, previous = found.end(), line
    yield start, end


def _runs_on(line: str, following: str, *, after_blank: bool) -> bool:
    if line[-1] in ".!?:":
        return False
    if after_blank:  # double-spaced lines
        return following[0].islower() and len(line) >= 50
    return following[0].islower() or len(line) >= 50


def _pieces(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    while end - start > LONGEST_PASSAGE:
        limit = start + LONGEST_PASSAGE
        stops = [found.end() for found in _SENTENCE_END.finditer(text, start, limit)]
        cut = stops[-1] if stops else text.rfind(" ", start, limit) + 1 or limit
        yield start, cut
        start = cut
    yield start, end


def _tidied(text: str, start: int, end: int) -> Passage:
    piece = text[start:end]
    start += len(piece) - len(piece.lstrip())
    piece = piece.strip()
    parts: list[str] = []
    origins: list[int] = []
    done = 0
    for found in _EDITS.finditer(piece):
        first, last = found.span()
        if found.lastgroup == "space":
            new, new_origins = " ", [start + first]
        elif found.lastgroup == "placeholder":
            new, new_origins = "Alex", [start + first] * 4
        elif found.lastgroup == "joined":
            new, new_origins = found[0] + " ", [start + first, start + last]
        elif found[0] == "A" and _LETTERED.search(piece, first - 20, last):
            continue
        else:
            # The parser sees “the” for every article, so which one was written decides no tag.
            new, new_origins = "The" if found[0][0] == "A" else "the", [start + first] * 3
        parts += piece[done:first], new
        origins += range(start + done, start + first)
        origins += new_origins
        done = last
    parts.append(piece[done:])
    origins += range(start + done, start + len(piece) + 1)
    return Passage("".join(parts), origins)
