from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any, Self


@dataclass(frozen=True)
class Design:
    """Which column plays which role in an analysis."""

    outcome: str
    group: str
    reference: str  # the natives' value of `group`; an `is_reference` column overrides it
    predictors: tuple[str, ...]
    writer: str | None = None
    covariates: tuple[str, ...] = ()  # enter R2 as main effects only
    # Per column, the levels that come first. The very first is the reference level, and
    # unlisted levels follow in byte order. A column named here is never read as numbers.
    levels: dict[str, tuple[str, ...]] = field(default_factory=dict)
    labels: dict[str, str] = field(default_factory=dict)
    level_labels: dict[str, dict[str, str]] = field(default_factory=dict)
    seed: int = 0

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> Self:
        lists = {part: tuple(data.get(part, ())) for part in ("predictors", "covariates")}
        levels = {column: tuple(order) for column, order in data.get("levels", {}).items()}
        return cls(**{**data, **lists, "levels": levels})

    def to_data(self) -> dict[str, Any]:
        lists = {"predictors": list(self.predictors), "covariates": list(self.covariates)}
        levels = {column: list(order) for column, order in self.levels.items()}
        return {**asdict(self), **lists, "levels": levels}

    def label(self, column: str) -> str:
        return self.labels.get(column, column)

    def level_label(self, column: str, level: str) -> str:
        return self.level_labels.get(column, {}).get(level, level)
