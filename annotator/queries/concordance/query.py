"""A concordance's address, read and checked."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Self

from django.http import QueryDict

from analysis.errors import Refusal
from annotator.models.keys import KEY_LENGTH
from annotator.queries.concordance.frozen import MISMATCH, RunCodes
from annotator.queries.concordance.index import DISPUTED, EMPTY
from annotator.queries.concordance.view import View
from annotator.scheme import Field

SCOPES = {
    "phrase": "in the phrase",
    "noun": "as the head noun",
    "left": "in the five words before",
    "right": "in the five words after",
    "near": "in or near the phrase",
}
# Parameter: its label, and its column of the essay.
ESSAY_COLUMNS = {
    "l1": ("L1", "writer__l1"),
    "proficiency": ("Level", "proficiency"),
    "topic": ("Topic", "topic"),
    "source": ("Corpus", "source"),
    "writer": ("Writer", "writer__given_id"),
    "essay_id": ("Essay", "given_id"),
}
METADATA = "meta."  # before a key of the essays' own metadata
SPECIAL_LEVELS = {"-": (EMPTY, "no value"), "?": (DISPUTED, "coders differ")}
TEXT_SORTS = ("essay", "left", "phrase", "right", "noun", "status")
_OWN_PARAMETERS = {
    *("view", "run", "q", "in", "np_id", "flagged", "predicted", "mismatch", "group"),
    *("sort", "show", "page", "score", "field", *TEXT_SORTS, *ESSAY_COLUMNS),
}


def parameter_for(scheme_field: Field) -> str:
    return f"field.{scheme_field.id}" if scheme_field.id in _OWN_PARAMETERS else scheme_field.id


def is_essay_column(name: str) -> bool:
    return name in ESSAY_COLUMNS or name.startswith(METADATA)


@dataclass
class Query:
    """Several values of one filter are alternatives. A line must pass every filter."""

    words: str = ""
    scope: str = "phrase"
    nouns: list[str] = field(default_factory=list)
    levels: dict[str, set[int]] = field(default_factory=dict)  # field id: codes
    statuses: set[int] = field(default_factory=set)
    marks: set[int] = field(default_factory=set)
    essay_values: dict[str, list[str]] = field(default_factory=dict)
    is_reference: bool | None = None
    essays: list[str] = field(default_factory=list)
    phrases: list[str] = field(default_factory=list)
    np_ids: list[str] = field(default_factory=list)
    detected: bool = False
    sort: str = "essay"
    descending: bool = False

    @classmethod
    def read(cls, view: View, parameters: QueryDict) -> Self:
        given = {name: kept for name, values in parameters.lists() if (kept := list(filter(None, values)))}
        is_flagged = "flagged" in given and bool(_one_of(["yes"], "flagged", given["flagged"][0]))
        detected = is_flagged and view.name == "final"  # among one's own codes, the flag is one's own
        sort = parameters.get("sort") or ("-score" if detected else "essay")
        query = cls(
            words=parameters.get("q", "").strip(),
            scope=_one_of(SCOPES, "in", parameters.get("in") or "phrase"),
            nouns=[noun.strip().casefold() for noun in given.get("noun", [])],
            statuses={
                list(view.statuses).index(_one_of(view.statuses, "status", s))
                for s in given.get("status", [])
            },
            essay_values={name: values for name, values in given.items() if is_essay_column(name)},
            essays=checked_keys("essay", given.get("essay", [])),
            phrases=checked_keys("phrase", given.get("phrase", [])),
            np_ids=given.get("np_id", []),
            detected=detected,
            sort=sort.removeprefix("-"),
            descending=sort.startswith("-"),
        )
        if "group" in given:
            query.is_reference = _one_of(("natives", "learners"), "group", given["group"][0]) == "natives"
        for shown in view.fields:
            if values := given.get(parameter_for(shown)):
                query.levels[shown.id] = {code for value in values for code in codes_for(shown, value)}
        if view.name == "own" and is_flagged:
            query.marks = {1}
        if isinstance(view, RunCodes):
            query.marks = {
                code for form in given.get("predicted", []) for code in codes_for(view.outcome, form)
            }
            query.statuses |= {MISMATCH} if "mismatch" in given else set()
        query._check(view, given)
        return query

    def _check(self, view: View, given: dict[str, list[str]]) -> None:
        about_writers = self.essay_values or self.np_ids or "group" in given or is_essay_column(self.sort)
        if about_writers and not view.sees_writers:
            raise Refusal("This project hides who wrote an essay from people who code.", code="hidden")
        outcome = parameter_for(view.scheme.by_id[view.scheme.outcome])
        if (self.np_ids or outcome in given or self.sort == outcome) and not view.sees_articles:
            raise Refusal("This project hides the articles from people who code.", code="hidden")
        if given.keys() & {"predicted", "mismatch"} and view.name != "run":
            raise Refusal("Predictions belong to a run. Open them from its report.", code="bad_filter")
        if self.sort == "score" and not (self.detected or view.name == "run"):
            self.sort, self.descending = "essay", False
        if not is_essay_column(self.sort):
            _one_of([*TEXT_SORTS, "score", *map(parameter_for, view.fields)], "sort", self.sort)


def codes_for(scheme_field: Field, value: str) -> list[int]:
    """By a level's id, by the name of a group of levels, or by any spelling that an import accepts."""
    if value in SPECIAL_LEVELS:
        return [SPECIAL_LEVELS[value][0]]
    numbered = list(enumerate(scheme_field.levels, 1))
    codes = (
        [code for code, level in numbered if level.id == scheme_field.successors.get(value, value)]
        or [code for code, level in numbered if level.group == value]
        or [code for code, level in numbered if level is scheme_field.level_spelled(value)]
    )
    if not codes:
        choices = ", ".join(scheme_field.level_names.values())
        raise Refusal(
            f"“{value}” is not a level of {scheme_field.name}. Use one of: {choices}.", code="unknown_level"
        )
    return codes


def _one_of(choices: Collection[str], name: str, value: str) -> str:
    if value not in choices:
        raise Refusal(f"“{name}” cannot be “{value}”. Use one of: {', '.join(choices)}.", code="bad_filter")
    return value


def checked_keys(name: str, values: list[str]) -> list[str]:
    if not all(value.isalnum() and len(value) <= KEY_LENGTH for value in values):
        raise Refusal(f"“{name}” must be a key, as in the address of a coding page.", code="bad_filter")
    return values
