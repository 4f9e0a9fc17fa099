"""How well predicted labels match the true ones."""

import numpy as np
import pandas as pd

RESAMPLES = 1000


def confusions(truth: pd.Series, predicted: pd.Series, labels: list[str]) -> pd.DataFrame:
    """Rows are true and columns predicted."""
    table = pd.crosstab(truth.to_numpy(), predicted.to_numpy())
    return table.reindex(index=labels, columns=labels, fill_value=0).rename_axis(
        index="l1", columns="predicted"
    )


def per_label(matrix: pd.DataFrame) -> pd.DataFrame:
    """Precision is undefined for a label that is never predicted, and recall for one that never occurs."""
    hits, given, true = pd.Series(np.diag(matrix), matrix.index), matrix.sum(axis=0), matrix.sum(axis=1)
    columns = {
        "essays": true,
        "precision": hits / given,
        "recall": hits / true,
        "f1": 2 * hits / (given + true),
    }
    return pd.DataFrame(columns).rename_axis("l1").reset_index()


def accuracy_interval(right: pd.Series, writers: pd.Series) -> tuple[float, float]:
    """95%, from resampling writers, since one writer's essays are right or wrong together."""
    totals = right.groupby(writers).agg(["sum", "size"]).to_numpy(dtype=float)
    if len(totals) < 5 or right.nunique() < 2:  # every resample would say the same
        return np.nan, np.nan
    random = np.random.default_rng(0)
    sums = np.array(
        [totals[random.integers(len(totals), size=len(totals))].sum(axis=0) for _ in range(RESAMPLES)]
    )
    low, high = np.quantile(sums[:, 0] / sums[:, 1], [0.025, 0.975])
    return float(low), float(high)


def guess_from(clue: pd.Series, truth: pd.Series, writers: pd.Series) -> pd.Series:
    """The commonest label among other writers' essays with the same clue, such as the same topic."""
    marks = pd.get_dummies(truth, dtype=float)
    votes = marks.groupby(clue).transform("sum") - marks.groupby([clue, writers]).transform("sum")
    return (votes + marks.mean()).idxmax(axis=1)  # the overall shares settle ties
