import hashlib
import io

import pytest
from python_calamine import CalamineWorkbook

from annotator.actions.datasets import freeze_dataset
from annotator.models import Dataset, Purpose
from annotator.models.learning import LearnedSuggestions
from annotator.readers.tables import read_table
from tests.support.answers import (
    answer,
    answer_all,
    assign,
    csv_rows,
    decide,
    downloaded,
    group_animals,
    merge,
)
from tests.support.study import add_essay, read_rows, targets


def sheets(client, path):
    book = CalamineWorkbook.from_filelike(io.BytesIO(downloaded(client, path)))
    return {
        name: book.get_sheet_by_name(name, load_merged_cells=False).to_python() for name in book.sheet_names
    }


def freeze(lead, **options):
    assert lead.post("/projects/study/datasets/", options).status_code == 302
    return Dataset.objects.first()


def test_the_page_says_beforehand_what_the_dataset_then_records(project, essay, lead, coder, second_coder):
    dog, station, luck = targets(essay)
    add_essay(project, "[Cats] like [fish].", l1="English")
    answer_all(coder, essay, ["human"] * 3)
    answer(second_coder, dog, animacy="other")
    answer(second_coder, station, animacy="other")
    decide(lead, station, values={"animacy": "place_time"})
    answer(second_coder, station, animacy="group")
    answer(coder, luck, state={"flagged": True})
    for client in (coder, second_coder):
        assign(client, essay)
    page = lead.get("/projects/study/datasets/").context
    assert dict(page["by_l1"]) == {"English": {"unfinished": 2}, "Japanese": {"final": 2, "unsettled": 1}}
    dataset = freeze(lead)
    assert (dataset.rows, len(page["caveats"])) == (2, 3)
    assert dataset.notes == [
        "Left out because their coding is unfinished: 2.",
        "Left out because coders differ on them: 1.",
        *page["caveats"],
    ]


def test_a_frozen_dataset_never_changes(project, essay, lead, coder):
    answer_all(coder, essay, ["non_human"] * 3)
    dataset = freeze(lead)
    before = sheets(lead, "datasets/1.xlsx"), downloaded(lead, "datasets/1/codebook.csv")
    answer(coder, targets(essay)[0], animacy="other")
    merge(project, "animacy", "non_human", "natural")
    assert hashlib.sha256(downloaded(lead, "datasets/1.csv")).hexdigest() == dataset.checksum
    assert (sheets(lead, "datasets/1.xlsx"), downloaded(lead, "datasets/1/codebook.csv")) == before
    with pytest.raises(TypeError):
        dataset.save()


def test_text_like_a_formula_stays_text_and_offsets_stay_numbers(project, lead, coder):
    answer_all(coder, add_essay(project, "=1+1 [cats] -purr", given_id="007"))
    freeze(lead)
    for path in ("codes.xlsx", "datasets/1.xlsx"):
        row = dict(zip(*sheets(lead, path)["Codes"], strict=True))
        assert (row["left"], row["right"], row["essay_id"], row["start"]) == ("=1+1", "-purr", "007", 5)
    assert csv_rows(lead, "codes.csv")[0]["left"] == "'=1+1"


def test_grouped_levels_give_a_coarse_and_a_fine_column_and_the_codebook_has_every_column(
    project, essay, lead, coder
):
    answer_all(coder, essay, ["non_human", "place_time", "abstract"])
    group_animals(project)
    rows, codebook = csv_rows(lead, "codes.csv"), csv_rows(lead, "codebook.csv")
    assert [(row["animacy"], row["animacy_fine"]) for row in rows[:2]] == [
        ("animate", "non_human"),
        ("place_time",) * 2,
    ]
    assert list(dict.fromkeys(entry["column"] for entry in codebook)) == list(rows[0])
    assert {("animacy", "animate"), ("animacy_fine", "human")} < {(e["column"], e["value"]) for e in codebook}


def test_practice_never_enters_and_nothing_to_freeze_is_said(essay, lead, coder):
    answer_all(coder, essay, purpose=Purpose.PRACTICE)
    assert "No noun phrase has final codes" in lead.post("/projects/study/datasets/", {}).text
    assert [row["status"] for row in csv_rows(lead, "codes.csv?all")] == ["unfinished"] * 3
    assert freeze(lead, with_suggestions="on").rows == 3
    assert {row["status"] for row in csv_rows(lead, "datasets/1.csv")} == {"suggested"}


def test_the_history_says_who_changed_what_from_what(essay, lead, coder, second_coder):
    dog = targets(essay)[0]
    answer(coder, dog, animacy="human", state={"accepted": ["animacy"]})
    answer(coder, dog, animacy="group", state={"accepted": []})
    answer(second_coder, dog, animacy="social_conv")
    decide(lead, dog, values={"animacy": "non_human"})
    rows = [row for row in csv_rows(lead, "history.csv") if row["field"] == "animacy"]
    assert [(row["by"], row["record"], row["before"], row["after"], row["accepted"]) for row in rows] == [
        ("coder", "study", "", "human", "yes"),
        ("coder", "study", "human", "group", "no"),
        ("second-coder", "study", "", "social_conv", "no"),
        ("lead", "decision", "", "non_human", "no"),
    ]
    whole, own = (client.get(f"/projects/study/phrases/{dog.key}/history/").text for client in (lead, coder))
    assert "social_conv" in whole and "adjudicated" in whole
    assert "<del>human</del> → group" in own and "social_conv" not in own and "non_human" not in own


def test_a_coder_has_no_history_page_for_another_coders_essay(essay, coder, second_coder):
    assign(coder, essay)
    assert second_coder.get(f"/projects/study/phrases/{targets(essay)[0].key}/history/").status_code == 404


@pytest.mark.parametrize("extension", ["xlsx", "csv"])
def test_an_export_reads_back_unchanged_beside_its_codebook(project, lead, coder, tmp_path, extension):
    answer_all(coder, add_essay(project, "=1+1 [cats] -purr"), ["non_human"])
    path = tmp_path / f"codes.{extension}"
    path.write_bytes(downloaded(lead, path.name))
    [row] = read_table(path, expected=["np_id", "essay_id"]).itertuples()
    assert (row.left, row.right, row.animacy) == ("=1+1", "-purr", "non_human")


def test_a_trial_takes_learned_suggestions_before_the_cold_starts(project, essay):
    head = str(targets(essay)[0].head_start)
    LearnedSuggestions.objects.create(essay=essay, by_head={head: {"animacy": ["non_human", 0.9]}})
    rows = read_rows(freeze_dataset(project, by=None, with_suggestions=True).read_csv())
    assert [row["animacy"] for row in rows] == ["non_human", "abstract", "abstract"]
