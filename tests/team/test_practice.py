from statistics import NormalDist

import pytest
from django.test import Client

from annotator.actions.links import invitation_link
from annotator.actions.scheme_changes import change_scheme
from annotator.models import Project, Purpose, Role
from annotator.queries.final_codes import final_codes
from annotator.queries.practice import feedback, practice_tallies
from annotator.queries.workload import Sitting, next_essay, sitting_for
from annotator.scheme.edits import NewLevel, add_field
from tests.support.study import code, targets
from tests.team.work import TEAM, answer, change, essay_of, finish, holders, open_to, preview, seat_of

PRACTICE = Purpose.PRACTICE


def mark(lead, essay, **how):
    return lead.post(f"{TEAM}practice/keys/{essay.pk}/", how)


def give(lead, client, **how):
    lead.post(f"{TEAM}practice/people/{client.user.pk}/", how)


@pytest.fixture
def key(project, lead, coder):
    """Six human and six abstract NPs, which `coder` has to practise on."""
    essay_of(project)
    essay = essay_of(project, 12)
    for number, phrase in enumerate(targets(essay)):
        answer(lead, phrase, animacy="human" if number < 6 else "abstract")
    mark(lead, essay)
    give(lead, coder)
    return essay


def test_a_key_must_be_finished_and_settled(essay, lead, coder):
    assert "3 of its NPs are not settled" in mark(lead, essay).text
    finish(lead, essay, animacy="human")
    answer(coder, targets(essay)[0], animacy="abstract")
    assert "1 of its NPs is not settled" in mark(lead, essay).text


def test_practice_comes_first_and_starts_empty(key, coder):
    assert next_essay(seat_of(coder)) == key
    assert sitting_for(seat_of(coder), key) == Sitting(PRACTICE, starts_empty=True)


def test_a_newcomer_is_told_how_to_begin(key, coder):
    assert "You begin with practice" in coder.get("/projects/study/code/").text
    code(coder, targets(key)[0])
    assert "You begin with practice" not in coder.get("/projects/study/code/").text


def test_a_key_is_listed_under_the_title_that_it_was_coded_by(key, lead):
    title = lead.get(f"/projects/study/code/{key.key}/").context["title"]
    assert title != key.given_id
    assert title in lead.get(f"{TEAM}practice/").text


def test_a_key_is_closed_to_new_study_coders_but_open_to_its_own(key, lead, second_coder):
    assert (key in open_to(lead), key in open_to(second_coder)) == (True, False)
    give(lead, lead)
    assert holders(key, PRACTICE) == {"coder"}


def test_a_coder_who_joins_gets_the_keys(project, key):
    password = {"password1": "correct horse", "password2": "correct horse"}
    Client().post(invitation_link(project, Role.CODER), {"username": "newcomer", **password})
    assert "newcomer" in holders(key, PRACTICE)


def test_the_key_is_given_only_for_a_finished_practice_answer(key, lead, coder):
    phrase = targets(key)[0]
    partial = answer(coder, phrase, purpose=PRACTICE, decided={"values": {"animacy": "other"}})
    assert feedback(seat_of(coder), phrase, partial) is None
    assert feedback(seat_of(lead), phrase, lead.user.codings.get(phrase=phrase)) is None
    given = feedback(seat_of(coder), phrase, answer(coder, phrase, purpose=PRACTICE, animacy="other"))
    assert (given["is_target"], given["values"]["animacy"]) == (True, "human")


def test_a_save_from_the_coding_page_is_stored_as_practice_and_brings_the_key(key, coder):
    saved = code(coder, targets(key)[0], animacy="other").json()
    assert saved["feedback"]["values"]["animacy"] == "human"
    assert coder.user.codings.get().purpose == PRACTICE


def test_the_score_counts_first_answers_and_gives_sensitivity(project, key, lead, coder):
    for number, phrase in enumerate(targets(key)):
        answer(coder, phrase, purpose=PRACTICE, animacy="human" if number < 8 else "abstract")
    answer(coder, targets(key)[7], purpose=PRACTICE, animacy="abstract")  # after seeing the key

    scores = coder.get("/projects/study/practice/").context["scores"]
    animacy = next(score for score in scores if score.label == project.scheme.by_id["animacy"].label)
    assert (animacy.tally.right, animacy.tally.compared, animacy.slip) == (10, 12, ("human", "abstract", 2))
    human = next(level for level in animacy.levels if level.name == "human")
    hit, false_alarm = NormalDist().inv_cdf(6.5 / 7), NormalDist().inv_cdf(2.5 / 7)
    assert (human.d_prime, human.c) == pytest.approx((hit - false_alarm, -(hit + false_alarm) / 2))
    assert "83%" in lead.get(f"{TEAM}practice/").text


def test_practice_changes_no_final_code_and_no_progress(project, key, lead, coder):
    finish(coder, key, purpose=PRACTICE, animacy="other")
    [(_, codes)] = final_codes(project, [key])
    assert {code.values["animacy"] for code in codes} == {"human", "abstract"}
    people = {person.name: person for person in lead.get(TEAM).context["board"].people}
    assert (people["coder"].study.coded, people["coder"].practice.coded) == (0, 12)


def test_whoever_saw_a_key_never_codes_that_essay_for_the_study(key, lead, coder, second_coder):
    answer(coder, targets(key)[0], purpose=PRACTICE)
    give(lead, second_coder)
    give(lead, coder, excuse="")
    mark(lead, key, unmark="")
    assert holders(key, PRACTICE) == {"coder"}
    assert sitting_for(seat_of(coder), key).purpose == PRACTICE
    assert "cannot go to" in preview(lead, "by-hand", essays=[key.pk], change="give", coder=coder).text
    change(lead, "by-hand", essays=[key.pk], change="give", coder=second_coder)


def test_a_new_field_leaves_the_scores_of_first_answers_as_they_were(project, key, lead, coder):
    finish(coder, key, purpose=PRACTICE, animacy="human")
    levels = [NewLevel("plain"), NewLevel("formal")]
    edit = add_field(project.scheme, name="style", label="", gloss="", levels=levels)
    change_scheme(Project.objects.get(), edit, by=None)
    answer(lead, targets(key)[7], animacy="abstract", own_style="plain")
    answer(coder, targets(key)[7], purpose=PRACTICE, animacy="abstract", own_style="plain")
    tallies = practice_tallies(Project.objects.get(), [coder.user.pk])[coder.user.pk]
    assert [(tallies[f].right, tallies[f].compared) for f in ("animacy", "own_style")] == [(6, 12), (1, 1)]
