"""What every reader gives, whatever the format of its file."""

from dataclasses import dataclass, field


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
    coder: str = ""
    place: str = ""


@dataclass(frozen=True, slots=True)
class Problem:
    """A warning that does not stop an import."""

    place: str
    message: str

    def __str__(self) -> str:
        return f"{self.place}: {self.message}"
