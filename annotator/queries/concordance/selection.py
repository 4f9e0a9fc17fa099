"""The lines that a query picks from a view, in its order."""

import re
from functools import cached_property
from typing import Any

import numpy as np
from django.db.models import Q

from annotator.models import Essay, Phrase, Purpose
from annotator.models.assignments import Assignment
from annotator.models.detections import Detection
from annotator.queries.blindness import withheld_essays
from annotator.queries.concordance.index import DISPUTED, Index
from annotator.queries.concordance.query import ESSAY_COLUMNS, METADATA, Query, is_essay_column, parameter_for
from annotator.queries.concordance.search import with_noun, with_words
from annotator.queries.concordance.view import View, checksum

SORTING_WORDS = 3
UNKNOWN = "unknown"  # what a report calls an empty L1 or level, also in its links


class Selection:
    def __init__(self, view: View, index: Index, query: Query) -> None:
        self.view, self.index, self.query = view, index, query
        self._essay_values: dict[str, list[str]] = {}

    def close(self) -> None:
        """A template's context lives until Python looks for cycles, and must not keep an old index alive."""
        vars(self).clear()

    @cached_property
    def withheld(self) -> list[int]:
        if not self.view.shows_others:
            return []
        # Only these can be withheld from a lead, and testing every essay would take most of a page's time.
        assigned = Assignment.objects.filter(coder=self.view.seat.user).values("essay")
        in_hand = self.index.essays["pk"][self.index.essays["in_hand"]].tolist()
        owed = Q(in_reliability_sample=True) | Q(pk__in=assigned) | Q(pk__in=in_hand)
        return list(withheld_essays(self.view.seat).filter(owed).order_by().values_list("pk", flat=True))

    @cached_property
    def still_coding(self) -> np.ndarray:
        """Per essay of the index. The detector's results would bias the rest of that work."""
        assigned = Assignment.objects.filter(coder=self.view.seat.user, essay__project=self.view.project)
        essays, tasks = self.index.essays, list(assigned.values_list("essay", "purpose"))
        to_study = np.isin(essays["pk"], [essay for essay, purpose in tasks if purpose == Purpose.STUDY])
        again = np.isin(essays["pk"], [essay for essay, purpose in tasks if purpose != Purpose.STUDY])
        return essays["in_hand"] | (to_study & ~essays["finished"]) | again

    @cached_property
    def unsearched(self) -> np.ndarray:
        """The rows of the index that pass every filter but the search."""
        index, query, lines = self.index, self.query, self.index.lines
        passing = index.per_line(self._passing_essays())
        for column, field in enumerate(self.view.fields):
            if codes := query.levels.get(field.id):
                passing &= _is_in(index.codes[:, column], {*codes, *(-code for code in codes if code > 0)})
        for name, wanted in (("status", query.statuses), ("marked", query.marks)):
            if wanted:
                passing &= _is_in(lines[name], wanted)
        if query.nouns:
            passing &= with_noun(index, query.nouns)
        if query.phrases:
            chosen = Phrase.objects.filter(key__in=query.phrases).values_list("pk", flat=True)
            passing &= np.isin(lines["phrase"], list(chosen))
        if query.np_ids:
            likely = lines["phrase"][np.isin(lines["np_id_checksum"], list(map(checksum, query.np_ids)))]
            named = Phrase.objects.filter(pk__in=likely.tolist()).values_list("pk", "np_id")
            passing &= np.isin(lines["phrase"], [pk for pk, np_id in named if np_id in query.np_ids])
        if query.detected:
            passing &= ~np.isnan(self._detector_scores) & ~index.per_line(self.still_coding)
        return np.flatnonzero(passing)

    @cached_property
    def matching(self) -> np.ndarray:
        return self.searched(self.query.scope) if self.query.words else self.unsearched

    def searched(self, scope: str) -> np.ndarray:
        return self.unsearched[with_words(self.index, self.unsearched, self.query.words, scope)]

    @cached_property
    def ordered(self) -> np.ndarray:
        """Lines that tie stay in the order of the text."""
        rows, query = self.matching, self.query
        if not self.view.sees_writers:
            places = self.index.per_line(self.index.essays["key"].argsort().argsort())
            rows = rows[np.argsort(places[rows], kind="stable")]
        if query.sort == "essay":
            return rows[::-1] if query.descending else rows
        key = self._sort_key(rows)
        return rows[np.argsort(-key if query.descending else key, kind="stable")]

    def essay_values(self, name: str) -> list[str]:
        """One column of metadata, per essay of the index."""
        if name not in self._essay_values:
            essays = Essay.objects.filter(project=self.view.project)
            if name.startswith(METADATA):
                key = name.removeprefix(METADATA)
                found = {pk: str(data.get(key, "")) for pk, data in essays.values_list("pk", "metadata")}
            else:
                found = dict(essays.values_list("pk", ESSAY_COLUMNS[name][1]))
            self._essay_values[name] = [found.get(pk, "") for pk in self.index.essays["pk"].tolist()]
        return self._essay_values[name]

    def _passing_essays(self) -> np.ndarray:
        keys, query = self.index.essays["pk"], self.query
        passing = ~np.isin(keys, self.withheld)
        if query.essays:
            chosen = self.view.project.essays.filter(key__in=query.essays).values_list("pk", flat=True)
            passing &= np.isin(keys, list(chosen))
        for name, values in query.essay_values.items():
            wanted = {value.strip().casefold() for value in values}
            wanted |= {""} if UNKNOWN in wanted else set()
            passing &= np.array([value.casefold() in wanted for value in self.essay_values(name)], bool)
        if query.is_reference is not None:
            group = self.view.project.essays.filter(writer__is_reference=query.is_reference)
            passing &= np.isin(keys, list(group.values_list("pk", flat=True)))
        return passing

    @cached_property
    def _detector_scores(self) -> np.ndarray:
        """Per line; not a number unless flagged. Read afresh, because a new threshold leaves no history."""
        phrases = self.index.lines["phrase"]
        scores = np.full(len(phrases), np.nan, "f4")
        if not len(phrases):
            return scores
        flagged = Detection.objects.filter(pk__gte=phrases.min(), pk__lte=phrases.max(), flagged=True)
        found = np.fromiter(
            flagged.order_by("pk").values_list("pk", "score"), [("pk", "u4"), ("score", "f4")]
        )
        here = np.isin(phrases, found["pk"])
        scores[here] = found["score"][np.searchsorted(found["pk"], phrases[here])]
        return scores

    def _sort_key(self, rows: np.ndarray) -> np.ndarray:
        index, sort = self.index, self.query.sort
        if sort in ("left", "phrase", "right"):
            return self._words_key(rows)
        if sort in ("noun", "status"):
            return index.lines[sort][rows].astype("i4")
        if sort == "score":
            return (self._detector_scores if self.query.detected else index.lines["score"])[rows]
        if is_essay_column(sort):
            values = self.essay_values(sort)
            ranks = {value: rank for rank, value in enumerate(sorted(set(values), key=natural_order))}
            return index.per_line(np.array([ranks[value] for value in values], "i4"))[rows]
        codes = index.codes[rows, list(map(parameter_for, self.view.fields)).index(sort)]
        return np.abs(np.maximum(codes, DISPUTED + 1))

    def _words_key(self, rows: np.ndarray) -> np.ndarray:
        """Contexts sort outwards from the phrase, as in any concordancer."""
        index, sort = self.index, self.query.sort
        first, last = index.spans(rows)
        key = np.zeros(len(rows), "i8")
        for step in range(SORTING_WORDS):
            at = first - 1 - step if sort == "left" else last + step if sort == "right" else first + step
            words = index.words[at]
            key *= len(index.vocabulary)
            key += np.where(at < last, words, 0) if sort == "phrase" else words
        return key


def natural_order(value: str) -> list[Any]:
    """Essay 2 comes before essay 10."""
    parts = re.split(r"([0-9]+)", value.casefold())
    return [(len(part), part) if place % 2 else part for place, part in enumerate(parts)]


def _is_in(values: np.ndarray, wanted: set[int]) -> np.ndarray:
    return np.logical_or.reduce([values == value for value in wanted])
