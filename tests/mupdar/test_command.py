import subprocess
import sys

import pandas as pd
import pytest
from click.testing import CliRunner

from analysis.mupdar import analyse, write_results
from annotator.site.cli import main

FIRST_COLUMNS = {
    "predictions": "np_id predicted deviation p_ZA p_DA p_IA",
    "r2_candidates": "model rank loglik aic bic",
    "r2_tests": "term num_df den_df f p",
    "excess_use": "predictor level l1 form n observed expected excess se p p_adjusted",
}


@pytest.fixture
def run(tmp_path):
    def run(table, *options, sep=",", out="out"):
        table.to_csv(tmp_path / "coded.csv", index=False, sep=sep)
        arguments = [
            "mupdar",
            str(tmp_path / "coded.csv"),
            "-o",
            str(tmp_path / out),
            "--no-report",
            *options,
        ]
        return CliRunner().invoke(main, arguments, catch_exceptions=False)

    return run


def test_the_tables_have_their_promised_columns(run, coded, tmp_path):
    assert run(coded).exit_code == 0
    for name, columns in FIRST_COLUMNS.items():
        assert " ".join(pd.read_csv(tmp_path / "out" / f"{name}.csv").columns).startswith(columns)
    assert not (tmp_path / "out" / "report.html").exists()


def test_a_table_as_people_type_it_gives_the_same_results(run, coded, tmp_path):
    typed = coded.assign(l1=coded.l1.str.upper(), form=coded.form.map({"DA": "the", "IA": "a", "ZA": "zero"}))
    run(coded, out="clean")
    run(typed.rename(columns={"form": "ArticleType", "writer_id": "Writer ID"}), sep=";")
    for name in FIRST_COLUMNS:
        assert (tmp_path / "out" / f"{name}.csv").read_text() == (
            tmp_path / "clean" / f"{name}.csv"
        ).read_text()


def test_another_alternation_without_writers(run, coded, tmp_path):
    table = coded[["l1", "number", "case", "noun_count"]].set_axis(["Variety", "Choice", "A", "B"], axis=1)
    result = run(table, "--outcome=Choice", "--group=Variety", "--reference=chinese", "--predictors=A, B")
    assert "No writers are given" in result.output
    predictions = pd.read_csv(tmp_path / "out" / "predictions.csv")
    assert list(predictions.np_id) == list(coded.index[coded.l1 != "Chinese"] + 1)
    assert set(predictions.predicted) <= {"singular", "plural"}


@pytest.mark.parametrize(
    ("option", "cause"),
    [
        ("--reference=Welsh", "Chinese, English or Japanese"),
        ("--writer=scribe", "scribe"),
        ("--predictors=number,colour", "colour"),
        ("--predictors=number,form", "given twice"),
        ("--outcome=number", "--predictors"),
    ],
)
def test_a_wrong_option_is_named(run, coded, option, cause):
    result = run(coded, option)
    assert result.exit_code == 1 and cause in result.output


def test_two_coders_rows_are_not_counted_twice(run, coded):
    result = run(pd.concat([coded.assign(coder="a"), coded.head(3).assign(coder="b")]))
    assert result.exit_code == 1 and "row 2463" in result.output


def test_the_report_has_its_banner_and_quotes_text_as_text(coded, design, tmp_path):
    result = analyse(coded.assign(left="We saw", phrase="<b>town</b>", right="."), design)
    write_results(result, tmp_path, title="Articles", banner="A trial run")
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "A trial run" in page and result.summary["findings"][0] in page
    assert "&lt;b&gt;town" in page and "<b>town" not in page


def test_a_design_needs_no_heavy_library():
    code = "import sys, annotator.scheme.roles; sys.exit(bool({'numpy', 'pandas'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_corrected_forms_are_read_as_people_type_them(run, coded, tmp_path):
    typed = coded.form.map({"DA": "The", "IA": "an", "ZA": "the"}).where(coded.writer_id == "w00020", "NA")
    assert "1 corrected essay" in run(coded.assign(**{"Form corrected": typed})).output
    check = pd.read_csv(tmp_path / "out" / "corrections.csv")
    assert check.changed[0] == ((coded.writer_id == "w00020") & (coded.form == "ZA")).sum()
