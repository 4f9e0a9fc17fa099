"""A run's options as people type them, in the spelling that the scheme and the readers use."""

from collections.abc import Mapping
from dataclasses import replace

from analysis.mupdar import Options
from annotator.readers.groups import language_name, proficiency_name
from annotator.scheme import Scheme


def in_scheme_terms(
    options: Options, scheme: Scheme, renamed: Mapping[str, str], *, by_l1: bool = True
) -> Options:
    """`renamed` maps a file's headers to the names that its columns were given."""

    def column(spelling: str) -> str:
        field = scheme.field_spelled(spelling)
        return renamed.get(spelling) or (field.name if field else spelling)

    def level(name: str, spelling: str) -> str:
        if (field := scheme.field_spelled(name)) and (known := field.level_spelled(spelling)):
            return known.name
        return {"l1": language_name, "proficiency": proficiency_name}.get(name, str)(spelling)

    group = language_name if by_l1 else str
    return replace(
        options,
        predictors=tuple(map(column, options.predictors)),
        groups=tuple(map(group, options.groups)),
        reference=options.reference and group(options.reference),
        reference_levels={
            column(n): level(column(n), given) for n, given in options.reference_levels.items()
        },
        course=options.course and column(options.course),
    )
