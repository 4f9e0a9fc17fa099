from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from typing import Literal

from annotator.readers import limits
from annotator.readers.records import CodedRecord, EssayRecord, Problem


class Reading(ABC):
    """An opened file. Each call of `essays` or `codes` reads it from the start, and may raise a Refusal."""

    kind: Literal["essays", "codes", "metadata"] = "essays"
    corpus = ""  # the published corpus that the layout belongs to

    def __init__(self, file_name: str, format_name: str) -> None:
        self.file_name = file_name
        self.format = format_name
        self.columns: dict[str, str] = {}  # a table's headers as written, and what each is taken for
        # A reader may give an essay without its text if its other details already rule it out.
        self.may_want: Callable[[EssayRecord], bool] | None = None
        self._problems: dict[Problem, None] = {}  # an ordered set, so that a second pass repeats nothing

    @abstractmethod
    def essays(self) -> Iterator[EssayRecord]: ...

    def codes(self) -> Iterator[CodedRecord]:
        return iter(())

    @property
    def problems(self) -> list[Problem]:
        """The warnings met so far: all of them once the file has been read to its end."""
        return list(self._problems)

    def warn(self, place: str, message: str) -> None:
        problem = Problem(place, message)
        if len(self._problems) >= limits.PROBLEMS_LISTED and problem not in self._problems:
            problem = Problem(
                self.file_name, f"only the first {limits.PROBLEMS_LISTED:,} problems are listed."
            )
        self._problems[problem] = None
