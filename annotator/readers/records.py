"""What every reader gives, whatever the format of its file."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

Warn = Callable[[str, str], None]  # takes the place and the message of a `Problem`


class Correction(NamedTuple):
    """A teacher's mark on `text[start:end]`."""

    start: int
    end: int
    replacement: str
    kind: str = ""  # the corpus's own symbol
    remark: str = ""


@dataclass(frozen=True, slots=True)
class EssayRecord:
    essay_id: str
    writer_id: str
    l1: str = ""
    proficiency: str = ""
    topic: str = ""
    text: str = ""
    text_corrected: str = ""
    source: str = ""  # the corpus that the file names, if it names one
    is_reference: bool = False
    metadata: dict[str, str] = field(default_factory=dict)
    place: str = ""  # "essays.csv, row 14"
    corrections: tuple[Correction, ...] = ()


@dataclass(frozen=True, slots=True)
class CodedRecord:
    essay: EssayRecord  # its text may be empty
    np_id: str
    start: int | None = None
    end: int | None = None
    head_start: int | None = None
    head_end: int | None = None
    left: str = ""
    phrase: str = ""
    right: str = ""
    values: dict[str, str] = field(default_factory=dict)  # field id: level id, without the empty cells
    empty_fields: tuple[str, ...] = ()  # those that the table has a column for
    coder: str = ""
    note: str = ""
    has_own_id: bool = False  # the table gave `np_id`
    status: str = ""  # only in npcoder's own exports
    check: str = ""  # likewise: `row_check` of the values as they were exported
    place: str = ""


@dataclass(frozen=True, slots=True)
class Problem:
    """A warning that does not stop an import."""

    place: str
    message: str

    def __str__(self) -> str:
        return f"{self.place}: {self.message}"
