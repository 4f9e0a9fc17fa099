"""Checks a table of codes and turns it into integers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from unicodedata import normalize

import numpy as np
import pandas as pd

from analysis.errors import Refusal

KEY_COLUMNS = ("np_id", "essay_id", "coder")
MISSING = -1


@dataclass(frozen=True)
class Labels:
    """A column as positions in its sorted names, so that the order of rows changes no result."""

    codes: np.ndarray
    names: np.ndarray

    def __getitem__(self, rows: np.ndarray) -> Labels:
        return Labels(self.codes[rows], self.names)

    def spelled(self, rows: np.ndarray | int) -> np.ndarray:
        return self.names[self.codes[rows]]


@dataclass(frozen=True)
class Ratings:
    """One row per coder and NP."""

    item: np.ndarray  # numbers the NPs from 0
    np_id: Labels
    essay: Labels
    coder: Labels
    fields: dict[str, Labels]

    @cached_property
    def item_count(self) -> int:
        return int(self.item.max(initial=-1)) + 1

    @cached_property
    def pairs(self) -> dict[tuple[str, str], tuple[np.ndarray, np.ndarray]]:
        """For every two coders who share NPs, the rows that each has for those NPs."""
        rows = pd.DataFrame({"item": self.item, "coder": self.coder.codes}).reset_index(names="row")
        both = rows.merge(rows, on="item", suffixes=("_a", "_b"))
        both = both[both.coder_a < both.coder_b]
        return {
            (self.coder.names[shared.coder_a.iloc[0]], self.coder.names[shared.coder_b.iloc[0]]): (
                shared.row_a.to_numpy(),
                shared.row_b.to_numpy(),
            )
            for _, shared in both.groupby(["coder_a", "coder_b"])
        }

    def compared_pairs(self, field: str) -> dict[tuple[str, str], tuple[np.ndarray, np.ndarray]]:
        """`pairs`, kept to the NPs on which both coded this field."""
        coded = self.fields[field].codes != MISSING
        return {
            coders: (rows_a[both], rows_b[both])
            for coders, (rows_a, rows_b) in self.pairs.items()
            if (both := coded[rows_a] & coded[rows_b]).any()
        }


def read_ratings(
    codes: pd.DataFrame, fields: Sequence[str], not_compared: Mapping[str, str] | None = None
) -> Ratings:
    for column in (*KEY_COLUMNS, *fields):
        if column not in codes.columns:
            raise Refusal(f"The codes have no column “{column}”.", code="missing_column")
    np_id, essay, coder = (_key_labels(codes[column], any_case=column == "coder") for column in KEY_COLUMNS)
    _check_one_essay_per_np(codes, np_id, essay, coder)
    item = np.unique(essay.codes * len(np_id.names) + np_id.codes, return_inverse=True)[1]
    levels = {field: _labels(codes[field], without=(not_compared or {}).get(field, "")) for field in fields}

    first_rows = _first_rows(item * len(coder.names) + coder.codes)
    for field, labels in levels.items():
        for row in np.flatnonzero(labels.codes != labels.codes[first_rows])[:1].tolist():
            raise Refusal(
                f"Rows {codes.index[first_rows[row]]} and {codes.index[row]} are both {coder.spelled(row)}’s "
                f"codes for NP “{np_id.spelled(row)}”, but differ in {field}. Keep one of them.",
                code="conflicting_rows",
            )
    kept = np.unique(first_rows)
    return Ratings(
        item[kept],
        np_id[kept],
        essay[kept],
        coder[kept],
        {name: level[kept] for name, level in levels.items()},
    )


def _tidy(cell: object) -> str:
    return " ".join(normalize("NFKC", str(cell)).split())


def _labels(column: pd.Series, *, any_case: bool = True, without: str = "") -> Labels:
    positions, cells = pd.factorize(column)
    if cells.dtype.kind == "i" and not without:  # database keys need no tidying
        ranks = np.append(np.argsort(np.argsort(cells)), MISSING)
        return Labels(ranks[positions], np.sort(cells).astype(str).astype(object))
    spellings = [_tidy(cell) for cell in cells.tolist()]
    keys = [spelling.casefold() for spelling in spellings] if any_case else spellings
    first_spelling = dict(zip(reversed(keys), reversed(spellings), strict=True))
    distinct = sorted(first_spelling.keys() - {"", _tidy(without).casefold()})
    numbers = {key: number for number, key in enumerate(distinct)}
    # pandas gives NA the position -1, which finds the entry added at the end.
    renumbered = np.array([*(numbers.get(key, MISSING) for key in keys), MISSING])
    return Labels(renumbered[positions], np.array([first_spelling[key] for key in distinct], dtype=object))


def _key_labels(column: pd.Series, *, any_case: bool) -> Labels:
    labels = _labels(column, any_case=any_case)
    for row in column.index[labels.codes == MISSING][:1]:
        raise Refusal(f"Row {row} has no {column.name}. Fill it in or remove the row.", code="missing_id")
    return labels


def _first_rows(keys: np.ndarray) -> np.ndarray:
    """For each row, the first row that has its key."""
    _, first, inverse = np.unique(keys, return_index=True, return_inverse=True)
    return first[inverse]


def _check_one_essay_per_np(codes: pd.DataFrame, np_id: Labels, essay: Labels, coder: Labels) -> None:
    """NP ids may start again in each essay. If they do not, an NP in two essays is a slip."""

    def in_another_essay(keys: np.ndarray) -> np.ndarray:
        return essay.codes != essay.codes[_first_rows(keys)]

    strays = np.flatnonzero(in_another_essay(np_id.codes))
    if not strays.size or not in_another_essay(coder.codes).any():
        return
    if not in_another_essay(np_id.codes * len(coder.names) + coder.codes).any():
        row = int(strays[0])
        first = int(_first_rows(np_id.codes)[row])
        raise Refusal(
            f"Rows {codes.index[first]} and {codes.index[row]} put NP “{np_id.spelled(row)}” in two essays, "
            f"“{essay.spelled(first)}” and “{essay.spelled(row)}”. Correct one of them.",
            code="conflicting_rows",
        )
