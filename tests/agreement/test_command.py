import pandas as pd
import pytest
from click.testing import CliRunner

from annotator.site.cli import main

CLEAN = """np_id,essay_id,coder,form,verb_type,level
1,e1,A,DA,stative,high
1,e1,B,DA,stative,high
2,e1,A,IA,none,low
2,e1,B,ZA,none,low
3,e2,A,ZA,activity,low
3,e2,B,ZA,stative,
"""
UNTIDY = """Reliability sample

NP ID;Essay;Annotator;Form;VerbType;level
1;e1;A; da ;Stative;high
1;e1;b;DA;stative;HIGH
2;e1;a ;IA;n/a;low
;;;;;
2;e1;B;za;None;low
3;e2;A;ZA;activity;low
3;e2;B;ZA;stative;NA
"""


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(text, *options, output="out.csv"):
        (tmp_path / "codes.csv").write_text(text)
        return CliRunner().invoke(main, ["agreement", "codes.csv", "-o", output, *options])

    return run


def test_the_table_has_the_public_columns_and_leaves_out_levels_set_by_rule(run):
    assert run(CLEAN).exit_code == 0
    table = pd.read_csv("out.csv")
    assert list(table.columns[:7]) == ["field", "n", "percent", "cohen_kappa", "fleiss_kappa", "alpha", "ac1"]
    assert list(table.field) == ["form", "verb_type", "level"]
    assert list(table.n) == [3, 2, 2]
    assert list(table.percent) == pytest.approx([200 / 3, 50, 100])


def test_an_untidy_file_gives_the_same_table(run):
    run(CLEAN, output="clean.csv")
    assert run(UNTIDY).exit_code == 0
    pd.testing.assert_frame_equal(pd.read_csv("out.csv"), pd.read_csv("clean.csv"))


def test_a_workbook_also_has_pairs_levels_and_confusions(run):
    run(CLEAN, output="out.xlsx")
    sheets = pd.read_excel("out.xlsx", sheet_name=None, engine="calamine")
    lengths = {name: len(sheet) for name, sheet in sheets.items()}
    assert lengths == {"Agreement": 3, "Pairs": 3, "Levels": 7, "Confusions": 7}


def test_a_column_named_as_in_the_scheme_may_have_other_levels(run):
    assert run(CLEAN.replace("level", "animacy")).exit_code == 0
    assert run(CLEAN.replace("IA", "demonstrative"), "--own-levels").exit_code == 0
    assert list(pd.read_csv("out.csv").n) == [3, 2, 2]


def test_fine_levels_are_merged_with_a_word_unless_asked_otherwise(run):
    text = "np_id,essay_id,coder,definiteness\n1,e,A,Same_Head\n1,e,B,Different_Head\n"
    assert "fine levels" in run(text).output
    assert pd.read_csv("out.csv").percent[0] == 100
    run(text, "--own-levels")
    assert pd.read_csv("out.csv").percent[0] == 0


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN + "1,e1,a,ZA,stative,high\n", "codes.csv: Rows 2 and 8 are both A’s codes"),
        (CLEAN.replace("IA", "IAA"), "codes.csv, row 4: “IAA” is not a level of form"),
        (CLEAN.replace("coder", "who"), "no column “coder”"),
        ("np_id,essay_id,coder\n1,e1,A\n", "no column of codes"),
    ],
)
def test_bad_input_gets_a_sentence(run, text, message):
    result = run(text)
    assert result.exit_code == 1
    assert message in result.output


def test_the_codes_are_never_overwritten(run, tmp_path):
    assert run(CLEAN, output="codes.csv").exit_code == 1
    assert (tmp_path / "codes.csv").read_text() == CLEAN
