import csv

import pytest
from click.testing import CliRunner

from annotator.scheme import default_scheme
from annotator.site.cli import main

COLUMNS = "np_id essay_id writer_id l1 proficiency start end head_start head_end left phrase right"


@pytest.fixture
def essays(tmp_path):
    path = tmp_path / "essays.csv"
    path.write_text(
        'essay_id,writer_id,l1,proficiency,text\n007,w1,Korean,B1,"😀 My aunt gave me\nan advice."\n',
        encoding="utf-8",
    )
    return path


def run(*arguments):
    return CliRunner().invoke(main, ["extract", *map(str, arguments)])


def test_targets_are_written_with_every_field(essays, tmp_path):
    result = run(essays, "-o", tmp_path / "nps.csv")
    assert result.exit_code == 0, result.output
    with (tmp_path / "nps.csv").open(encoding="utf-8-sig", newline="") as file:
        [row] = csv.DictReader(file)
    columns = [*COLUMNS.split(), *default_scheme().by_id]
    assert list(row)[: len(columns)] == columns
    assert (row["np_id"], row["left"], row["phrase"]) == ("007#21", "😀 My aunt gave me", "an advice")
    assert (row["form"], row["noun_count"], row["case"]) == ("IA", "uncountable", "acc_v")


def test_the_essays_are_not_overwritten(essays):
    before = essays.read_bytes()
    assert run(essays, "-o", essays).exit_code == 1
    assert essays.read_bytes() == before


def written(path):
    with path.open(encoding="utf-8", newline="") as file:
        return [(row["np_id"], row["source"]) for row in csv.DictReader(file)]


def test_two_corpora_may_share_ids_but_one_corpus_may_not(essays, tmp_path):
    other, output = tmp_path / "other.csv", tmp_path / "nps.csv"
    other.write_text("essay_id,text\n007,I saw a dog.\n")
    result = run(essays, other, "--source", "one", "-o", output)
    assert "other.csv, row 2: essay 007 is also in essays.csv, row 2, with another text" in result.output
    assert not output.exists()
    assert run(essays, other, "-o", output).exit_code == 0
    assert written(output) == [("essays/007#21", "essays"), ("other/007#8", "other")]


def test_copies_empty_essays_and_other_languages_are_pointed_out(tmp_path):
    first, copy, output = tmp_path / "a.csv", tmp_path / "b.csv", tmp_path / "nps.csv"
    first.write_text("essay_id,text\n1,I saw a dog.\n2,I saw a dog.\n3,\n4,。犬を見た。\n", encoding="utf-8")
    copy.write_text("essay_id,text\n1,I saw a dog.\n")
    said = run(first, copy, "-o", output).output
    for remark in ("3: essay 2 has the same text", "4: the text is empty", "5: essay 4 does not look like"):
        assert f"a.csv, row {remark}" in said
    assert "b.csv, row 2: essay 1 is also in a.csv, row 2" in said
    assert [row for row in written(output) if row[0][0] != "4"] == [("1#8", ""), ("2#8", "")]
