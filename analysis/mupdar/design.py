from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any, Self

from analysis.errors import Refusal
from analysis.mupdar.wording import counted, listed

PRESETS = {"default": "Recommended", "thesis": "Replicate the thesis (Aoyama 2020)"}
EXTRAS = {
    "expected-form": "R2 on the form that R1 expects",
    "middle-ground": "A middle ground where R1 has no clear preference",
    "forest": "Random forests (MuPDARF) with permutation importance",
}
_LISTS = ("predictors", "covariates", "groups", "extras")


@dataclass(frozen=True)
class Design:
    """Which column plays which role in an analysis, and what is computed."""

    outcome: str
    group: str
    reference: str  # the natives' value of `group`; the column `reference_flag` overrides it
    predictors: tuple[str, ...]
    writer: str | None = None
    covariates: tuple[str, ...] = ()  # enter R2 as main effects only
    # Per column, the levels that come first. The very first is the reference level, and
    # unlisted levels follow in byte order. A column named here is never read as numbers.
    levels: dict[str, tuple[str, ...]] = field(default_factory=dict)
    labels: dict[str, str] = field(default_factory=dict)
    level_labels: dict[str, dict[str, str]] = field(default_factory=dict)
    unit: str = "row"  # what a row is, as sentences name it
    reference_flag: str | None = "is_reference"
    groups: tuple[str, ...] = ()  # the learner groups to analyse; none means all
    preset: str = "default"
    extras: tuple[str, ...] = ()
    course: str | None = None  # a column of numbers or CEFR levels over which to follow d′ and C
    seed: int = 0

    def __post_init__(self) -> None:
        for kind, given, known in (("preset", [self.preset], PRESETS), ("extra", self.extras, EXTRAS)):
            if unknown := [name for name in given if name not in known]:
                raise Refusal(
                    f"There is no {kind} “{unknown[0]}”. Choose {listed(list(known), 'or')}.",
                    code="bad_design",
                )

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> Self:
        lists = {part: tuple(data.get(part, ())) for part in _LISTS}
        levels = {column: tuple(order) for column, order in data.get("levels", {}).items()}
        return cls(**{**data, **lists, "levels": levels})

    def to_data(self) -> dict[str, Any]:
        lists = {part: list(getattr(self, part)) for part in _LISTS}
        levels = {column: list(order) for column, order in self.levels.items()}
        return {**asdict(self), **lists, "levels": levels}

    @property
    def replicates_thesis(self) -> bool:
        return self.preset == "thesis"

    @property
    def corrected(self) -> str:
        """The optional column with the form that a teacher's correction has."""
        return f"{self.outcome}_corrected"

    @property
    def units(self) -> str:
        return f"{self.unit}s"

    def counted(self, number: int, kind: str = "") -> str:
        return counted(number, f"{kind} {self.unit}".strip())

    def label(self, column: str) -> str:
        return self.labels.get(column, column)

    def level_label(self, column: str, level: str) -> str:
        return self.level_labels.get(column, {}).get(level, level)

    def form_label(self, form: str) -> str:
        return self.level_label(self.outcome, form)

    def context_label(self, predictor: str, level: str) -> str:
        return f"{self.label(predictor)}: {self.level_label(predictor, level)}"
