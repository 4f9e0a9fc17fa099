"""Which levels coders confuse, and on which NPs."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from analysis.agreement.ratings import read_ratings
from analysis.agreement.tables import categorical_fields

_CELL = ["coder_a", "coder_b", "level_a", "level_b"]


def paired_codes(
    codes: pd.DataFrame, field: str, *, not_compared: Mapping[str, str] | None = None
) -> pd.DataFrame:
    """A row per NP and pair of its coders: the NPs behind each cell of a confusion matrix."""
    ratings = read_ratings(codes, [field], not_compared)
    a, b = np.hstack([np.empty((2, 0), int), *ratings.compared_pairs(field).values()])
    coder, level = ratings.coder, ratings.fields[field]
    columns = [(ratings.np_id, a), (ratings.essay, a), (coder, a), (coder, b), (level, a), (level, b)]
    spelled = (labels.spelled(rows) for labels, rows in columns)
    return pd.DataFrame(dict(zip(["np_id", "essay_id", *_CELL], spelled, strict=True)))


def confusion_matrix(paired: pd.DataFrame) -> pd.DataFrame:
    """A square table of counts from any rows of `paired_codes`, with coder A's levels down the side."""
    levels = sorted({*paired.level_a, *paired.level_b}, key=str.casefold)
    return pd.crosstab(paired.level_a, paired.level_b).reindex(index=levels, columns=levels, fill_value=0)


def confusion_table(
    codes: pd.DataFrame, fields: Sequence[str], *, not_compared: Mapping[str, str] | None = None
) -> pd.DataFrame:
    """The filled cells of the matrices of all fields and pairs, a row each."""
    ratings = read_ratings(codes, fields, not_compared)
    rows = []
    for field in categorical_fields(ratings):
        level = ratings.fields[field]
        for coders, (rows_a, rows_b) in ratings.compared_pairs(field).items():
            cells = level.codes[rows_a] * len(level.names) + level.codes[rows_b]
            for cell, n in zip(*np.unique(cells, return_counts=True), strict=True):
                rows.append((field, *coders, *level.names[list(divmod(cell, len(level.names)))], n))
    return pd.DataFrame(rows, columns=["field", *_CELL, "n"])
