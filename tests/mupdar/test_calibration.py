"""Seeded simulations: `excess_use` keeps its error rate, finds what was planted, and knows R1's limits."""

import runpy

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from analysis.mupdar import analyse, mupdar
from analysis.mupdar.excess import excess_use
from analysis.mupdar.findings import established, significant
from analysis.mupdar.multinomial import one_hot
from analysis.mupdar.r1 import fit_r1
from analysis.mupdar.sample import split


@pytest.fixture(scope="module")
def simulated_excess(reference_folder, design):
    simulate = runpy.run_path(reference_folder / "simulate.py")["simulate"]

    def excess(**options):
        natives, learners, _ = split(simulate(**options), design, [])
        r1 = fit_r1(natives, [])
        return excess_use(r1, natives, learners, r1.model.probabilities(one_hot(learners.predictors)))

    return excess


def test_about_5_percent_of_tests_are_significant_when_learners_equal_natives(simulated_excess):
    runs = [simulated_excess(seed=seed, null=True) for seed in range(1, 21)]
    p = pd.concat(run["excess_use"].p for run in runs).dropna()
    assert 0.03 < (p < 0.05).mean() < 0.075
    assert sum(len(significant(run["excess_use"])) > 0 for run in runs) <= 3
    assert sum(len(significant(run["r1_calibration"])) > 0 for run in runs) <= 3


def test_the_planted_effects_are_found(simulated_excess):
    cells = pd.concat(simulated_excess(seed=seed)["excess_use"] for seed in range(1, 9))
    cells = cells.query("p < 0.05 and excess > 0 and miscalibrated == 'no'")
    assert len(cells.query("l1 == 'Japanese' and level == 'generic' and form == 'DA'")) >= 7
    assert (
        len(cells.query("l1 == 'Chinese' and predictor == 'premod_a' and level == 'yes' and form == 'ZA'"))
        >= 7
    )


def test_the_findings_name_a_planted_effect_once(coded, design):
    findings = mupdar(coded, predictors=design.predictors).findings
    (japanese,) = [text for text in findings if "Japanese" in text]
    assert japanese.count("generic") == 1 and "overuse DA" in japanese


def shared_interaction(seed, learners_extra=0.0):
    """Everyone prefers q where a and b agree, which R1 cannot say. Learners meet b = yes more often."""
    rng = np.random.default_rng(seed)
    writer = rng.integers(60, size=6000)
    learner = writer >= 30
    a, b, c = rng.random((3, len(writer))) < np.c_[[0.5, 0.5, 0.3]] + np.outer([0, 0.35, 0], learner)
    odds = np.where(a == b, 1.5, -1.5) + rng.normal(0, 0.2, 60)[writer] + learners_extra * (learner & c)
    form = np.where(rng.random(len(writer)) < expit(odds), "q", "p")
    columns = {"a": a, "b": b, "c": c, "form": form, "writer_id": writer}
    return mupdar(
        pd.DataFrame({**columns, "l1": np.where(learner, "Thai", "English")}), predictors=list("abc")
    )


@pytest.mark.parametrize("seed", range(3))
def test_an_excess_that_comes_from_an_interaction_that_r1_lacks_is_no_finding(seed):
    result = shared_interaction(seed)
    assert set(significant(result["excess_use"]).predictor) >= {"a"}
    assert established(result["excess_use"]).empty
    assert "miscalibrated" in result.summary["warnings"][-1] and "a: " in result.summary["warnings"][-1]
    assert "no clear difference" in result.findings[1]


def test_a_real_difference_survives_beside_it():
    cells = established(shared_interaction(0, learners_extra=1.5)["excess_use"])
    assert len(cells.query("predictor == 'c' and level == 'True' and form == 'q' and excess > 0")) == 1


@pytest.mark.parametrize("seed", [2, 4])
def test_a_level_that_natives_lack_makes_no_finding_elsewhere(reference_folder, design, seed):
    table = runpy.run_path(reference_folder / "simulate.py")["simulate"](seed=seed, null=True)
    result = analyse(table.query("l1 != 'English' or definiteness != 'generic'"), design)
    assert len(significant(result["excess_use_overall"])) > 0
    assert established(result["excess_use_overall"]).empty and established(result["excess_use"]).empty
    assert "can only guess" in result.summary["warnings"][0]


def test_random_codes_for_a_few_natives_get_a_warning_despite_a_high_c(coded, design):
    table = pd.concat([coded.query("l1 == 'English'").head(150)[::2], coded.query("l1 == 'Chinese'")])
    result = analyse(table.assign(form=np.random.default_rng(0).permutation(table.form)), design)
    assert result.summary["r1_c"] > 0.8
    assert "predicts other natives poorly" in result.summary["warnings"][0]
