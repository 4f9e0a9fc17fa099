"""The product's column names, and what else people call those columns."""

from collections.abc import Mapping, Sequence, Set

from analysis.errors import Refusal
from annotator.scheme import Scheme
from annotator.scheme.definition import fold

Synonyms = Mapping[str, Sequence[str]]

# Where a table has several of a column's names, the earliest wins and the others stay as they are.
ESSAY_COLUMNS: Synonyms = {
    "essay_id": (
        *("text id", "writing id", "answer id", "document id", "doc id", "essay no", "essay number"),
        *("file id", "file name", "file"),
    ),
    "writer_id": (
        *("learner id", "student id", "author id", "participant id", "speaker id", "anon id", "subject id"),
        *("writer", "learner", "student", "author", "participant", "speaker"),
    ),
    "l1": (
        "native language",
        "first language",
        "mother tongue",
        "l1 language",
        "llanguage",
        "language",
        "lang",
    ),
    "proficiency": (
        "cefr",
        "cefr level",
        "proficiency level",
        "prof level",
        "prof lev",
        "score level",
        "prof",
        "level",
    ),
    "topic": ("prompt", "essay topic", "task", "title", "stem"),
    "text": (
        *("essay text", "full text", "original text", "essay", "writing", "composition"),
        *("response", "answer", "body", "content"),
    ),
    "text_corrected": ("corrected text", "corrected essay", "corrected"),
    "source": (),
    "is_reference": (),
}
PHRASE_COLUMNS: Synonyms = {
    "np_id": ("phrase id", "np no", "np number"),
    "start": (),
    "end": (),
    "head_start": (),
    "head_end": (),
    "left": ("left context",),
    "phrase": ("noun phrase", "np"),
    "right": ("right context",),
    "coder": ("annotator", "rater", "coder id", "annotator id", "rater id"),
    "row_check": (),
}
OTHER = "other"  # the choice for a column that is none of these, and is kept as metadata


def coded_columns(scheme: Scheme) -> Synonyms:
    return {
        **ESSAY_COLUMNS,
        # Beside codes, "Essay" holds an essay's number, "Response" an outcome and "ID" (the thesis) a writer.
        "essay_id": (*ESSAY_COLUMNS["essay_id"], "essay"),
        "writer_id": (*ESSAY_COLUMNS["writer_id"], "id"),
        "text": ("essay text", "full text"),
        **PHRASE_COLUMNS,
        **{field.name: field.aliases for field in scheme.fields},
    }


def known_headers(scheme: Scheme) -> set[str]:
    """The folded names by which a header row is told from a title above it."""
    return {
        fold(spelling)
        for columns in (ESSAY_COLUMNS, coded_columns(scheme))
        for name, others in columns.items()
        for spelling in (name, *others)
    }


def rename(header: Sequence[str], columns: Synonyms, place: str) -> list[str]:
    """The header with the product's name for each column that has one."""
    positions: dict[str, list[int]] = {}
    for position, written in enumerate(header):
        positions.setdefault(fold(written), []).append(position)
    positions.pop("", None)
    renamed = list(header)
    own_names = [(name, name) for name in columns]
    other_names = [(name, other) for name, others in columns.items() for other in others]
    found = set()
    for name, spelling in own_names + other_names:
        if name not in found and (matches := positions.pop(fold(spelling), None)):
            if len(matches) > 1:
                raise duplicate_header(place, header[matches[0]], header[matches[1]])
            renamed[matches[0]] = name
            found.add(name)
    return renamed


def with_choices(header: Sequence[str], chosen: Mapping[str, str], known: Set[str]) -> list[str]:
    """The header as if it had been written with the names that a person chose for its columns."""
    wanted = {fold(written) or written: name for written, name in chosen.items()}
    choices = [wanted.get(fold(written) or written) for written in header]
    taken = {fold(name) for name in choices if name}

    def named(written: str, choice: str | None) -> str:
        if choice and choice != OTHER:
            return choice
        misleads = fold(written) in (known if choice else taken)
        return f"{written} (as given)" if misleads else written

    return list(map(named, header, choices, strict=True))


def duplicate_header(place: str, first: str, second: str) -> Refusal:
    names = f"“{first}”" if first == second else f"“{first}” and “{second}”"
    return Refusal(
        f"{place}: two columns have the same name, {names}. Rename or remove one.", code="duplicate_column"
    )
