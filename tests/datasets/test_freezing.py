import hashlib

import pytest

from analysis.errors import Refusal
from annotator.actions.datasets import freeze_dataset
from tests.support.study import code, read_rows, targets

EXCLUDED = {"is_target": False, "reason": "not_a_noun"}


def exported(lead, query=""):
    return read_rows(lead.get(f"/projects/study/codes.csv{query}").getvalue())


def test_a_final_code_is_that_of_the_sole_coder_or_of_all(lead, coder, second_coder, essay):
    dog, station, luck = targets(essay)
    for phrase in (dog, station, luck):
        code(coder, phrase, animacy="human")
    code(second_coder, station, animacy="human")
    code(second_coder, luck, animacy="other")
    assert [row["phrase"] for row in exported(lead)] == ["a dog", "the station"]
    last = exported(lead, "?all")[-1]
    assert (last["status"], last["animacy"], last["form"]) == ("unsettled", "", "ZA")


def test_an_exclusion_is_final_only_if_nobody_differs(lead, coder, second_coder, essay):
    dog, station, _ = targets(essay)
    code(coder, dog, body=EXCLUDED)
    code(coder, station, body=EXCLUDED)
    code(second_coder, station)
    assert {row["phrase"]: row["status"] for row in exported(lead, "?all")} == {
        "the station": "unsettled",
        "luck": "unfinished",
    }


def test_a_restored_phrase_is_unsettled_once_another_coder_has_passed_it_over(
    lead, coder, second_coder, essay
):
    code(coder, essay.phrases.get(is_target=False))
    assert [row["phrase"] for row in exported(lead)] == ["My bus"]
    for phrase in targets(essay):
        code(second_coder, phrase)
    assert "My bus" not in [row["phrase"] for row in exported(lead)]


def test_a_dataset_says_what_it_left_out_and_never_changes(project, coder, essay):
    code(coder, targets(essay)[0], animacy="human")
    dataset = freeze_dataset(project, by=None)
    code(coder, targets(essay)[0], animacy="other")
    dataset.refresh_from_db()
    assert dataset.notes == ["Left out because their coding is unfinished: 2."]
    assert [row["animacy"] for row in read_rows(dataset.read_csv())] == ["human"]
    assert hashlib.sha256(dataset.read_csv()).hexdigest() == dataset.checksum


def test_suggestions_stand_in_only_for_missing_codes(project, coder, essay):
    code(coder, targets(essay)[0], animacy="human")
    rows = read_rows(freeze_dataset(project, by=None, with_suggestions=True).read_csv())
    assert [(row["animacy"], row["status"]) for row in rows] == [("human", "final")] + [
        ("abstract", "suggested")
    ] * 2


def test_freezing_nothing_says_what_to_do(project, essay):
    with pytest.raises(Refusal, match=r"3 are unfinished.*--with-suggestions"):
        freeze_dataset(project, by=None)
