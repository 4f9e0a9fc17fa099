"""Awkward data give a right result with a note, or a sentence that says what to do."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

from analysis.errors import Refusal
from analysis.mupdar import Design, Options, analyse
from analysis.mupdar.findings import established
from analysis.mupdar.report import build_report
from analysis.mupdar.variables import numbers_in

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def notes(result):
    return " ".join([*result.summary["warnings"], *result.summary["notes"]])


@pytest.mark.parametrize(
    ("change", "code"),
    [
        (lambda t: t[t.l1 != "English"], "no_natives"),
        (lambda t: t[t.l1 == "English"], "no_learners"),
        (lambda t: t.iloc[:0], "no_rows"),
        (lambda t: t.drop(columns="form"), "missing_column"),
        (lambda t: t[(t.l1 != "English") | (t.form == "DA")], "no_alternation"),
        (lambda t: t.assign(animacy=t.animacy.where(t.l1 == "English", "")), "nothing_coded"),
        (lambda t: t.assign(animacy=t.np_id), "too_many_levels"),
        (lambda t: t.assign(is_reference="perhaps"), "bad_flag"),
    ],
)
def test_a_table_that_cannot_be_analysed_is_refused(coded, design, change, code):
    with pytest.raises(Refusal) as refusal:
        analyse(change(coded), design)
    assert refusal.value.code == code


def test_rows_with_missing_codes_are_listed(coded, design):
    coded.loc[[5, 1000], "animacy"] = ""
    result = analyse(coded, design)
    assert result.tables["left_out"][["np_id", "reason"]].values.tolist() == [
        ["6", "no animacy"],
        ["1001", "no animacy"],
    ]
    assert result.summary["rows"] == len(coded) - 2
    assert "2 noun phrases" in notes(result)


def test_an_l1_with_one_writer_is_scored_but_left_out_of_r2(coded, design):
    lone = coded.writer_id == "w00020"
    without = analyse(coded[~lone], design)
    coded.loc[lone, "l1"] = "Thai"
    result = analyse(coded, design)
    assert (result.tables["predictions"].l1 == "Thai").sum() == lone.sum()
    assert result.tables["excess_use"].query("l1 == 'Thai'").p.isna().all()
    assert_frame_equal(result.tables["r2_tests"], without.tables["r2_tests"])
    assert "Thai" in notes(result)


def test_an_unknown_proficiency_that_coincides_with_an_l1_is_not_estimated(coded, design):
    coded.loc[coded.l1 == "Japanese", "proficiency"] = ""
    result = analyse(coded, design)
    assert result.summary["learner_rows"] == 1628
    assert np.isnan(result.tables["r2_coefficients"].set_index("term").estimate["proficiencyunknown"])
    assert "proficiency = unknown" in notes(result) and "833 learner noun phrases" in notes(result)


def test_one_l1_one_proficiency_and_a_constant_predictor(coded, design):
    result = analyse(coded[coded.l1 != "Japanese"].assign(proficiency="B2", premod_n="no"), design)
    assert not result.tables["r2_tests"].term.str.contains("l1|proficiency|premod_n").any()
    assert "premod_n" in notes(result) and "one learner group" in notes(result)


@pytest.mark.parametrize(("writers", "folds"), [(1, 5), (3, 3)])
def test_few_native_writers(coded, design, writers, folds):
    result = analyse(coded[(coded.l1 != "English") | (coded.writer_id <= f"w{writers:05}")], design)
    assert len(result.tables["r1_folds"]) == folds
    assert "native writer" in notes(result)


def test_what_natives_never_use_is_not_tested(coded, design):
    result = analyse(
        coded[(coded.l1 != "English") | ((coded.form != "IA") & (coded.animacy != "human"))], design
    )
    assert (result.tables["predictions"].p_IA == 0).all()
    assert result.tables["excess_use"].query("level == 'human' or form == 'IA'").p.isna().all()
    assert "never write IA" in notes(result) and "animacy = human" in notes(result)


def test_a_model_that_leaves_no_error_has_no_figures(coded, design):
    result = analyse(coded, replace(design, predictors=("number",)))
    assert result.tables["r2_candidates"].loglik.isna().tolist() == [False, True, False, True]
    assert result.tables["r2_tests"].empty
    assert "exactly" in notes(result) and "not to be trusted" in notes(result)


def test_a_writer_id_is_scoped_by_its_source(coded, design):
    plain = analyse(coded, design)
    numbered = coded.groupby("l1").writer_id.transform(lambda ids: pd.factorize(ids)[0] + 10)
    scoped = analyse(coded.assign(source=coded.l1, writer_id=numbered), design)
    for name in ("r1_folds", "r2_candidates", "excess_use"):
        assert_frame_equal(scoped.tables[name], plain.tables[name])


def test_the_reference_flag_overrides_the_l1(coded, design):
    flag = np.where(coded.l1 == "Chinese", "yes", "no")
    result = analyse(coded.assign(is_reference=flag), design)
    assert result.summary["groups"] == ["English", "Japanese"]
    assert result.summary["native_rows"] == 795


def test_a_numeric_predictor_does_not_depend_on_its_unit_or_decimal_mark(coded, design):
    length = np.random.default_rng(0).integers(1, 40, len(coded))
    design = replace(design, predictors=(*design.predictors, "length"))
    first = analyse(coded.assign(length=length), design)
    second = analyse(coded.assign(length=[f"{2000 + n / 4}".replace(".", ",") for n in length]), design)
    assert first.summary["numeric_predictors"] == ["length"]
    for name in ("predictions", "r2_tests"):
        assert_frame_equal(first.tables[name], second.tables[name])
    with pytest.raises(Refusal, match="“long”"):
        analyse(coded.assign(length=["long", *length[1:]]), design)


@pytest.mark.parametrize(
    "cells",
    [("1.210", "2,5"), ("1,210", "2.5"), ("1\xa0210,0", "2,5"), ("1,210.0", "２.５"), ("1210", "2.500")],
)
def test_a_decimal_mark_tells_what_separates_thousands(cells):
    assert list(numbers_in(pd.Series(cells))[0]) == [1210, 2.5]


def test_a_comma_that_may_be_either_is_no_number():
    assert list(numbers_in(pd.Series(["1,210", "3"]))[1]) == [True, False]


def test_rows_that_are_left_out_do_not_scale_a_numeric_predictor(coded, design):
    coded = coded.assign(length=np.random.default_rng(0).integers(1, 40, len(coded)))
    design = replace(design, predictors=(*design.predictors, "length"))
    total = coded.iloc[:1].assign(np_id="Total", form="", length=coded["length"].sum())
    with_total = analyse(pd.concat([coded, total], ignore_index=True), design)
    for name in ("r1_fit", "excess_use"):
        assert_frame_equal(with_total.tables[name], analyse(coded, design).tables[name])


@settings(derandomize=True, max_examples=40, deadline=None, database=None)
@given(st.integers(0, 10**6), st.integers(2, 120), st.integers(2, 4), st.integers(1, 12), st.booleans())
def test_any_small_table_gives_a_report_or_a_refusal(seed, rows, forms, writers, has_writers):
    rng = np.random.default_rng(seed)
    writer = rng.integers(writers + 1, size=rows)
    table = pd.DataFrame(
        {
            "y": rng.choice(list("pqrs")[:forms], rows, p=rng.dirichlet(np.ones(forms))),
            "g": np.array(["ref", "A", "B"])[writer % 3],
            "w": writer,
            "a": rng.choice(["x", "y", "z", ""], rows, p=rng.dirichlet([3, 2, 1, 0.3])),
            "y_corrected": rng.choice(["p", "q", ""], rows),
            "b": rng.poisson(rng.random() * 3, rows),
            "level": np.array(["B1", "", "C1", "B1"])[writer % 4],
        }
    )
    try:
        design = Design("y", "g", "ref", ("a", "b"), "w" if has_writers else None, ("level",))
        options = Options(("default", "thesis")[seed % 2], extras=["middle-ground"], course="level")
        result = analyse(table, options.applied_to(design))
    except Refusal:
        return
    assert result.summary["rows"] + len(result.tables["left_out"]) == rows
    assert np.allclose(result.tables["predictions"].filter(like="p_").drop(columns="np_id").sum(axis=1), 1)
    assert json.dumps(result.summary, allow_nan=False)
    assert build_report(result, "Random", "").sections


def test_the_count_of_differences_includes_habits_over_all_contexts(coded, design):
    rng = np.random.default_rng(0)
    dropped = coded["l1"].eq("Japanese") & (rng.random(len(coded)) < 0.3)
    result = analyse(coded.assign(form=coded["form"].mask(dropped, "ZA")), design)
    in_context, overall = (len(established(result[name])) for name in ("excess_use", "excess_use_overall"))
    assert overall and result.summary["differences"] == in_context + overall
