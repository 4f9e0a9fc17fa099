"""Columns of text as the categorical and numeric variables that models take."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self
from unicodedata import normalize

import numpy as np
import pandas as pd

from analysis.errors import Refusal

MISSING = -1
UNKNOWN = "unknown"
BANDS = 4  # a numeric variable is described by its quartiles
NOT_A_NUMBER = {"na", "n/a", "#n/a", "nan"}


@dataclass(frozen=True)
class Variable:
    """A numeric variable has `numbers` too; its levels are then bands, used only to describe it."""

    name: str
    levels: tuple[str, ...]
    codes: np.ndarray
    numbers: np.ndarray | None = None

    def take(self, rows: np.ndarray) -> Self:
        return replace(
            self, codes=self.codes[rows], numbers=None if self.numbers is None else self.numbers[rows]
        )

    def compact(self) -> Self:
        """Without the levels that no row has."""
        used = self.counts() > 0
        levels = tuple(level for level, is_used in zip(self.levels, used, strict=True) if is_used)
        return replace(self, levels=levels, codes=(np.cumsum(used) - 1)[self.codes])

    def counts(self) -> np.ndarray:
        return np.bincount(self.codes, minlength=len(self.levels))

    def named(self, codes: np.ndarray) -> np.ndarray:
        return np.array(self.levels, dtype=object)[codes]

    def filled(self, rows: np.ndarray) -> Self:
        """With the missing values among `rows` made a level of their own."""
        gaps = rows & (self.codes == MISSING)
        if not gaps.any():
            return self
        levels = self.levels if UNKNOWN in self.levels else (*self.levels, UNKNOWN)
        return replace(self, levels=levels, codes=np.where(gaps, levels.index(UNKNOWN), self.codes))


def _distinct(column: pd.Series) -> tuple[np.ndarray, list[str]]:
    codes, values = pd.factorize(column, use_na_sentinel=False)
    return codes, ["" if pd.isna(value) else str(value).strip() for value in values.tolist()]


def _in_order(name: str, codes: np.ndarray, texts: list[str], first: Sequence[str]) -> Variable:
    present = set(texts) - {""}
    levels = (*(level for level in first if level in present), *sorted(present - set(first)))
    position = {level: index for index, level in enumerate(levels)}
    return Variable(name, levels, np.array([position.get(text, MISSING) for text in texts], dtype=int)[codes])


def identifiers(column: pd.Series) -> Variable:
    return _in_order(str(column.name), *_distinct(column), first=())


def categorical(column: pd.Series, first: Sequence[str] = ()) -> Variable:
    """Spellings that differ only in letter case are one level, under the commonest of them."""
    codes, texts = _distinct(column)
    rarest_first = np.argsort(np.bincount(codes), kind="stable")
    spelling = {text.casefold(): text for text in (*(texts[i] for i in rarest_first), *first)}
    return _in_order(str(column.name), codes, [spelling[text.casefold()] for text in texts], first)


def predictor(column: pd.Series, first: Sequence[str] | None) -> Variable:
    """Numeric, in standard deviations from the mean, if the column holds three or more numbers only."""
    numbers = None if first is not None else _numbers(column)
    if numbers is None:
        return categorical(column, first or ())
    known = ~np.isnan(numbers)
    values = numbers[known]
    edges = np.unique(np.quantile(values, np.arange(1, BANDS) / BANDS, method="lower"))
    band = np.searchsorted(edges, values)
    spans = [(values[band == b].min(), values[band == b].max()) for b in range(band.max() + 1)]
    levels = tuple(f"{low:g}" if low == high else f"{low:g} to {high:g}" for low, high in spans)
    codes = np.full(len(numbers), MISSING)
    codes[known] = band
    return Variable(str(column.name), levels, codes, (numbers - values.mean()) / values.std(ddof=1))


def numbers_in(column: pd.Series) -> tuple[np.ndarray, np.ndarray]:
    """Each cell's number or NaN, and which cells hold a word instead."""
    codes, texts = _distinct(column)
    texts = ["" if text.casefold() in NOT_A_NUMBER else normalize("NFKC", text) for text in texts]
    values = np.asarray(pd.to_numeric(pd.Series(_plain_numbers(texts)), errors="coerce"), dtype=float)
    finite = np.isfinite(values)
    return np.where(finite, values, np.nan)[codes], (~finite & np.array(list(map(bool, texts)), bool))[codes]


def _plain_numbers(texts: list[str]) -> list[str]:
    """“1,500” alone could be either. One “1,5” or “1.5” in its column settles what the comma is."""
    for decimal, thousands in ((",", "."), (".", ",")):
        settling = re.compile(rf"-?(0[{decimal}]\d+|\d[\d{thousands} ]*[{decimal}](\d{{1,2}}|\d{{4,}}))")
        grouped = re.compile(rf"-?[1-9]\d{{0,2}}([{thousands} ]\d{{3}})+([{decimal}]\d+)?")
        if any(map(settling.fullmatch, texts)):
            whole = (re.sub(f"[{thousands} ]", "", t) if grouped.fullmatch(t) else t for t in texts)
            return [text.replace(decimal, ".") for text in whole]
    return texts


def _numbers(column: pd.Series) -> np.ndarray | None:
    values, is_word = numbers_in(column)
    distinct = len(np.unique(values[~np.isnan(values)]))
    if not is_word.any():
        return values if distinct > 2 else None
    if distinct > 10 and distinct > column[is_word].nunique():
        raise Refusal(
            f"The column {column.name} holds numbers, but row {column.index[is_word][0]} has "
            f"“{column[is_word].iloc[0]}”. Write a plain number there or leave the cell empty.",
            code="not_a_number",
        )
    return None
