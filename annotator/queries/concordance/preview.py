"""What giving one level to a selection would do."""

import zlib
from collections import Counter
from dataclasses import dataclass, field, replace

from analysis.errors import Refusal
from annotator.queries.concordance.selection import Selection
from annotator.scheme import Field, Level, Scheme
from annotator.scheme.rules import with_dependencies

MOST_PHRASES = 2_000  # so that the change holds the write lock for no longer than a coder's save can wait


@dataclass(frozen=True)
class Step:
    row: int  # of the index
    phrase: int
    essay: int
    code: int  # the field's, before the change
    values: dict[str, str]
    fingerprint: int  # of all its codes, to tell whether they are still as previewed


@dataclass
class Preview:
    scheme_field: Field
    level: Level
    steps: list[Step] = field(default_factory=list)
    already: int = 0
    overruled: int = 0  # another field of theirs dictates this one
    side_effects: Counter[tuple[str, str | None]] = field(default_factory=Counter)  # field id, new level id


def settable_levels(selection: Selection) -> list[tuple[Field, list[Level]]]:
    derived = {(rule.field, rule.level) for rule in selection.view.scheme.dependencies}
    return [
        (f, [level for level in f.levels if (f.id, level.id) not in derived]) for f in selection.view.fields
    ]


def with_setting(scheme: Scheme, values: dict[str, str], setting: dict[str, str]) -> dict[str, str]:
    """Imported values may break a rule. They stand unless the setting concerns that rule."""
    concerned = tuple(rule for rule in scheme.dependencies if setting.keys() & {rule.field, rule.on_field})
    return with_dependencies(replace(scheme, dependencies=concerned), values | setting)


def preview(selection: Selection, field_id: str, level_id: str) -> Preview:
    view, index, rows = selection.view, selection.index, selection.ordered
    if view.name == "run":
        raise Refusal("A run’s codes are frozen. Change the final codes instead.", code="frozen")
    choices = {(f.id, level.id): (f, level) for f, levels in settable_levels(selection) for level in levels}
    if (field_id, level_id) not in choices:
        raise Refusal("Choose a field and one of its levels.", code="unknown_level")
    if len(rows) > MOST_PHRASES:
        raise Refusal(
            f"One change takes at most {MOST_PHRASES:,} noun phrases, and {len(rows):,} are selected. "
            "Narrow the selection with a filter.",
            code="too_many_phrases",
        )
    result = Preview(*choices[field_id, level_id])
    column = view.fields.index(result.scheme_field)
    keys = zip(rows.tolist(), index.lines["phrase"][rows].tolist(), index.essay_keys(rows), strict=True)
    for (row, phrase, essay), codes in zip(keys, index.codes[rows].tolist(), strict=True):
        values = {f.id: f.levels[code - 1].id for f, code in zip(view.fields, codes, strict=True) if code > 0}
        after = with_setting(view.scheme, values, {field_id: level_id})
        if values.get(field_id) == level_id:
            result.already += 1
        elif after.get(field_id) != level_id:
            result.overruled += 1
        else:
            result.steps.append(
                Step(row, phrase, essay, codes[column], values, zlib.crc32(repr(codes).encode()))
            )
            others = (values.keys() | after.keys()) - {field_id}
            result.side_effects.update((f, after.get(f)) for f in others if after.get(f) != values.get(f))
    return result
