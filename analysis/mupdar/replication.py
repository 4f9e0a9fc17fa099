"""The two summaries of R2 that Aoyama (2020) takes from R: type III tests and equal-weight means."""

from collections.abc import Iterator, Mapping

import numpy as np
from scipy import sparse

from analysis.mupdar.terms import ROUNDING, Layout, Span, Term
from analysis.mupdar.variables import Variable


def type3_hypotheses(
    span: Span, variables: Mapping[str, Variable], x: sparse.csr_array
) -> Iterator[tuple[Term, np.ndarray]]:
    """As lmerTest builds them: in the model with a column for every level, each term's estimable
    functions are made orthogonal to those of the terms that contain it. `x` has the kept columns."""
    every_level = {
        name: v if v.numbers is not None else Variable(name, ("", *v.levels), v.codes + 1)
        for name, v in variables.items()
        if v.numbers is not None or len(v.levels) > 1
    }
    terms = [term for term, columns in span.layout.columns.items() if columns]
    wide = Layout(every_level, terms)
    functions = (wide.matrix(every_level).T @ x) @ span.inverse
    functions[np.abs(functions) < ROUNDING] = 0
    position = {wide.levels_of(column): column for column in range(wide.width)}
    kept_rows = [position[span.layout.levels_of(column)] for column in span.kept.tolist()]
    numeric = {name for name, variable in variables.items() if variable.numbers is not None}

    def among_kept(chosen: list[Term]) -> np.ndarray:
        return functions[:, np.isin(span.kept, span.layout.columns_of(chosen))]

    for term in terms[1:]:
        own = among_kept([term])
        above = among_kept([t for t in terms if set(term) < set(t) and not (set(t) - set(term)) & numeric])
        if own.size and above.size:
            own = own - above @ np.linalg.solve(above.T @ above, above.T @ own)
        yield term, own[kept_rows].T


def equal_weights(
    layout: Layout, variables: Mapping[str, Variable], cells: Mapping[str, np.ndarray]
) -> sparse.csr_array:
    """One row per cell, which fixes some variables' levels. The others' levels weigh equally, and other
    numbers stay at the learners' mean."""
    size = len(next(iter(cells.values())))

    def weights(variable: Variable) -> np.ndarray:
        levels, fixed = len(variable.levels), cells.get(variable.name)
        if variable.numbers is None:
            return np.full((size, levels - 1), 1 / levels) if fixed is None else np.eye(levels)[fixed, 1:]
        if fixed is None:
            return np.full((size, 1), variable.numbers.mean())
        return (np.bincount(variable.codes, variable.numbers) / variable.counts())[fixed, None]

    parts = {name: weights(variable) for name, variable in variables.items()}
    blocks = []
    for term in layout.columns:
        block = np.ones((size, 1))
        for name in term:  # the first variable runs fastest
            block = (parts[name][:, :, None] * block[:, None, :]).reshape(size, -1)
        blocks.append(block)
    return sparse.csr_array(np.hstack(blocks))
