"""Treatment-coded model matrices, ordered and named as R does, and the columns that depend on others."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from math import prod

import numpy as np
from scipy import linalg, sparse

from analysis.mupdar.variables import Variable

Term = tuple[str, ...]  # variable names; () is the intercept
ALIASED = 1e-9  # a column is aliased if earlier ones leave less than this share of its sum of squares
ROUNDING = 1e-6


class Layout:
    """Where each term's columns stand."""

    def __init__(self, variables: Mapping[str, Variable], terms: Sequence[Term]) -> None:
        self._suffixes = {name: v.levels[1:] if v.numbers is None else ("",) for name, v in variables.items()}
        self.columns: dict[Term, range] = {}
        self.width = 0
        for term in terms:
            size = prod(len(self._suffixes[name]) for name in term)
            self.columns[term] = range(self.width, self.width + size)
            self.width += size

    @cached_property
    def names(self) -> np.ndarray:
        names = [
            ":".join(reversed(parts)) or "(Intercept)"
            for term in self.columns
            for parts in product(*([name + end for end in self._suffixes[name]] for name in reversed(term)))
        ]
        return np.array(names, dtype=object)

    def levels_of(self, column: int) -> tuple[tuple[str, str], ...]:
        """The variables of a column's term, each with its level; a numeric one has none."""
        term, columns = next(item for item in self.columns.items() if column in item[1])
        place, levels = column - columns.start, []
        for name in term:
            place, level = divmod(place, len(self._suffixes[name]))
            levels.append((name, self._suffixes[name][level]))
        return tuple(levels)

    def described(self, column: int) -> str:
        """A column as a sentence names it."""
        parts = [f"{name} = {level}" if level else name for name, level in self.levels_of(column)]
        return " with ".join(parts) or "the intercept"

    def columns_of(self, terms: Sequence[Term]) -> np.ndarray:
        return np.array([column for term in terms for column in self.columns[term]], dtype=int)

    def matrix(
        self, variables: Mapping[str, Variable], terms: Sequence[Term] | None = None
    ) -> sparse.csr_array:
        """All columns, of which those outside `terms` stay 0. A term has at most one entry per row."""
        size = len(next(iter(variables.values())).codes)
        entries = []
        for term in self.columns if terms is None else terms:
            parts = [variables[name] for name in term]
            active = np.ones(size, dtype=bool)
            for part in parts:
                if part.numbers is None:
                    active &= part.codes > 0
            rows = np.flatnonzero(active).astype(np.int32)
            columns, values = np.full(len(rows), self.columns[term].start, dtype=np.int32), np.ones(len(rows))
            stride = 1
            for part in parts:
                if part.numbers is None:
                    columns += stride * (part.codes[rows] - 1)
                    stride *= len(part.levels) - 1
                else:
                    values *= part.numbers[rows]
            entries.append((values, rows, columns))
        values, rows, columns = (np.concatenate(part) for part in zip(*entries, strict=True))
        return sparse.csr_array((values, (rows, columns)), shape=(size, self.width))


def independent_columns(gram: np.ndarray, columns: np.ndarray, block: int = 96) -> np.ndarray:
    """Those of `columns` that do not depend on earlier ones: a Cholesky factorisation that skips."""
    columns = columns[gram[columns, columns] > 0]
    left = gram[np.ix_(columns, columns)]
    floor = ALIASED * left.diagonal()
    factor = np.zeros_like(left)
    kept: list[int] = []
    for start in range(0, len(columns), block):
        stop, before = min(start + block, len(columns)), len(kept)
        panel = left[start:stop, start:] - factor[:before, start:stop].T @ factor[:before, start:]
        for column in range(start, stop):
            recent = factor[before : len(kept), column:]
            row = panel[column - start, column - start :] - recent[:, 0] @ recent
            if row[0] > floor[column]:
                factor[len(kept), column:] = row / np.sqrt(row[0])
                kept.append(column)
    return columns[kept]


@dataclass(frozen=True)
class Span:
    """A model's column space: its kept columns, and every column as a combination of them."""

    layout: Layout
    kept: np.ndarray
    inverse: np.ndarray  # of the kept columns' Gram matrix
    recipe: np.ndarray  # kept × all columns

    @classmethod
    def of(cls, layout: Layout, gram: np.ndarray, kept: np.ndarray) -> Span:
        factor = linalg.cho_factor(gram[np.ix_(kept, kept)])
        dropped = np.setdiff1d(np.arange(layout.width), kept)
        recipe = np.zeros((len(kept), layout.width))
        recipe[np.arange(len(kept)), kept] = 1
        recipe[:, dropped] = linalg.cho_solve(factor, gram[np.ix_(kept, dropped)])
        recipe[np.abs(recipe) < ROUNDING] = 0
        return cls(layout, kept, linalg.cho_solve(factor, np.eye(len(kept))), recipe)

    def estimable(self, contrasts: sparse.csr_array) -> np.ndarray:
        return np.abs(contrasts[:, self.kept] @ self.recipe - contrasts).max(axis=1) < 100 * ROUNDING

    def type2_hypothesis(self, term: Term) -> tuple[np.ndarray, np.ndarray]:
        """Q′X, for an orthonormal basis Q of what `term` adds to all terms that do not contain it.

        Only the coefficients of containing terms enter it, so it is worked out on those alone and
        returned with their positions among the kept columns.
        """
        containing = self.layout.columns_of([t for t in self.layout.columns if set(term) <= set(t)])
        inside = np.flatnonzero(np.isin(self.kept, containing))
        recipe = self.recipe[inside]
        own, metric = recipe[:, self.layout.columns[term]], self.inverse[np.ix_(inside, inside)]
        # A dropped column of another term can reach into the containing terms; it is held fixed too.
        reach = np.delete(recipe, containing, axis=1)
        reach = reach[:, reach.any(axis=0)]
        held = _basis(reach)
        added = _basis(own - held @ (held.T @ own))
        if not added.size:
            return np.empty((0, len(inside))), inside
        both = np.hstack([held, added])
        solved = linalg.cho_solve(linalg.cho_factor(metric), both)
        orthonormal = linalg.solve_triangular(
            linalg.cholesky(both.T @ solved, lower=True), solved.T, lower=True
        )
        return orthonormal[held.shape[1] :], inside


def _basis(columns: np.ndarray) -> np.ndarray:
    vectors, lengths, _ = np.linalg.svd(columns, full_matrices=False)
    return vectors[:, lengths > 10 * ROUNDING]
