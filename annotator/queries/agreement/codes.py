"""The answers that agreement compares: between coders, or between one coder's two passes."""

import json
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd
from django.contrib.auth.models import User
from django.db.models import TextField
from django.db.models.functions import Cast

from annotator.models import Coding, Phrase, Project, Purpose
from annotator.queries.adjudication import double_coded
from annotator.queries.agreement.blind import blind_states
from annotator.queries.phrase_table import fine_column
from annotator.queries.seats import display_name
from annotator.scheme import Field

# Values that people chose unaided; or all values of the fields in which some were accepted as offered.
Basis = Literal["people", "assisted"]
BASES: tuple[Basis, ...] = ("people", "assisted")
PASSES = {Purpose.STUDY.value: "first pass", Purpose.RECODE.value: "second pass"}
KEYS = ["np_id", "essay_id", "coder"]


@dataclass(frozen=True)
class Column:
    """A field at one grain."""

    name: str
    label: str
    field: Field
    names: dict[str, str]  # level id: the name under which it is compared

    @property
    def levels(self) -> list[str]:
        return list(dict.fromkeys(self.names.values()))


class Codes:
    """`answers` has a row for each coder and candidate. Its `np_id` and `essay_id` are database keys."""

    def __init__(
        self, project: Project, *, recoder: User | None = None, without: Collection[int] = ()
    ) -> None:
        self.project, self.recoder = project, recoder
        if recoder:
            codings = Coding.objects.filter(coder=recoder, purpose__in=PASSES)
            recoded = codings.filter(phrase__essay__project=project, purpose=Purpose.RECODE)
            shared = project.essays.filter(pk__in=recoded.values("phrase__essay"))
        else:
            codings, shared = Coding.objects.filter(purpose=Purpose.STUDY), double_coded(project)
        texts = dict(shared.values_list("pk", "text_hash"))
        self.essays = sorted(texts.keys() - set(without))
        self.withheld = len(texts) - len(self.essays)
        self.codings = codings.filter(phrase__essay__in=self.essays)
        self.rater = "purpose" if recoder else "coder"  # what tells the codings of one phrase apart

        columns = ["np_id", "essay_id", "extracted", "added"]
        phrases = Phrase.objects.filter(essay__in=self.essays).values_list(
            "pk", "essay", "is_target", "added"
        )
        self.phrases = pd.DataFrame(list(phrases), columns=columns).astype(
            dict(zip(columns, [int, int, bool, bool], strict=True))
        )
        self.phrases["parsed"] = self.phrases.essay_id.isin([essay for essay in texts if texts[essay]])
        self.revised_later = 0  # codings whose later answers are set aside
        self.answers = self._read_answers()

    def _read_answers(self) -> pd.DataFrame:
        # As text, equal sets of values are parsed once.
        as_text = (Cast("values", TextField()), Cast("accepted", TextField()))
        rows = self.codings.values_list("pk", "phrase", self.rater, "is_target", "start", "end", *as_text)
        blind = blind_states(self.project.scheme, self.codings, self.essays)
        self.revised_later = len(blind)
        kept = [
            (*row[:3], *_as_columns(state)) if (state := blind.get(row[0])) else row
            for row in rows
            if blind.get(row[0], True)
        ]
        columns = ["coding", "np_id", "coder", "is_target", "start", "end", "values", "accepted"]
        answers = pd.DataFrame(kept, columns=columns, dtype=object).astype({"np_id": int, "is_target": bool})
        answers = answers.merge(self.phrases, on="np_id")
        # A flag or a note alone is no answer.
        answers = answers[(answers["values"] != "{}") | (answers.is_target != answers.extracted)]
        names = PASSES if self.recoder else _distinct_names(answers.coder.unique())
        return answers.assign(coder=pd.Categorical(answers.coder.map(names)))

    @cached_property
    def columns(self) -> dict[str, Column]:
        columns = []
        for field in self.project.scheme.fields:
            columns.append(Column(field.name, field.label, field, field.coarse_names))
            if field.has_groups:
                columns.append(Column(fine_column(field), f"{field.label}, fine", field, field.level_names))
        return {column.name: column for column in columns}

    @cached_property
    def held(self) -> pd.DataFrame:
        """The answers that hold a phrase to be a target. Only they have values."""
        return self.answers[self.answers.is_target]

    @cached_property
    def _levels(self) -> dict[str, np.ndarray]:
        """Per field, each held answer's position among the levels; -1 if it has none, or one set by rule."""
        scheme = self.project.scheme
        rows, distinct = _parsed(self.held["values"])
        table = pd.DataFrame(distinct, columns=list(scheme.by_id), dtype=object)
        by_rule = {(rule.field, rule.level) for rule in scheme.dependencies}
        levels = {}
        for field in scheme.fields:
            given, ids = pd.factorize(table[field.id])
            places = {
                level: n for n, level in enumerate(field.level_names) if (field.id, level) not in by_rule
            }
            levels[field.id] = np.array([*(places.get(level, -1) for level in ids), -1])[given][rows]
        return levels

    @cached_property
    def _accepted(self) -> dict[str, np.ndarray]:
        rows, distinct = _parsed(self.held.accepted)
        accepted = {}
        for field in self.project.scheme.fields:
            offered = np.array([field.id in each for each in distinct], bool)[rows]
            accepted[field.id] = offered & (self._levels[field.id] >= 0)
        return accepted

    def accepted_share(self, column: Column) -> float:
        """Of the values on phrases that have two or more."""
        compared = self._in_pairs(self._levels[column.field.id] >= 0)
        return float(self._accepted[column.field.id][compared].mean()) if compared.any() else 0.0

    def frame(self, basis: Basis, only: Column | None = None) -> pd.DataFrame:
        """The table that `analysis.agreement` takes, with the columns that have something on this basis."""
        frame = self.held[KEYS].copy()
        for column in [only] if only else self.columns.values():
            positions = self._levels[column.field.id]
            given = positions >= 0
            offered = self._aided(column.field)
            counted = given & ~offered if basis == "people" else given
            if self._in_pairs(counted).any() and (
                basis == "people" or (offered & self._in_pairs(given)).any()
            ):
                coarse = np.array([*map(column.levels.index, column.names.values()), -1])
                numbers = coarse[np.where(counted, positions, -1)]
                frame[column.name] = pd.Categorical.from_codes(numbers, pd.Index(column.levels))
        return frame

    def _aided(self, field: Field) -> np.ndarray:
        """The answers of a coder who accepted a value for this field in that essay: they saw offers.

        Keeping just the values that they overruled would measure agreement on the hard cases alone.
        """
        aided = np.bincount(self._sittings, self._accepted[field.id])[self._sittings] > 0
        return (
            aided | self.held.parsed.to_numpy() if field.fill == "auto" else aided
        )  # these never start empty

    @cached_property
    def _sittings(self) -> np.ndarray:
        return self.held.groupby(["essay_id", "coder"], observed=True).ngroup().to_numpy(int)

    def _in_pairs(self, given: np.ndarray) -> np.ndarray:
        return given & (np.bincount(self._items, given)[self._items] >= 2)

    @cached_property
    def _items(self) -> np.ndarray:
        return pd.factorize(self.held.np_id)[0]

    @cached_property
    def candidates(self) -> pd.DataFrame:
        """Who holds each candidate to be a target, for the candidates on which two or more have a view.

        Whoever went through all of an essay's targets, and left another candidate alone, holds it to be none.
        """
        phrases = self.phrases[self.phrases.parsed]
        given = self.answers.loc[self.answers.parsed, [*KEYS, "is_target", "extracted", "added"]]
        answered = given[given.extracted].groupby(["essay_id", "coder"], observed=True).size()
        due = phrases.groupby("essay_id").extracted.sum().reindex(answered.index.get_level_values("essay_id"))
        finishers = answered[answered.to_numpy() == due.to_numpy()].index.to_frame(index=False)
        # An added phrase that its only coder has withdrawn was never anyone else's candidate.
        offered = phrases[~phrases.extracted & (~phrases.added | phrases.np_id.isin(self.held.np_id))]
        silent = offered.drop(columns="parsed").merge(finishers, on="essay_id").assign(is_target=False)
        views = pd.concat([given, silent], ignore_index=True).drop_duplicates(["np_id", "coder"])
        return views[views.duplicated("np_id", keep=False)]


def _as_columns(state: Any) -> tuple[Any, ...]:
    return (
        state["is_target"],
        state["start"],
        state["end"],
        *map(json.dumps, (state["values"], state["accepted"])),
    )


def _parsed(texts: pd.Series) -> tuple[np.ndarray, list[Any]]:
    rows, distinct = pd.factorize(texts)
    return rows, json.loads(f"[{','.join(distinct)}]")


def _distinct_names(keys: Iterable[int]) -> dict[Any, str]:
    """Two coders who share a name must not be taken for one."""
    users = list(User.objects.filter(pk__in=list(keys)))
    folded = {user: " ".join(display_name(user).casefold().split()) for user in users}
    counts = Counter(folded.values())
    return {
        user.pk: display_name(user) if counts[folded[user]] == 1 else f"{display_name(user)} ({user.pk})"
        for user in users
    }
