"""Whether L1 groups also differ in topic, level, corpus or length, which would pass for effects of L1."""

import numpy as np
import pandas as pd
from scipy import special  # scipy.stats takes longer to load than a profile takes to make

from analysis.corpus.outcome import listed

LEAST_ESSAYS = 5  # in a group that is compared
STRONG = 0.3  # Cramér's V, or eta for length
ALPHA = 0.05
LENGTH_RATIO = 1.2  # of the longest median to the shortest; with a set length, η alone can be large
COLUMNS = ["variable", "essays", "measure", "strength", "p", "confounded"]
_NOUNS = {"topic": "topic", "proficiency": "level", "source": "corpus"}


def confounds(essays: pd.DataFrame) -> tuple[pd.DataFrame, list[str]]:
    """A row for each variable that can be checked, and the warnings."""
    essays = essays[essays["l1"] != ""]
    groups = essays["l1"].nunique()
    essays = essays[essays.groupby("l1")["l1"].transform("size") >= LEAST_ESSAYS]
    rows, warnings = [], []
    if essays["l1"].nunique() < 2:
        if groups > 1:
            warnings.append(
                f"Fewer than two L1 groups have {LEAST_ESSAYS} essays, so it could not be checked whether "
                "the groups are comparable."
            )
        return pd.DataFrame(columns=COLUMNS), warnings
    for column, noun in _NOUNS.items():
        # Natives have no learner's level, so counting them would raise the alarm in every study.
        compared = essays[~essays["is_reference"]] if column == "proficiency" else essays
        known = compared[compared[column] != ""]
        table = pd.crosstab(known["l1"], known[column])
        if min(table.shape) > 1:
            strength, p = cramers_v(table.to_numpy())
            rows.append((noun, len(known), "Cramér’s V", strength, p, strength >= STRONG and p < ALPHA))
            if rows[-1][-1]:
                warnings.append(f"L1 is confounded with {noun} (V = {strength:.2f}). {_example(table, noun)}")
        unknown = sorted(set(compared["l1"]) - set(known["l1"]))
        if unknown and len(known) and column != "source":
            warnings.append(f"No {noun} is given for {listed(unknown)}, so that could not be compared.")
    strength, p = _eta(np.log1p(essays["words"]), essays["l1"])
    medians = essays.groupby("l1")["words"].median().sort_values()
    differs = strength >= STRONG and p < ALPHA and bool(medians.iloc[-1] >= LENGTH_RATIO * medians.iloc[0])
    rows.append(("length", len(essays), "η", strength, p, differs))
    if differs:
        warnings.append(
            f"L1 is confounded with length (η = {strength:.2f}). The median essay has {medians.iloc[0]:,.0f} "
            f"words for {medians.index[0]} and {medians.iloc[-1]:,.0f} for {medians.index[-1]}."
        )
    return pd.DataFrame(rows, columns=COLUMNS), warnings


def cramers_v(table: np.ndarray) -> tuple[float, float]:
    """With Bergsma's correction, without which many small topics would look like a strong link."""
    n, (rows, columns) = table.sum(), table.shape
    expected = np.outer(table.sum(axis=1), table.sum(axis=0)) / n
    chi2, freedom = ((table - expected) ** 2 / expected).sum(), (rows - 1) * (columns - 1)
    excess = max(0.0, chi2 / n - freedom / (n - 1))
    room = min(size - (size - 1) ** 2 / (n - 1) for size in table.shape) - 1
    return (min(1.0, float(np.sqrt(excess / room))) if room > 1e-9 else 0.0), float(
        special.chdtrc(freedom, chi2)
    )


def _eta(values: pd.Series, groups: pd.Series) -> tuple[float, float]:
    if values.nunique() < 2:
        return 0.0, 1.0
    between = ((values.groupby(groups).transform("mean") - values.mean()) ** 2).sum()
    share = min(1.0, between / ((values - values.mean()) ** 2).sum())
    k, n = groups.nunique(), len(values)
    return float(np.sqrt(share)), float(special.betaincc((k - 1) / 2, (n - k) / 2, share))  # the F test


def _example(table: pd.DataFrame, noun: str) -> str:
    shared = table.loc[:, (table > 0).sum() > 1].sum(axis=1)
    if alone := list(shared.index[shared == 0]):
        return f"{listed(alone)} share{'s' * (len(alone) == 1)} no {noun} with any other group."
    own = table.div(table.sum(axis=1), axis=0).to_numpy()
    others = (table.sum() - table).to_numpy()
    others = others / others.sum(axis=1, keepdims=True)
    surplus = (own - others) * table.sum(axis=1).to_numpy()[:, None]  # in essays, so no tiny group is quoted
    row, column = np.unravel_index(surplus.argmax(), table.shape)
    return (
        f"“{table.columns[column][:80]}” has {own[row, column]:.0%} of the {table.index[row]} essays and "
        f"{others[row, column]:.0%} of the others."
    )
