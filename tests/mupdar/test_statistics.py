import json

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from analysis.mupdar import Design, analyse
from analysis.mupdar.corrections import paired_rates
from analysis.mupdar.matches import compare_rates, precision_recall, sensitivity
from analysis.mupdar.numerics import holm
from analysis.mupdar.r1 import deviations

# Aoyama (2020), Chinese and Japanese: rows written, columns predicted, in the order DA, IA, ZA.
THESIS = np.array([[[153, 32, 36], [23, 64, 7], [76, 54, 350]], [[213, 29, 48], [12, 56, 4], [91, 66, 314]]])


def test_precision_and_recall_are_the_published_ones():
    assert_allclose(THESIS.trace(axis1=1, axis2=2) / THESIS.sum(axis=(1, 2)), [0.71, 0.70], atol=0.005)
    scores = precision_recall(THESIS)
    assert_allclose(scores["precision"][[1, 4]], [0.68, 0.78], atol=0.005)
    assert_allclose(scores["recall"][[1, 4]], [0.43, 0.37], atol=0.005)


def test_match_rates_compare_as_published():
    n = THESIS.sum(axis=(1, 2))
    rates = {"l1": ["Chinese", "Japanese"], "n": n, "match": THESIS.trace(axis1=1, axis2=2) / n}
    comparison = compare_rates(pd.DataFrame({**rates, "se": np.nan, "df": np.nan}))
    assert_allclose(comparison[["z", "p_z"]], [[0.59, 0.56]], atol=0.005)


def test_the_teachers_check_gives_the_published_z():
    rates = paired_rates(np.arange(462) < 324, np.arange(462) < 336)  # 70% and 73%
    assert rates["z"] == pytest.approx(0.87, abs=0.005)
    assert rates["p"] == pytest.approx(2 * 0.5**12)  # the same pairs, all twelve changes one way


def test_sensitivity_and_bias_of_the_published_matrices():
    scores = sensitivity(THESIS)
    assert_allclose(scores["d_prime"][[2, 4]], [1.681, 1.647], atol=5e-4)
    assert_allclose(scores["c"][[2, 4]], [-0.384, 1.151], atol=5e-4)


def test_a_deviation_is_0_on_a_match_and_a_tie_goes_to_the_first_form():
    p = np.array([[0.7, 0.1, 0.2], [0.7, 0.1, 0.2], [0.4, 0.4, 0.2]])
    assert_allclose(deviations(p, np.array([1, 0, 1])), [0.4, 0, 0.1])


def test_holm_counts_only_the_tests_made():
    assert_allclose(holm(np.array([0.04, np.nan, 0.01, 0.03])), [0.06, np.nan, 0.03, 0.06])


def test_the_vif_of_two_flags_follows_from_their_correlation(coded):
    table = coded[(coded.l1 == "English") | ((coded.l1 == "Chinese") & (coded.form == "DA"))]
    result = analyse(table.drop(columns="essay_id"), Design("form", "l1", "English", ("number", "noun_type")))
    learners = table[table.l1 == "Chinese"]
    r = np.corrcoef(learners.number == "plural", learners.noun_type == "proper")[0, 1]
    assert_allclose(result.tables["r2_vif"].gvif, [1 / (1 - r**2)] * 2)


def test_two_forms_also_get_the_signed_score(coded, design):
    table = analyse(coded[coded.form != "IA"], design).tables["predictions"]
    assert_allclose(table.signed_deviation, table.deviation * np.where(table.form == "ZA", 1, -1), atol=1e-12)


def test_progress_runs_from_nothing_to_everything(coded, design):
    calls = []
    analyse(coded, design, lambda done, total, message: calls.append(done / total))
    assert calls == pytest.approx(np.linspace(0, 1, len(calls)))


def test_a_design_survives_json(design):
    assert Design.from_data(json.loads(json.dumps(design.to_data()))) == design
