"""The thesis's method against R's answers, which reference/mupdar.R made from the simulated tables."""

import gzip
import json
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal

from analysis.mupdar import analyse
from analysis.mupdar.r2 import R2

TOLERANCES = {
    **dict.fromkeys(["estimate", "mean", "raw_mean", "excess", "observed", "expected"], (0, 1e-5)),
    **dict.fromkeys(["p", "p_bonferroni", "r2_marginal", "r2_conditional", "lower", "upper"], (0, 1e-4)),
    **dict.fromkeys(["se", "var_residual"], (1e-4, 0)),
    **dict.fromkeys(["df", "den_df"], (1e-3, 0)),
    **dict.fromkeys(["n", "rank", "num_df"], (0, 0)),
    **dict.fromkeys(["aic", "bic"], (0, 2e-3)),
    "loglik": (0, 1e-3),
    "var_writer": (0, 1e-7),
}
FIT = ["rank", "loglik", "aic", "bic", "var_writer", "var_residual", "r2_marginal", "r2_conditional"]
CELL = ["predictor", "level", "l1", "form"]


@pytest.fixture(scope="module", params=["thesis_size", "balanced"])
def case(request, read_simulated, reference_folder, design):
    answers = json.loads(gzip.decompress((reference_folder / f"{request.param}.json.gz").read_bytes()))
    table = read_simulated(request.param)
    result = analyse(table, replace(design, extras=("expected-form",)))
    # The stored R2 answers rest on the penalised R1, so the thesis's summaries are asked of its deviations.
    summaries = R2(result.samples[1], result["predictions"]["deviation"].to_numpy(), []).full_model(
        thesis=True
    )
    thesis = analyse(table, replace(design, preset="thesis"))
    return SimpleNamespace(r=answers, thesis=thesis, summaries=summaries, **result.tables)


def assert_close(ours, theirs, columns):
    assert len(ours) == len(theirs) > 0
    for column in columns:
        relative, absolute = TOLERANCES[column]
        assert_allclose(ours[column], theirs[column].astype(float), relative, absolute, err_msg=column)


def assert_cells_close(ours, by_predictor, columns):
    theirs = pd.DataFrame([{"predictor": name, **row} for name, rows in by_predictor.items() for row in rows])
    ours = ours[ours["predictor"].isin(by_predictor)]
    assert_close(ours.sort_values(CELL), theirs.sort_values(CELL), columns)


def assert_tests_close(ours, rows):
    theirs = pd.DataFrame(rows)
    assert list(ours["term"]) == list(theirs["term"])
    assert_close(ours, theirs, ["num_df", "den_df", "p"])
    scale = np.maximum(1, theirs["f"]).to_numpy()
    assert_allclose(ours["f"] / scale, theirs["f"] / scale, rtol=0, atol=1e-4)


def test_r1_fit_and_cross_validation(case):
    r, fit = case.r["r1"]["symmetric"], case.r1_fit.iloc[0]
    assert fit["objective"] == pytest.approx(r["objective"], abs=1e-6)
    for figure in ("mcfadden_r2", "c", "accuracy"):
        assert fit[figure] == pytest.approx(r[figure], abs=1e-4)
    assert list(case.r1_folds["n"]) == r["cv"]["rows"]
    assert_allclose(case.r1_folds["accuracy"], r["cv"]["accuracy"], atol=1e-11)
    assert_allclose(fit[["cv_accuracy", "cv_sd"]], [r["cv"]["mean"], r["cv"]["sd"]], atol=1e-11)


def test_r1_coefficients(case):
    table = case.r1_coefficients
    for form, theirs in case.r["r1"]["symmetric"]["coefficients"].items():
        assert list(table["predictor"] + table["level"]) == list(theirs)
        assert_allclose(table[f"b_{form}"], list(theirs.values()), rtol=0, atol=1e-4)


def test_predictions_and_deviations(case):
    rows = case.r["rows"]
    assert list(case.predictions["np_id"].astype(int)) == rows["np_id"]
    assert list(case.predictions["predicted"]) == rows["predicted"]
    assert_allclose(case.predictions["deviation"], rows["deviation"], rtol=0, atol=1e-5)
    for form, theirs in rows["probabilities"]["symmetric"].items():
        assert_allclose(case.predictions[f"p_{form}"], theirs, rtol=0, atol=1e-5)


def test_confusion_matrices(case):
    learners = case.confusion[case.confusion["l1"] != "English"]
    assert len(learners) == 18
    for l1, written, predicted, n in learners.itertuples(index=False):
        assert n == case.r["r1"]["symmetric"]["learners"][l1]["confusion"][written][predicted]


def test_excess_use(case):
    columns = ["n", "observed", "expected", "excess", "se", "df"]
    assert_cells_close(case.excess_use, case.r["excess_use"], columns)
    large = {
        name: [c for c in cells if c["n"] >= 30 and c["n"] * min(c["expected"], 1 - c["expected"]) >= 5]
        for name, cells in case.r["excess_use"].items()
    }
    assert_cells_close(case.excess_use.dropna(subset="p"), large, ["p"])


def test_r2_candidates(case):
    theirs = pd.DataFrame(case.r["r2"]["candidates"]).T
    assert list(case.r2_candidates["model"]) == list(theirs.index)
    assert_close(case.r2_candidates, theirs, FIT)


def test_r2_full_model(case):
    full, ours = case.r["r2"]["full"], case.r2_coefficients
    assert_close(case.r2_fit, pd.DataFrame([full]), FIT)
    assert list(ours.loc[ours["estimate"].isna(), "term"]) == full["dropped"]
    theirs = pd.DataFrame(full["coefficients"])
    assert list(ours.dropna()["term"]) == list(theirs["term"])
    assert_close(ours.dropna(), theirs, ["estimate", "se", "df", "p"])


def test_r2_type2_tests(case):
    assert_tests_close(case.r2_tests, case.r["r2"]["full"]["type2"])


def test_r2_type3_tests(case):
    assert_tests_close(
        case.summaries["r2_tests"].dropna(), [t for t in case.r["r2"]["full"]["type3"] if t["f"]]
    )


def test_r2_equal_weight_means_and_which_exist(case):
    theirs = {name: part["means"] for name, part in case.r["r2"]["full"]["emmeans"].items()}
    assert_cells_close(case.summaries["r2_equal_means"], theirs, ["mean", "se", "df", "lower", "upper"])


def test_r2_on_the_expected_form(case):
    r, ours = case.r["r2"]["expected_form"], case.r2_expected_coefficients.dropna()
    assert_close(case.r2_expected_fit, pd.DataFrame([r]), FIT)
    assert list(ours["term"]) == [row["term"] for row in r["coefficients"]]
    assert_close(ours, pd.DataFrame(r["coefficients"]), ["estimate", "se", "df", "p"])
    assert_tests_close(case.r2_expected_tests, r["type2"])


def test_the_unpenalised_r1_of_the_thesis_preset(case):
    r, fit = case.r["r1"]["mle"], case.thesis["r1_fit"].iloc[0]
    assert fit["objective"] == pytest.approx(r["objective"], abs=1e-6)
    for figure in ("mcfadden_r2", "c", "accuracy"):
        assert fit[figure] == pytest.approx(r[figure], abs=1e-4)
    for form, theirs in case.r["rows"]["probabilities"]["mle"].items():
        assert_allclose(case.thesis["predictions"][f"p_{form}"], theirs, rtol=0, atol=1e-5)
    assert np.ptp(case.thesis["r1_folds"]["n"]) <= 1
    assert_frame_equal(case.thesis["excess_use"], case.excess_use)


def test_r2_observed_means(case):
    columns = ["n", "raw_mean", "mean", "se", "df", "lower", "upper"]
    assert_cells_close(case.r2_means, case.r["r2"]["full"]["observed_means"], columns)


def test_r2_contrasts_and_which_are_estimable(case):
    theirs = {name: part["contrasts"] for name, part in case.r["r2"]["full"]["emmeans"].items()}
    assert_cells_close(case.r2_contrasts, theirs, ["estimate", "se", "df", "p", "p_bonferroni"])


def test_approach1(case):
    r, ours = case.r["approach1"]["laplace"], case.approach1_coefficients.dropna()
    for figure in ("loglik", "var_writer"):
        assert case.approach1_fit[figure][0] == pytest.approx(r[figure], abs=1e-3)
    theirs = pd.DataFrame(r["coefficients"])
    assert list(ours["term"]) == list(theirs["term"])
    assert_allclose(ours[["estimate", "se"]], theirs[["estimate", "se"]], rtol=0, atol=1e-3)
