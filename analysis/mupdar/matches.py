"""Written against predicted forms: confusion matrices, match rates, sensitivity and bias.

R1's prediction is the standard and the writer is judged by it, as in Aoyama (2020): precision is the
share of a written form that R1 expected, and recall the share of an expected form that was written.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import special

from analysis.mupdar.numerics import holm, ratio, t_p_value, two_proportions_z, z_p_value
from analysis.mupdar.sample import Sample
from analysis.mupdar.variables import Variable

CLEAR_MARGIN = 0.2  # with two forms, the middle ground then runs from 40% to 60%


@dataclass(frozen=True)
class Choices:
    """Natives, as one group with cross-validated predictions, followed by the learners."""

    group: Variable
    writer: Variable | None
    written: Variable
    predicted: np.ndarray

    def confusion(self, unit: np.ndarray) -> np.ndarray:
        """Counts by unit, written form and predicted form."""
        k = len(self.written.levels)
        cells = (unit * k + self.written.codes) * k + self.predicted
        return np.bincount(cells, minlength=(unit.max() + 1) * k * k).reshape(-1, k, k)


def choices(natives: Sample, held_out: np.ndarray, learners: Sample, predicted: np.ndarray) -> Choices:
    def stacked(first: Variable, second: Variable) -> Variable:
        codes = np.concatenate([first.codes, second.codes + len(first.levels)])
        return Variable(first.name, first.levels + second.levels, codes)

    name, *others = natives.group.levels
    if others or name in learners.group.levels:
        name = "Reference group"
    group = stacked(Variable(natives.group.name, (name,), np.zeros(len(natives), dtype=int)), learners.group)
    writer = stacked(natives.writer, learners.writer) if natives.writer and learners.writer else None
    forms = np.concatenate([natives.outcome.codes, learners.outcome.codes])
    written = Variable(natives.outcome.name, natives.outcome.levels, forms)
    return Choices(group, writer, written, np.concatenate([held_out, predicted]))


def match_tables(data: Choices) -> dict[str, pd.DataFrame]:
    groups, forms = data.group.levels, data.written.levels
    counts = data.confusion(data.group.codes)
    cells = pd.MultiIndex.from_product([groups, forms, forms], names=["l1", "written", "predicted"])
    by_form = pd.MultiIndex.from_product([groups, forms], names=["l1", "form"]).to_frame(index=False)

    clusters = np.arange(len(data.predicted)) if data.writer is None else data.writer.codes
    unit, units = pd.factorize(clusters * len(groups) + data.group.codes, sort=True)
    unit_writer, unit_group = np.divmod(units, len(groups))
    rates = _match_rates(data, unit, unit_group)
    tables = {
        "match_rates": rates,
        "match_comparisons": compare_rates(rates),
        "confusion": cells.to_frame(index=False).assign(n=counts.ravel()),
        "precision_recall": by_form.assign(**precision_recall(counts)),
        "sensitivity": by_form.assign(**sensitivity(counts)),
    }
    if data.writer:
        keys = {
            "writer_id": data.writer.named(unit_writer).repeat(len(forms)),
            "l1": data.group.named(unit_group).repeat(len(forms)),
            "form": forms * len(units),
        }
        tables["sensitivity_by_writer"] = pd.DataFrame({**keys, **sensitivity(data.confusion(unit))})
    return tables


def acceptable_forms(p: np.ndarray) -> np.ndarray:
    """Per row, the most probable form and those nearly as probable."""
    return p > p.max(axis=1, keepdims=True) - CLEAR_MARGIN


def middle_ground(data: Choices, p: np.ndarray) -> pd.DataFrame:
    """Match rates that hold no one to R1's favourite where it has no clear one (Gries & Deshors 2020)."""
    acceptable, group = acceptable_forms(p), data.group.codes
    clear, fine = acceptable.sum(axis=1) == 1, acceptable[np.arange(len(p)), data.written.codes]
    n, n_clear = np.bincount(group), np.bincount(group, clear)
    columns = {
        "l1": data.group.levels,
        "n": n,
        "open": 1 - n_clear / n,
        "match": np.bincount(group, data.written.codes == data.predicted) / n,
        "match_clear": ratio(np.bincount(group, clear & fine), n_clear),
        "acceptable": np.bincount(group, fine) / n,
    }
    return pd.DataFrame(columns)


def precision_recall(counts: np.ndarray) -> dict[str, np.ndarray]:
    hits, written, predicted = _margins(counts)
    return {
        "written": written,
        "predicted": predicted,
        "precision": ratio(hits, written),
        "recall": ratio(hits, predicted),
    }


def sensitivity(counts: np.ndarray) -> dict[str, np.ndarray]:
    """d′ and C per form: the signal is that R1 expects the form, and a "yes" that the writer used it."""
    hits, written, signal = _margins(counts)
    noise = counts.sum(axis=(1, 2)).repeat(counts.shape[1]) - signal
    false_alarms = written - hits
    defined = np.where((signal > 0) & (noise > 0), 1.0, np.nan)
    z_hit = special.ndtri((hits + 0.5) / (signal + 1)) * defined
    z_false = special.ndtri((false_alarms + 0.5) / (noise + 1))
    return {
        "n_signal": signal,
        "hits": hits,
        "n_noise": noise,
        "false_alarms": false_alarms,
        "d_prime": z_hit - z_false,
        "c": -(z_hit + z_false) / 2,
    }


def compare_rates(rates: pd.DataFrame) -> pd.DataFrame:
    """Each pair of groups, by the usual z test on rows and by Welch's t on writer-clustered errors."""
    a, b = np.triu_indices(len(rates), 1)
    name, n, rate, se, df = (rates[column].to_numpy() for column in ("l1", "n", "match", "se", "df"))
    difference = rate[a] - rate[b]
    z = two_proportions_z(rate[a], n[a], rate[b], n[b])
    variance = se[a] ** 2 + se[b] ** 2
    welch_df = ratio(variance**2, se[a] ** 4 / df[a] + se[b] ** 4 / df[b])
    p = t_p_value(ratio(difference, np.sqrt(variance)), welch_df)
    pairs = {"first": name[a], "second": name[b], "difference": difference}
    return pd.DataFrame({**pairs, "z": z, "p_z": z_p_value(z), "p": p, "p_adjusted": holm(p)})


def _margins(counts: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    return counts.diagonal(axis1=1, axis2=2).ravel(), counts.sum(axis=2).ravel(), counts.sum(axis=1).ravel()


def _match_rates(data: Choices, unit: np.ndarray, unit_group: np.ndarray) -> pd.DataFrame:
    match, group = data.written.codes == data.predicted, data.group.codes
    n, units = np.bincount(group), np.bincount(unit_group)
    rate = np.bincount(group, match) / n
    df = np.where(units > 1, units - 1, np.nan)
    se = np.sqrt(np.bincount(unit_group, np.bincount(unit, match - rate[group]) ** 2) * units / df) / n
    margin = special.stdtrit(df, 0.975) * se
    columns = {
        "l1": data.group.levels,
        "is_reference": ["yes"] + ["no"] * (len(n) - 1),
        "n": n,
        "writers": units if data.writer else np.nan,
        "match": rate,
        "se": se,
        "df": df,
        "lower": np.maximum(rate - margin, 0),
        "upper": np.minimum(rate + margin, 1),
    }
    return pd.DataFrame(columns)
