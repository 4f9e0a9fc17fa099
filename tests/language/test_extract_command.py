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


def test_a_repeated_essay_id_is_refused_and_nothing_is_written(essays, tmp_path):
    other = tmp_path / "other.csv"
    other.write_bytes(essays.read_bytes())
    result = run(essays, other, "-o", tmp_path / "nps.csv")
    assert "other.csv" in result.output and "007" in result.output
    assert not (tmp_path / "nps.csv").exists()
