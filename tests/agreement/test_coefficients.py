from itertools import combinations
from string import ascii_uppercase

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import cohen_kappa_score

from analysis.agreement import (
    agreement_table,
    confusion_matrix,
    confusion_table,
    level_table,
    pair_table,
    paired_codes,
)
from analysis.errors import Refusal

# Krippendorff (2011), "Computing Krippendorff's Alpha-Reliability": four observers, twelve units.
KRIPPENDORFF = ["123321412...", "1233224125.3", ".3332342251.", "12332441251."]


def codes_of(*coders, per_essay=2):
    """A string or list per coder, with a level per NP and a dot for a missing code."""
    rows = [
        (f"np{item}", f"essay{item // per_essay}", ascii_uppercase[coder], "" if level == "." else level)
        for coder, levels in enumerate(coders)
        for item, level in enumerate(levels)
    ]
    return pd.DataFrame(rows, columns=["np_id", "essay_id", "coder", "field"])


def agreement(codes, **options):
    return agreement_table(codes, ["field"], **{"resamples": 200, **options}).iloc[0]


def test_krippendorffs_example_with_missing_codes():
    row = agreement(codes_of(*KRIPPENDORFF))
    assert (row.n, row.left_out) == (11, 1)
    assert row.alpha == pytest.approx(0.743, abs=5e-4)
    # From irrCAC, on the eleven units that have two codes.
    assert [row.percent, row.fleiss_kappa, row.ac1] == pytest.approx([81.818182, 0.76248313, 0.77515171])


def test_wikipedias_example_of_fleiss_kappa():
    votes = [
        *([0, 0, 0, 0, 14], [0, 2, 6, 4, 2], [0, 0, 3, 5, 6], [0, 3, 9, 2, 0], [2, 2, 8, 1, 1]),
        *([7, 7, 0, 0, 0], [3, 2, 6, 3, 0], [2, 5, 3, 2, 2], [6, 5, 2, 1, 0], [0, 2, 2, 3, 7]),
    ]
    coders = np.transpose([np.repeat(list("vwxyz"), counts) for counts in votes])
    assert agreement(codes_of(*coders)).fleiss_kappa == pytest.approx(0.210, abs=5e-4)


def test_cohens_kappa_is_scikit_learns_for_each_pair_and_their_mean_overall():
    expected = [
        cohen_kappa_score(*zip(*(both for both in zip(a, b, strict=True) if "." not in both), strict=True))
        for a, b in combinations(KRIPPENDORFF, 2)
    ]
    codes = codes_of(*KRIPPENDORFF)
    assert list(pair_table(codes, ["field"]).cohen_kappa) == pytest.approx(expected)
    assert agreement(codes).cohen_kappa == pytest.approx(np.mean(expected))


def test_pairs_who_share_nothing_or_never_vary_stay_out_of_the_mean():
    row = agreement(codes_of("xxyy..", "xyyyxx", "....xx"))
    assert row.cohen_kappa == pytest.approx(0.5)
    assert "undefined for 1 of 2 pairs" in row.note


def test_one_level_throughout_leaves_kappa_and_alpha_undefined():
    row = agreement(codes_of("xxxxx.", "xxx.xx", "xxxx.."))
    assert (row.percent, row.ac1) == (100, 1)
    assert row.filter(regex="kappa|alpha").isna().all()
    assert "undefined" in row.note


@pytest.mark.parametrize("coders", [("xy..", "..xy"), ("xyxy",), ("....", "....")])
def test_no_overlap_leaves_everything_undefined(coders):
    codes = codes_of(*coders)
    row = agreement(codes)
    assert (row.n, row.left_out) == (0, 4)
    assert row["percent":"ac1_high"].isna().all()
    assert all(table(codes, ["field"]).empty for table in (pair_table, level_table, confusion_table))


def test_a_level_set_by_rule_is_not_compared_but_is_otherwise_a_value():
    codes = codes_of(["none", "none", "n/a", "x"], ["None", "x", "n/a", None])
    assert agreement(codes).n == 3
    assert agreement(codes, not_compared={"field": "none"}).n == 1


def test_case_spaces_order_and_repeated_rows_change_nothing():
    clean = codes_of("xyzxyzxx", "xyyxzzxy")
    untidy = clean.assign(coder=clean.coder.str.lower() + " ", field=" " + clean.field.str.upper())
    mixed = pd.concat([clean[::2], untidy[1::2], untidy[:3]]).sample(frac=1, random_state=0)
    pd.testing.assert_series_equal(agreement(mixed), agreement(clean))


def test_np_ids_may_start_again_in_each_essay():
    codes = codes_of("xyzxyzxx", "xyyxzzxy")
    pd.testing.assert_series_equal(agreement(codes.assign(np_id=[1, 2] * 8)), agreement(codes))


@pytest.mark.parametrize(
    ("column", "value", "message"),
    [
        ("coder", "a", "Rows 1 and 5 are both A’s codes for NP “np1”, but differ in field"),
        ("coder", " ", "Row 5 has no coder"),
        ("essay_id", "essay1", "Rows 1 and 5 put NP “np1” in two essays"),
    ],
)
def test_a_slip_in_the_ids_is_refused(column, value, message):
    codes = codes_of("xyxy", "xxxy")
    codes.loc[5, column] = value
    with pytest.raises(Refusal, match=message):
        agreement(codes)


def test_free_text_is_named_and_not_compared():
    notes = [f"note {number}" for number in range(300)]
    assert agreement(codes_of(notes, notes)).note.startswith("Not compared")


def test_a_levels_alpha_is_that_of_the_level_against_the_rest():
    codes = codes_of(*KRIPPENDORFF)
    for row in level_table(codes, ["field"]).itertuples():
        against_rest = codes.field.where(codes.field.isin(["", row.level]), "rest")
        assert row.alpha == pytest.approx(agreement(codes.assign(field=against_rest)).alpha)


def test_specific_agreement_is_the_share_of_a_levels_codes_that_were_matched():
    levels = level_table(codes_of("xxxy", "xxyy"), ["field"])
    assert list(levels.percent) == pytest.approx([100 * 4 / 5, 100 * 2 / 3])


def test_a_confusion_matrix_is_square_and_leads_to_its_nps():
    codes = codes_of("xxxy.", "xxzyy")
    paired = paired_codes(codes, "field")
    assert confusion_matrix(paired).to_numpy().tolist() == [[2, 0, 1], [0, 1, 0], [0, 0, 0]]
    assert list(paired.np_id[paired.level_b == "z"]) == ["np2"]
    cells = confusion_table(codes, ["field"])[["level_a", "level_b", "n"]]
    assert cells.to_numpy().tolist() == [["x", "x", 2], ["x", "z", 1], ["y", "y", 1]]
