"""What a closed class, such as articles or case particles, gives to error detection."""

from collections.abc import Sequence
from dataclasses import dataclass

ENCODER_SETTING = "NPCODER_ENCODER"
DEFAULT_THRESHOLD = 0.5
# Below the lowest, the written form counts as the expected one.
THRESHOLDS = tuple(percent / 100 for percent in range(10, 100, 5))
EXPORT_COLUMNS = (
    *("essay_id", "start", "head_start", "form", "expected", "score", "flagged"),
    *("np_id", "writer_id", "l1", "source", "left", "phrase", "right"),
)


@dataclass(frozen=True, slots=True)
class Slot:
    """A place where a writer chose one of the forms. No feature may give away which."""

    start: int
    end: int
    head_start: int
    form: str
    context: Sequence[str]
    setting: Sequence[str] = ()  # further features, learned only from corrections
    corrected: str | None = None  # the form after a teacher's reading, if there was one
    traits: Sequence[str] = ()  # the answers to the same questions for every slot, for the trees
    gap: tuple[int, int] = (0, 0)  # where the form is written, or would be; an encoder masks it


@dataclass(frozen=True, slots=True)
class Text:
    essay_id: str
    writer_id: str
    l1: str
    text: str
    slots: Sequence[Slot]
    is_native: bool = False  # usage is learned from it
    is_checked: bool = True  # its slots are wanted in the result
