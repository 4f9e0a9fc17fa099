"""Numeric predictors, no writers, VIFs and the additive model, against R (reference/more_cases.py)."""

import gzip
import json
import runpy

import pandas as pd
import pytest
from numpy.testing import assert_allclose

KEYS = ["measure", "predictor", "level", "l1", "form", "x", "model", "term"]


@pytest.fixture(scope="module")
def source(reference_folder):
    return runpy.run_path(reference_folder / "more_cases.py")


@pytest.fixture(scope="module")
def answers(reference_folder):
    stored = json.loads(gzip.decompress((reference_folder / "more_cases.json.gz").read_bytes()))
    return {
        case: {name: pd.DataFrame(rows) for name, rows in tables.items()} for case, tables in stored.items()
    }


@pytest.fixture(scope="module")
def results(source):
    return source["cases"]()


@pytest.mark.parametrize("case", ["numeric predictor", "two forms, no writers", "thesis preset"])
def test_the_tables_of_the_bundles_script(results, answers, case):
    assert answers[case].keys() >= {"r1_fit", "excess_use", "r2_tests", "r2_vif", "approach1_fit"}
    for name, theirs in answers[case].items():
        ours = results[case][name][:: 20 if name == "predictions" else 1]
        if keys := [key for key in KEYS if key in theirs]:
            assert len(ours) == len(theirs)
            ours = theirs[keys].merge(ours, "left")
        if name == "excess_use":
            theirs = theirs.assign(p=theirs.p.where(ours.untested == ""))
        for column in theirs.select_dtypes("number"):
            relative = 1e-3 if column == "den_df" else 1e-4
            assert_allclose(ours[column], theirs[column], relative, 1e-4, err_msg=f"{name}.{column}")


def test_the_additive_model_is_mgcvs(source, answers):
    result, theirs = source["course"](), answers["course"]["course_curves"]
    keys = ["measure", "form", "l1", "x"]
    ours = result["course_curves"].merge(result["course_changes"][[*keys[:3], "edf"]]).sort_values(keys)
    theirs = theirs.sort_values(keys)
    assert theirs.edf.max() > 2.5
    assert_allclose(ours[["estimate", "se"]], theirs[["estimate", "se"]], rtol=0, atol=1e-3)
    assert_allclose(ours.edf, theirs.edf, rtol=0, atol=0.01)
