"""What a set of values (field id: level id) must satisfy."""

from collections.abc import Mapping

from analysis.errors import Refusal
from annotator.scheme.definition import Field, Scheme


def check_values(scheme: Scheme, values: Mapping[str, str]) -> None:
    for field_id, level_id in values.items():
        field = scheme.by_id.get(field_id)
        if field is None:
            raise Refusal(f"The scheme has no field “{field_id}”.", code="unknown_field")
        if level_id not in field.level_names:
            choices = ", ".join(field.level_names)
            raise Refusal(
                f"“{level_id}” is not a level of {field.name}. Use one of: {choices}.", code="unknown_level"
            )


def with_dependencies(scheme: Scheme, values: Mapping[str, str]) -> dict[str, str]:
    """Set the levels that follow from other fields, and clear those that no longer do."""
    settled = dict(values)
    for rule in scheme.dependencies:
        if settled.get(rule.on_field) in rule.on_levels:
            settled[rule.field] = rule.level
        elif settled.get(rule.field) == rule.level and rule.on_field in settled:
            del settled[rule.field]
    return settled


def missing_fields(scheme: Scheme, values: Mapping[str, str]) -> list[Field]:
    return [field for field in scheme.fields if field.id not in values]
