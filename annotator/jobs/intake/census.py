from collections import Counter, defaultdict

from analysis.errors import Refusal
from annotator.readers.choices import FACETS, Choices, comparable, facet_of
from annotator.readers.records import EssayRecord

MOST_VALUES = 500
MOST_METADATA_VALUES = 20


class Census:
    """What the files hold before any filter, and so what one can filter by."""

    def __init__(self, choices: Choices) -> None:
        self.essays = 0
        self.from_nationality: set[str] = set()
        self._choices = choices
        self._values: dict[str, Counter[str]] = defaultdict(Counter)
        self._too_varied: set[str] = set()
        self._unmet = {
            name: {comparable(name, v): v for v in values} for name, values in choices.keep.items()
        }

    def add(self, essay: EssayRecord) -> None:
        self.essays += 1
        for name in FACETS:
            counts, value = self._values[name], getattr(essay, name)
            if len(counts) < MOST_VALUES or value in counts:
                counts[value] += 1
        for name, value in essay.metadata.items():
            if name not in self._too_varied:
                self._values[name][value] += 1
                if len(self._values[name]) > MOST_METADATA_VALUES or len(value) > 100:
                    self._too_varied.add(name)
        if "l1_basis" in essay.metadata and len(self.from_nationality) < MOST_VALUES:
            self.from_nationality.add(essay.l1)
        for name, unmet in self._unmet.items():
            if unmet:
                unmet.pop(facet_of(essay, name).casefold(), None)

    def check_filters(self) -> None:
        """A misspelt value would otherwise leave a group out unnoticed."""
        for name, unmet in self._unmet.items():
            for value in unmet.values():
                found = ", ".join(known[:40] for known, _ in self._values[name].most_common(15) if known)
                hint = f"Its commonest values: {found}." if found else "The files do not give it."
                raise Refusal(f"No essay has “{value}” as its {name}. {hint}", code="unknown_filter")

    def facets(self) -> list[tuple[str, list[tuple[str, int]]]]:
        return [
            (
                name,
                sorted(counts.items(), key=lambda item: (len(item[0]) if item[0].isdigit() else 99, item[0])),
            )
            for name, counts in self._values.items()
            if name not in {*self._too_varied, "l1_basis"} and (len(counts) > 1 or name in self._choices.keep)
        ]
