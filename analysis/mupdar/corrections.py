"""The check of R1 against teachers: it should match corrected forms more often than written ones."""

import numpy as np
import pandas as pd
from scipy import special

from analysis.mupdar.design import Design
from analysis.mupdar.numerics import two_proportions_z, z_p_value
from analysis.mupdar.sample import Sample
from analysis.mupdar.variables import MISSING, categorical, identifiers
from analysis.mupdar.wording import listed


def corrected_codes(frame: pd.DataFrame, design: Design, learners: Sample, notes: list[str]) -> np.ndarray:
    """Each learner row's corrected form, or MISSING."""
    forms = learners.outcome.levels
    if design.corrected not in frame:
        return np.full(len(learners), MISSING)
    given = categorical(frame[design.corrected].iloc[learners.rows], forms)
    codes = np.array([*(forms.index(f) if f in forms else MISSING for f in given.levels), MISSING])[
        given.codes
    ]
    if others := [level for level in given.levels if level not in forms]:
        lost = design.counted(np.sum((codes == MISSING) & (given.codes != MISSING)))
        notes.append(
            f"Left out of the check against teachers: {lost} corrected to {listed(others, 'or')}, which is "
            "none of the forms analysed."
        )
    return codes


def check_corrections(
    frame: pd.DataFrame, learners: Sample, predicted: np.ndarray, corrected: np.ndarray
) -> pd.DataFrame:
    """A corrected essay was read, but perhaps not for this choice; so there are two selections of essays."""
    essay = learners.clusters
    if "essay_id" in frame:
        ids = identifiers(frame["essay_id"].iloc[learners.rows])
        writers = learners.writer.codes if learners.writer else 0
        essay = writers * (len(ids.levels) + 1) + ids.codes + 1
    written, read = learners.outcome.codes, corrected != MISSING
    selections = {
        "any correction": read,
        "form corrected": read & np.isin(essay, essay[read & (corrected != written)]),
    }
    rows = [
        {
            "selection": name,
            "essays": len(np.unique(essay[rows])),
            "changed": int(np.sum(written[rows] != corrected[rows])),
            **paired_rates(written[rows] == predicted[rows], corrected[rows] == predicted[rows]),
        }
        for name, rows in selections.items()
        if rows.any()
    ]
    return pd.DataFrame(rows)


def paired_rates(before: np.ndarray, after: np.ndarray) -> dict[str, float]:
    """McNemar's exact test of two match rates on the same rows, and the unpaired z that Aoyama uses."""
    n, gained, lost = len(before), int(np.sum(after & ~before)), int(np.sum(before & ~after))
    z = two_proportions_z(after.mean(), np.array(n), before.mean(), np.array(n))
    return {
        "n": n,
        "match_written": float(before.mean()),
        "match_corrected": float(after.mean()),
        "gained": gained,
        "lost": lost,
        "p": min(1.0, 2 * special.bdtr(min(gained, lost), gained + lost, 0.5)) if gained + lost else np.nan,
        "z": float(z),
        "p_z": float(z_p_value(z)),
    }
