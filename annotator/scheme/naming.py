"""Names, ids and keys for new fields and levels."""

import re
from collections.abc import Collection, Iterable
from itertools import chain, count
from string import ascii_lowercase, digits

from analysis.errors import Refusal
from annotator.scheme.definition import Field, Scheme, fold

LONGEST_NAME = 40
COMMAND_KEYS = "uxjkgqz"  # the coding page's own
# Columns that stand beside the fields in exports and results.
OTHER_COLUMNS = (
    "np_id essay_id writer_id l1 proficiency start end head_start head_end left phrase right status source "
    "is_reference row_check topic text text_corrected coder target lemma review "
    "predicted deviation mismatch id writer"
)


def check_field_name(scheme: Scheme, name: str, *, renaming: Field | None = None) -> None:
    if not re.fullmatch(rf"[A-Za-z][A-Za-z0-9_]{{0,{LONGEST_NAME - 1}}}", name):
        raise Refusal(
            f"“{name}” cannot name a column in R. Start with a letter, and use up to {LONGEST_NAME} letters, "
            "digits and underscores.",
            code="bad_name",
        )
    is_reserved = fold(name) in map(fold, OTHER_COLUMNS.split()) or name.endswith(("_fine", "_corrected"))
    if is_reserved or scheme.field_spelled(name) not in (None, renaming):
        raise Refusal(f"The name “{name}” already stands for another column.", code="name_taken")


def check_level_names(field: Field) -> None:
    """Imports ignore case and punctuation, so names must differ by more than that."""
    if len(field.levels) < 2:
        raise Refusal(f"{field.name} needs at least two levels.", code="too_few_levels")
    seen: set[str] = set()
    for level in field.levels:
        if (
            not fold(level.name)
            or level.name == "NA"
            or max(len(level.name), len(level.group)) > LONGEST_NAME
        ):
            raise Refusal(
                f"“{level.name}” cannot name a level. Use 1 to {LONGEST_NAME} characters, and not NA, "
                "which R reads as missing.",
                code="bad_name",
            )
        if fold(level.name) in seen:
            raise Refusal(f"{field.name} would have two levels called “{level.name}”.", code="name_taken")
        seen.add(fold(level.name))


def unused_id(name: str, taken: Collection[str]) -> str:
    stem = re.sub(r"\W+", "_", name.lower(), flags=re.ASCII).strip("_") or "level"
    return next(id_ for id_ in chain([stem], (f"{stem}_{n}" for n in count(2))) if id_ not in taken)


def unused_key(name: str, taken: Iterable[str], *, too_many: str) -> str:
    """The initial of one of the name's words if it is free, else any of its letters, else any key."""
    free = set(ascii_lowercase + digits) - set(taken)
    initials = [word[0] for word in reversed(re.findall(r"[a-z0-9]+", name.lower()))]
    for key in chain(name[:1].lower(), initials, name.lower(), ascii_lowercase, digits):
        if key in free:
            return key
    raise Refusal(too_many, code="no_key_left")
