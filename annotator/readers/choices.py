"""What a person decides about an import, on the preview page or the command line."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields
from functools import cached_property
from typing import Any, Self

from analysis.errors import Refusal
from annotator.readers.english import looks_english
from annotator.readers.groups import language_name, proficiency_name
from annotator.readers.records import EssayRecord

FACETS = ("l1", "proficiency", "topic")


def facet_of(essay: EssayRecord, name: str) -> str:
    return getattr(essay, name) if name in FACETS else essay.metadata.get(name, "")


def comparable(name: str, value: str) -> str:
    spell = {"l1": language_name, "proficiency": proficiency_name}.get(name, str.strip)
    return spell(value).casefold()


@dataclass(frozen=True)
class Choices:
    source: str = ""
    coder: str = ""
    columns: dict[str, str] = field(default_factory=dict)  # header as written: what it holds
    keep: dict[str, list[str]] = field(default_factory=dict)  # a facet or metadata column: its wanted values
    min_words: int | None = None
    max_words: int | None = None
    english_only: bool = False
    sample: int | None = None  # target noun phrases per L1
    cap: int | None = None  # target noun phrases per essay
    seed: int = 1

    def __post_init__(self) -> None:
        if self.min_words and self.max_words and self.min_words > self.max_words:
            raise Refusal("The least number of words is above the greatest.", code="bad_value")

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> Self:
        return cls(**{part.name: data[part.name] for part in fields(cls) if part.name in data})

    def to_data(self) -> dict[str, Any]:
        return asdict(self)

    @property
    def has_filters(self) -> bool:
        return bool(self.keep or self.min_words or self.max_words or self.english_only)

    @cached_property
    def _wanted(self) -> dict[str, set[str]]:
        return {name: {comparable(name, value) for value in values} for name, values in self.keep.items()}

    def admits(self, essay: EssayRecord) -> bool:
        for name, wanted in self._wanted.items():
            if facet_of(essay, name).casefold() not in wanted:
                return False
        if essay.text and (self.min_words or self.max_words):
            words = len(essay.text.split())
            if not (self.min_words or 0) <= words <= (self.max_words or words):
                return False
        return not (self.english_only and essay.text) or looks_english(essay.text)
