import io
import json
from zipfile import ZipFile

import docx
import numpy as np
import pandas as pd
import pytest
from python_calamine import CalamineWorkbook
from scipy.stats import binomtest

from analysis.errors import Refusal
from analysis.mupdar import compare, mupdar, read_results, write_bundle
from analysis.mupdar.course import band_number
from analysis.mupdar.report import build_report
from analysis.mupdar.report.comparison import compared_cells
from analysis.report import render

PREDICTORS = ["number", "noun_count", "definiteness", "premod_n"]


def test_the_teachers_check_has_both_selections_of_essays(coded):
    predicted = mupdar(coded, predictors=PREDICTORS)["predictions"].set_index("np_id").predicted
    coded["r1"] = coded.np_id.map(predicted)
    read = coded.writer_id.isin(["w00020", "w00021", "w00022"])
    fixed = read & (coded.writer_id != "w00022") & (coded.form != coded.r1)
    coded["form_corrected"] = coded.form.where(read, "").mask(fixed, coded.r1)
    spoilt, other = coded.index[(coded.writer_id == "w00020") & ~fixed][:2]
    coded.loc[[spoilt, other], "form_corrected"] = ["IA" if coded.form[spoilt] != "IA" else "DA", "my"]

    result = mupdar(coded, predictors=PREDICTORS)
    any_kind, articles = result["corrections"].to_dict("records")
    assert (any_kind["n"], articles["n"]) == (
        read.sum() - 1,
        (read & (coded.writer_id != "w00022")).sum() - 1,
    )
    assert (articles["gained"], articles["lost"]) == (fixed.sum(), 1)
    assert articles["p"] == any_kind["p"] == pytest.approx(binomtest(1, fixed.sum() + 1).pvalue)
    assert "supports R1" in repr(result) and "1 row corrected to my" in repr(result)


def test_with_two_forms_the_middle_ground_runs_from_40_to_60_percent(coded):
    result = mupdar(coded[coded.form != "IA"], predictors=PREDICTORS, extras="middle-ground")
    rows, rates = result["predictions"], result["middle_ground"].set_index("l1")
    between = rows.p_DA.between(0.4, 0.6)
    assert between.any() and list(rows.middle_ground == "yes") == list(between)
    fine = between | (rows.form == rows.predicted)
    assert rates.acceptable["Chinese"] == pytest.approx(fine[rows.l1 == "Chinese"].mean())


def test_forests_find_an_interaction_and_rank_noise_last():
    rng = np.random.default_rng(0)
    a, b, noise = rng.random((3, 900)) < 0.5
    l1 = np.repeat(["English", "Thai", "Dutch"], 300)
    slip = rng.random(900) < np.where(l1 == "Thai", 0.5, 0.05)
    table = pd.DataFrame({"a": a, "b": b, "noise": noise, "l1": l1, "form": a ^ b ^ slip})
    result = mupdar(table, predictors=["a", "b", "noise"], extras="forest")
    importance = result["forest_importance"].set_index(["model", "predictor"]).importance
    assert result["forest_fit"].cv_accuracy[0] > 0.9 > 0.7 > result.summary["native_match"]
    assert min(importance["R1"][["a", "b"]]) > 0.3 and abs(importance["R1"]["noise"]) < 0.02
    assert importance["R2"].idxmax() == "l1"
    assert "MuPDARF" in render(build_report(result, "Forests", ""))


def test_cefr_levels_count_as_numbers():
    numbers = [band_number(level) for level in ("A1", "b2", "B1+", "B1_2", "B1_1", "B2/C1", "native", "")]
    np.testing.assert_array_equal(numbers, [1, 4, 3.5, 3.5, 3, 4.5, np.nan, np.nan])


@pytest.mark.parametrize(
    ("change", "note"),
    [
        (lambda t: t.assign(proficiency="good"), "neither numbers nor CEFR levels"),
        (lambda t: t.assign(proficiency="B2"), "no group has 5 writers and two values"),
        (lambda t: t.drop(columns=["writer_id", "essay_id"]), "belong to writers"),
        (lambda t: t.assign(proficiency=t.proficiency.mask(t.l1 == "Chinese", "")), "none for Chinese"),
    ],
)
def test_a_course_that_cannot_be_drawn_leaves_a_note(coded, change, note):
    assert note in repr(mupdar(change(coded), predictors=PREDICTORS, course="proficiency"))


def test_groups_and_reference_levels_can_be_chosen(coded):
    result = mupdar(coded, predictors=PREDICTORS, groups="japanese", reference_levels={"number": "singular"})
    assert result.summary["groups"] == ["Japanese"]
    assert result["left_out"].reason.value_counts().to_dict() == {"group not chosen": 795}
    assert set(result["r2_contrasts"].query("predictor == 'number'").reference) == {"singular"}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"groups": "Welsh"}, "Chinese and Japanese"),
        ({"reference_levels": {"number": "dual"}}, "plural and singular"),
        ({"extras": "jungle"}, "forest"),
        ({"writer": "scribe"}, "scribe"),
        ({"course": "age"}, "age"),
    ],
)
def test_a_wrong_choice_names_the_right_ones(coded, options, cause):
    with pytest.raises(Refusal, match=cause):
        mupdar(coded, predictors=PREDICTORS, **options)


def test_a_saved_run_has_office_files_and_a_bundle_and_can_be_compared(coded, tmp_path):
    coded.to_csv(tmp_path / "coded.csv", index=False)
    coded["l1"] = coded.l1.replace({"Chinese": "=NA", "Japanese": "NA"})
    first, out = mupdar(coded, predictors=PREDICTORS, extras="middle-ground"), tmp_path / "out"
    first.save(out, banner="A trial")
    write_bundle(first, out, tmp_path / "coded.csv")

    workbook = CalamineWorkbook.from_path(out / "tables.xlsx")
    sheet = next(
        row[0]
        for row in workbook.get_sheet_by_index(0, load_merged_cells=False).to_python()
        if row[1] == "Match rates"
    )
    assert [
        row[3] for row in workbook.get_sheet_by_name(sheet, load_merged_cells=False).to_python()[1:]
    ] == list(first["match_rates"].match)
    document = docx.Document(out / "tables.docx")
    assert {"A trial", *first.findings} <= {paragraph.text for paragraph in document.paragraphs}
    assert len(document.tables) == len(workbook.sheet_names) - 1
    bundle = ZipFile(out / "bundle.zip")
    assert bundle.read("dataset.csv") == (tmp_path / "coded.csv").read_bytes()
    assert json.loads(bundle.read("options.json"))["extras"] == ["middle-ground"]
    assert len(pd.read_csv(io.BytesIO(bundle.read("model/rows.csv")))) == len(coded)
    assert {"reproduce.R", "versions.json", "results/report.html"} <= set(bundle.namelist())

    saved, second = read_results(out), mupdar(coded, predictors=PREDICTORS, groups="NA")
    cells = compared_cells(saved, second)
    assert set(cells.query("found_in == 'both'").l1) == {"NA"} and "=NA" in set(
        cells.query("found_in == 'only A'").l1
    )
    assert "Learner groups" in render(compare(saved, second))

    second.save(out, report=False)
    assert not {"middle_ground.csv", "report.html", "bundle.zip"} & {path.name for path in out.iterdir()}
