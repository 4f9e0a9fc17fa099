"""The ways in which a scheme can change after coding began. Each gives a new scheme and a sentence."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from analysis.errors import Refusal
from annotator.scheme.definition import Field, Level, Scheme, fold
from annotator.scheme.naming import COMMAND_KEYS, check_field_name, check_level_names, unused_id, unused_key


class NewLevel(NamedTuple):
    name: str
    gloss: str = ""
    example: str = ""
    group: str = ""


@dataclass(frozen=True)
class Edit:
    scheme: Scheme
    description: str


def add_field(scheme: Scheme, *, name: str, label: str, gloss: str, levels: Sequence[NewLevel]) -> Edit:
    check_field_name(scheme, name)
    taken_keys = [*COMMAND_KEYS, *(field.key for field in scheme.fields)]
    field = Field(
        id=unused_id(f"own_{name}", scheme.by_id),
        name=name,
        label=label or name,
        fill="judged",
        key=unused_key(name, taken_keys, too_many="The scheme has as many fields as there are keys."),
        levels=(),
        reference="",
        gloss=gloss,
    )
    field = _with_new_levels(field, levels, at=0)
    check_level_names(field)
    fields = (*scheme.fields, replace(field, reference=field.levels[0].id))
    return Edit(replace(scheme, fields=fields), f"Add the field {name}, with the levels {_listed(levels)}.")


def describe_field(
    scheme: Scheme, field: Field, *, name: str, label: str, gloss: str, reference: str
) -> Edit:
    if name != field.name and field.id == scheme.outcome:
        raise Refusal(
            f"{field.name} is the outcome of every analysis, and keeps its name.", code="fixed_field"
        )
    check_field_name(scheme, name, renaming=field)
    aliases = _with_former_name(field.aliases, field.name, name)
    changed = replace(
        field, name=name, label=label or name, gloss=gloss, reference=reference, aliases=aliases
    )
    differences = _differences(
        name=(field.name, name),
        label=(field.label, changed.label),
        definition=(field.gloss, gloss),
        reference=(field.level_names[field.reference], field.level_names[reference]),
    )
    return Edit(_with_field(scheme, changed), f"In the field {field.name}, change {differences}.")


def add_level(scheme: Scheme, field: Field, new: NewLevel) -> Edit:
    _check_levels_may_change(scheme, field)
    changed = _with_new_levels(field, [new], at=len(field.levels))
    return Edit(_with_field(scheme, changed), f"Add the level {new.name} to {field.name}.")


def describe_level(scheme: Scheme, field: Field, level: Level, new: NewLevel) -> Edit:
    if (new.name, new.group) != (level.name, level.group) and field.id == scheme.outcome:
        _check_levels_may_change(scheme, field)
    aliases = _with_former_name(level.aliases, level.name, new.name)
    described = replace(level, aliases=aliases, **new._asdict())
    changed = replace(field, levels=tuple(described if other == level else other for other in field.levels))
    differences = _differences(
        name=(level.name, new.name),
        definition=(level.gloss, new.gloss),
        example=(level.example, new.example),
        group=(level.group, new.group),
    )
    return Edit(
        _with_field(scheme, changed), f"In the level {level.name} of {field.name}, change {differences}."
    )


def merge_level(scheme: Scheme, field: Field, level: Level, *, into: Level) -> Edit:
    _check_levels_may_change(scheme, field, level, into)
    if any(
        (level.id in r.on_levels) != (into.id in r.on_levels)
        for r in scheme.dependencies
        if r.on_field == field.id
    ):
        raise Refusal(
            f"{level.name} and {into.name} have different consequences for another field. To analyse them "
            "together, give them the same group instead.",
            code="fixed_level",
        )
    merged = replace(into, aliases=(*into.aliases, level.name, *level.aliases), fine=into.fine + level.fine)
    levels = tuple(merged if other == into else other for other in field.levels if other != level)
    changed = _retiring(replace(field, levels=levels), level, successor=into.id, reference=into.id)
    description = f"Merge the level {level.name} of {field.name} into {into.name}."
    return Edit(_with_field(_with_triggers(scheme, field, level, []), changed), description)


def split_level(scheme: Scheme, field: Field, level: Level, *, into: Sequence[NewLevel]) -> Edit:
    if len(into) < 2:
        raise Refusal("A split needs at least two new levels.", code="too_few_levels")
    description = f"Split the level {level.name} of {field.name} into {_listed(into)}."
    return Edit(_split(scheme, field, level, into), description)


def use_fine_levels(scheme: Scheme, field: Field) -> Edit:
    """Code the published fine levels, and go on analysing the present ones."""
    if not any(level.fine for level in field.levels):
        raise Refusal(f"{field.name} has no finer levels left.", code="no_change")
    for level in field.levels:
        fine = [NewLevel(name, level.gloss, level.example, level.group or level.name) for name in level.fine]
        if fine:
            scheme = _split(scheme, scheme.by_id[field.id], level, fine)
    refined = scheme.by_id[field.id]
    coded, analysed = len(refined.levels), len(set(refined.coarse_names.values()))
    return Edit(scheme, f"Code {field.name} at {coded} fine levels, and analyse it at {analysed}.")


def _split(scheme: Scheme, field: Field, level: Level, into: Sequence[NewLevel]) -> Scheme:
    _check_levels_may_change(scheme, field, level)
    at = field.levels.index(level)
    without = replace(field, levels=field.levels[:at] + field.levels[at + 1 :])
    changed = _with_new_levels(without, into, at=at, avoiding=level.id)
    parts = [part.id for part in changed.levels[at : at + len(into)]]
    changed = _retiring(changed, level, successor=parts[0] if len(parts) == 1 else None, reference=parts[0])
    return _with_field(_with_triggers(scheme, field, level, parts), changed)


def _check_levels_may_change(scheme: Scheme, field: Field, *levels: Level) -> None:
    if field.id == scheme.outcome or field.is_flag:
        raise Refusal(f"The levels of {field.name} are fixed.", code="fixed_field")
    for level in levels:
        if any((rule.field, rule.level) == (field.id, level.id) for rule in scheme.dependencies):
            raise Refusal(f"npcoder sets the level {level.name} itself, so it stays.", code="fixed_level")


def _with_new_levels(field: Field, new: Sequence[NewLevel], *, at: int, avoiding: str = "") -> Field:
    levels = list(field.levels)
    for offset, level in enumerate(new):
        # An id is never used twice, or old codes in the history would take on a new meaning.
        id_ = unused_id(level.name, {avoiding, *field.successors, *(other.id for other in levels)})
        too_many = f"{field.name} has as many levels as there are keys."
        key = unused_key(level.name, [other.key for other in levels], too_many=too_many)
        levels.insert(at + offset, Level(id=id_, key=key, **level._asdict()))
    return replace(field, levels=tuple(levels))


def _retiring(field: Field, level: Level, *, successor: str | None, reference: str) -> Field:
    earlier = [(old, successor if now == level.id else now) for old, now in field.retired]
    reference = reference if field.reference == level.id else field.reference
    return replace(field, retired=(*earlier, (level.id, successor)), reference=reference)


def _with_triggers(scheme: Scheme, field: Field, level: Level, parts: Sequence[str]) -> Scheme:
    """Let `parts` take the place of `level` in the rules that it triggers."""
    rules = [
        replace(rule, on_levels=(*(other for other in rule.on_levels if other != level.id), *parts))
        if rule.on_field == field.id and level.id in rule.on_levels
        else rule
        for rule in scheme.dependencies
    ]
    return replace(scheme, dependencies=tuple(rules))


def _with_field(scheme: Scheme, changed: Field) -> Scheme:
    check_level_names(changed)
    return replace(
        scheme, fields=tuple(changed if field.id == changed.id else field for field in scheme.fields)
    )


def _with_former_name(aliases: tuple[str, ...], former: str, name: str) -> tuple[str, ...]:
    """Sheets exported before a renaming still import."""
    return aliases if fold(former) == fold(name) else (*aliases, former)


def _differences(**pairs: tuple[str, str]) -> str:
    changes = [f"the {what} from “{old}” to “{new}”" for what, (old, new) in pairs.items() if old != new]
    if not changes:
        raise Refusal("Nothing differs from the present scheme.", code="no_change")
    return " and ".join(changes)


def _listed(levels: Sequence[NewLevel]) -> str:
    return ", ".join(level.name for level in levels)
