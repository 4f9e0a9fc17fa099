import io

import docx
import pytest
from django.contrib.auth.models import User
from python_calamine import CalamineWorkbook

from annotator.models import Phrase, Purpose
from tests.support.answers import (
    answer,
    answer_all,
    csv_rows,
    decide,
    disputes,
    downloaded,
    group_animals,
    merge,
)
from tests.support.study import add_essay, code, targets

FIRST, SECOND = ["human", "human", "other", "other"], ["human", "non_human", "other", "other"]


@pytest.fixture
def essay(project):
    return add_essay(project, "[A cook] and [a cat] took [the pan] and [bread] from {my shelf}.")


@pytest.fixture
def coded(essay, lead, coder):
    answer_all(coder, essay, FIRST)
    answer_all(lead, essay, SECOND)
    return targets(essay)


def figures(client, query=""):
    return {(row["field"], row["basis"]): row for row in csv_rows(client, f"agreement.csv{query}")}


def animacy(client, basis="people", query=""):
    row = figures(client, query).get(("animacy", basis))
    return row and (int(row["n"]), float(row["percent"]))


def test_the_table_has_the_kappa_worked_out_by_hand(lead, coded):
    # Observed 3/4; by chance (2·1 + 2·2)/16.
    assert float(figures(lead)["animacy", "people"]["cohen_kappa"]) == pytest.approx(0.6)


def test_a_change_made_blind_counts_and_one_made_after_adjudicating_does_not(lead, coder, coded):
    answer(lead, coded[0], animacy="group")
    assert animacy(lead) == (4, 50)
    decide(lead, coded[1], values={"animacy": "human"})
    answer(lead, coded[1], animacy="human")
    assert animacy(lead) == (4, 50)
    assert "set aside in 1 coding." in lead.get("/projects/study/agreement/").text
    answer(coder, coded[0], animacy="group")  # who has seen nothing
    assert animacy(lead) == (4, 75)


@pytest.mark.parametrize("page", ["codes.csv", "history.csv", "agreement/cases/?field=animacy"])
def test_every_way_to_see_answers_ends_blindness(lead, coded, page):
    downloaded(lead, page)
    answer(lead, coded[1], animacy="human")
    assert animacy(lead) == (4, 75)


def test_seeing_an_essay_spoils_only_the_phrases_that_others_had_coded(essay, lead, coder):
    answer(coder, targets(essay)[0], animacy="human")
    disputes(lead, essay)
    answer_all(coder, essay, FIRST)
    answer_all(lead, essay, SECOND)
    assert animacy(lead) == (3, pytest.approx(200 / 3))


def test_blind_codes_follow_a_later_merge(project, lead, coded):
    disputes(lead, coded[0].essay)
    answer(lead, coded[1], animacy="group")
    merge(project, "animacy", "non_human", "human")
    assert animacy(lead) == (4, 100)


def test_accepted_and_parsed_values_are_never_agreement_between_people(project, lead, coder, coded):
    answer(coder, coded[0], state={"accepted": ["animacy"]})
    assert (animacy(lead), animacy(lead, "assisted")) == (None, (4, 75))
    unaided = add_essay(project, "[Cats] purr.")
    answer_all(coder, unaided, ["human"])
    answer_all(lead, unaided, ["other"])
    table = figures(lead)
    assert (animacy(lead), animacy(lead, "assisted")) == ((1, 0), (5, 60))
    assert float(table["animacy", "assisted"]["percent_accepted"]) == 10
    assert "accepted an offer" in table["animacy", "people"]["note"]
    assert ("form", "assisted") in table and ("form", "people") not in table
    assert ("case", "people") in table and ("case", "assisted") not in table


def test_a_verb_type_set_by_rule_is_not_compared(lead, coder, coded):
    for client in (lead, coder):
        answer(client, coded[0], case="acc_p")
    assert [figures(lead)["verb_type", "people"][count] for count in ("n", "left_out")] == ["3", "1"]


def test_practice_and_recoding_stay_out_and_recoding_gives_intra_rater_agreement(
    essay, lead, coder, second_coder, coded
):
    answer_all(second_coder, essay, ["group"] * 4, purpose=Purpose.PRACTICE)
    answer_all(coder, essay, ["human", "group", "group", "other"], purpose=Purpose.RECODE)
    assert animacy(lead) == (4, 75)
    assert animacy(lead, query=f"?recoder={coder.user.pk}") == (4, 50)
    assert (
        "one coder recoded 4 noun phrases"
        in lead.get(f"/projects/study/agreement/?recoder={coder.user.pk}").text
    )
    assert lead.get("/projects/study/agreement/?recoder=x").status_code == 404


def test_excluded_restored_and_added_candidates_count_towards_target_agreement(essay, lead, coder, coded):
    assert figures(lead)["target", "candidates"]["percent"] == "100.0"
    answer(coder, coded[3], state={"is_target": False, "reason": "other"})
    answer(coder, coded[0], state={"end": coded[1].end})
    answer(lead, essay.phrases.get(is_target=False))
    span = {"start": 17, "end": 21, "head_start": 17, "head_end": 21}
    answer(lead, Phrase.objects.create(essay=essay, np_id="new", is_target=False, added=True, **span))
    table = figures(lead)
    assert (table["target", "candidates"]["n"], table["target", "candidates"]["percent"]) == ("6", "50.0")
    assert float(table["boundaries", "candidates"]["percent"]) == pytest.approx(200 / 3)
    assert animacy(lead)[0] == 3
    book = CalamineWorkbook.from_filelike(io.BytesIO(downloaded(lead, "agreement.xlsx")))
    counts = book.get_sheet_by_name("Candidates", load_merged_cells=False).to_python()[1:]
    assert [row[1:] for row in counts] == [[3, 0, 1], [0, 0, 1], [0, 0, 1]]


def test_grouped_levels_are_compared_at_both_grains(project, lead, coded):
    group_animals(project)
    assert (animacy(lead), figures(lead)["animacy_fine", "people"]["percent"]) == ((4, 100), "75.0")


def test_two_coders_with_one_name_stay_two(lead, coded):
    User.objects.update(first_name="Coder")
    assert animacy(lead) == (4, 75)


def test_a_cell_of_the_matrix_opens_its_phrases(lead, coded):
    matrix = lead.get("/projects/study/agreement/field/?field=animacy&basis=people").text
    assert 'aria-label="human and non_human: 1"' in matrix
    cases = lead.get("/projects/study/agreement/cases/?field=animacy&level_a=human&level_b=non_human").text
    assert "<mark>a cat</mark>" in cases and "<mark>A cook</mark>" not in cases


def test_the_word_file_states_the_facts(lead, coded):
    decide(lead, coded[1], values={"animacy": "human"})
    document = docx.Document(io.BytesIO(downloaded(lead, "agreement.docx")))
    text = " ".join(paragraph.text for paragraph in document.paragraphs)
    assert "two coders each coded 4 noun phrases (NPs) from 1 essay" in text
    assert "In 3 fields (Article, Number, Noun type)" in text and "1 NP was adjudicated" in text
    rows = {row.cells[0].text: [cell.text for cell in row.cells] for row in document.tables[0].rows}
    assert rows["Animacy"][1:5] == ["4", "75.0", "0.63", "0.60"]
    assert rows["Case"][3] == "undefined"


def test_drift_shows_as_a_fall_between_periods(project, lead, coder, coded):
    later = add_essay(project, "[Men], [girls], [pans] and [pots].")
    answer_all(coder, later, FIRST)
    answer_all(lead, later, FIRST[::-1])
    report = lead.get("/projects/study/agreement/time/report/").text
    assert report.index('"percent":75.0') < report.index('"percent":0.0')


@pytest.mark.parametrize("page", ["", "pairs/", "time/", "time/report/"])
def test_the_pages_open_before_and_after_there_is_overlap(essay, lead, coder, page):
    url = f"/projects/study/agreement/{page}"
    assert lead.get(url).status_code == 200
    answer(coder, targets(essay)[0])
    answer(lead, targets(essay)[1])  # the same essay, but no phrase in common
    assert lead.get(url).status_code == 200
    for client in (lead, coder):
        answer(client, targets(essay)[2], state={"is_target": False, "reason": "other", "values": {}})
    assert lead.get(url).status_code == 200
    answer(lead, targets(essay)[0])
    assert (lead.get(url).status_code, coder.get(url).status_code) == (200, 403)


def test_a_save_that_claims_to_have_waited_since_before_adjudicating_is_not_blind(lead, coded):
    disputes(lead, coded[1].essay)
    assert code(lead, coded[1], animacy="human", body={"waited": 3600}).status_code == 200
    assert animacy(lead) == (4, 75)
