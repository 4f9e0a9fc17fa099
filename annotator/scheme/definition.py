import re
import tomllib
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from functools import cache, cached_property
from importlib.resources import files
from typing import Any, Literal, Self
from unicodedata import normalize

Fill = Literal["auto", "prefilled", "judged"]


def fold(spelling: str) -> str:
    """Ignore the case, width, spacing and punctuation by which people's spellings of one name differ."""
    return re.sub(r"[\W_]+", "", normalize("NFKC", spelling).casefold())


@dataclass(frozen=True)
class Level:
    id: str  # what is stored; it survives a renaming
    name: str  # what tables show
    key: str
    gloss: str = ""
    example: str = ""  # the phrase in question stands between asterisks
    aliases: tuple[str, ...] = ()  # other spellings that imports accept
    fine: tuple[str, ...] = ()  # finer published levels that this one merges
    group: str = ""  # the coarser name under which it is analysed, if any

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> Self:
        lists = {part: tuple(data.get(part, ())) for part in ("aliases", "fine")}
        return cls(**{"name": data["id"], **data, **lists})


@dataclass(frozen=True)
class Field:
    id: str
    name: str
    label: str
    fill: Fill
    key: str
    levels: tuple[Level, ...]
    reference: str  # id of the level that models compare the others with
    gloss: str = ""
    questions: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()
    # Ids of former levels, each with the level that it was merged into, or None if it was split.
    retired: tuple[tuple[str, str | None], ...] = ()

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> Self:
        lists = {part: tuple(data.get(part, ())) for part in ("aliases", "questions")}
        levels = tuple(Level.from_data(level) for level in data["levels"])
        retired = tuple(map(tuple, data.get("retired", ())))
        return cls(**{"name": data["id"], **data, **lists, "levels": levels, "retired": retired})

    @cached_property
    def level_names(self) -> dict[str, str]:
        return {level.id: level.name for level in self.levels}

    @cached_property
    def coarse_names(self) -> dict[str, str]:
        """Each level id with the name under which it is analysed."""
        return {level.id: level.group or level.name for level in self.levels}

    @property
    def has_groups(self) -> bool:
        return any(level.group for level in self.levels)

    @cached_property
    def successors(self) -> dict[str, str | None]:
        return dict(self.retired)

    @property
    def is_flag(self) -> bool:
        return self.level_names.keys() == {"yes", "no"}

    def level_spelled(self, spelling: str) -> Level | None:
        return self._levels_by_spelling.get(fold(spelling))

    @cached_property
    def _levels_by_spelling(self) -> dict[str, Level]:
        others = {fold(name): level for level in self.levels for name in (*level.aliases, *level.fine)}
        return others | {fold(level.name): level for level in self.levels}


@dataclass(frozen=True)
class Dependency:
    """`field` has `level` exactly when `on_field` has one of `on_levels`."""

    field: str
    level: str
    on_field: str
    on_levels: tuple[str, ...]


@dataclass(frozen=True)
class Scheme:
    outcome: str
    fields: tuple[Field, ...]
    dependencies: tuple[Dependency, ...]
    exclusion_reasons: dict[str, str]  # id: gloss

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> Self:
        return cls(
            outcome=data["outcome"],
            fields=tuple(Field.from_data(field) for field in data["fields"]),
            dependencies=tuple(
                Dependency(**{**rule, "on_levels": tuple(rule["on_levels"])}) for rule in data["dependencies"]
            ),
            exclusion_reasons=dict(data["exclusion_reasons"]),
        )

    def to_data(self) -> dict[str, Any]:
        return asdict(self)

    @cached_property
    def by_id(self) -> dict[str, Field]:
        return {field.id: field for field in self.fields}

    @property
    def predictors(self) -> tuple[Field, ...]:
        return tuple(field for field in self.fields if field.id != self.outcome)

    def current_level(self, field_id: str, level_id: str) -> str | None:
        """What a level of an earlier scheme is today. None if it was split, and so needs recoding."""
        field = self.by_id.get(field_id)
        return field.successors.get(level_id, level_id) if field else level_id

    def current_values(self, values: Mapping[str, str]) -> dict[str, str]:
        return {field: now for field, level in values.items() if (now := self.current_level(field, level))}

    def current_suggestions(self, suggested: Mapping[str, Any]) -> dict[str, list[Any]]:
        return {
            field: [now, confidence]
            for field, (level, confidence) in suggested.items()
            if (now := self.current_level(field, level))
        }

    def field_spelled(self, spelling: str) -> Field | None:
        others = {fold(alias): field for field in self.fields for alias in field.aliases}
        return (others | {fold(field.name): field for field in self.fields}).get(fold(spelling))


@cache
def default_scheme() -> Scheme:
    text = files("annotator.scheme").joinpath("articles.toml").read_text(encoding="utf-8")
    return Scheme.from_data(tomllib.loads(text))
