from collections import Counter

import pytest

from annotator.actions.assignments import apply_plan
from annotator.actions.disclosure import disclose
from annotator.errors import Conflict
from annotator.models import Purpose
from annotator.models.assignments import Assignment
from annotator.queries.plans import Plan
from annotator.queries.workload import Sitting, essays_to_code, next_essay, sitting_for, with_own_progress
from tests.support.cast import person
from tests.support.study import code, read_rows, targets
from tests.team.work import TEAM, answer, change, essay_of, finish, holders, open_to, preview, seat_of


@pytest.fixture
def essays(project):
    return [
        essay_of(project, 1 + n * 7 % 5, l1=("Japanese", "Chinese")[n % 2], proficiency=("A2", "B1")[n < 8])
        for n in range(16)
    ]


@pytest.fixture
def pair(coder, second_coder):
    return [coder, second_coder]


def sample(project):
    return list(project.essays.filter(in_reliability_sample=True).order_by("pk"))


def test_with_no_assignments_everyone_may_code_everything(essays, lead, coder):
    assert open_to(coder) == open_to(lead) == essays


def test_a_preview_changes_nothing(essays, lead, pair):
    assert "After this change" in preview(lead, "sample", coders=pair, amount=4).text
    assert not Assignment.objects.exists()
    assert sample(essays[0].project) == []


def test_dealing_levels_nps_and_gives_each_coder_both_l1s(essays, lead, pair):
    change(lead, "deal", coders=pair)
    assert all(len(holders(essay)) == 1 for essay in essays)
    for l1 in ("Japanese", "Chinese"):
        first, second = (sum(e.target_count for e in open_to(c) if e.writer.l1 == l1) for c in pair)
        assert abs(first - second) <= 2
    first, second = (sum(essay.target_count for essay in open_to(client)) for client in pair)
    assert abs(first - second) <= 1


def test_a_coder_cannot_open_or_save_anothers_essay(essays, lead, pair):
    change(lead, "deal", coders=pair)
    theirs = open_to(pair[1])[0]
    assert pair[0].get(f"/api/projects/study/essays/{theirs.key}/").status_code == 404
    assert [code(client, targets(theirs)[0]).status_code for client in pair] == [404, 200]


def test_begun_work_stays_with_whoever_began_it(essays, lead, pair):
    answer(lead, targets(essays[1])[0])
    change(lead, "deal", coders=pair)
    assert holders(essays[1]) == {"lead"}


def test_essays_imported_later_wait_for_the_lead(project, essays, lead, pair):
    change(lead, "deal", coders=pair)
    earlier = set(Assignment.objects.values_list("essay", "coder"))
    late = essay_of(project)
    assert open_to(lead) == [late]
    assert late not in open_to(pair[0]) + open_to(pair[1])
    assert "1 essay is assigned to nobody" in lead.get(TEAM).text
    change(lead, "deal", coders=pair)
    assert len(holders(late)) == 1
    assert earlier < set(Assignment.objects.values_list("essay", "coder"))


def test_dealing_afresh_makes_room_for_a_newcomer(project, essays, lead, pair):
    change(lead, "deal", coders=pair)
    newcomer = person("newcomer", project)
    change(lead, "deal", coders=[*pair, newcomer], afresh="on")
    loads = [sum(essay.target_count for essay in open_to(client)) for client in (*pair, newcomer)]
    assert max(loads) - min(loads) <= 2


def test_the_sample_is_stratified_double_coded_and_starts_empty(project, essays, lead, pair):
    change(lead, "sample", coders=pair, amount=25, unit="percent")
    drawn = sample(project)
    assert len({(essay.writer.l1, essay.proficiency) for essay in drawn}) == len(drawn) == 4
    assert all(holders(essay) == {"coder", "second-coder"} for essay in drawn)
    assert sitting_for(seat_of(pair[0]), drawn[0]) == Sitting(Purpose.STUDY, starts_empty=True)
    assert "with seed 1" in lead.get(f"{TEAM}assignments/").text


def test_the_same_seed_draws_the_same_sample(project, essays, lead, pair):
    draws = []
    for seed in (5, 5, 6):
        change(lead, "sample", coders=pair, amount=4, seed=seed)
        draws.append(sample(project))
        change(lead, "clear")
    assert draws[0] == draws[1] != draws[2]
    assert open_to(pair[0]) == essays


def test_two_of_three_coders_take_each_sample_essay(project, essays, lead, pair):
    change(lead, "deal", coders=[lead, *pair])
    change(lead, "sample", coders=[lead, *pair], amount=9, each=2)
    assert {len(holders(essay)) for essay in sample(project)} == {2}
    assert len({frozenset(holders(essay)) for essay in sample(project)}) == 3


def test_drawing_again_tops_the_sample_up_from_a_later_import(project, essays, lead, pair):
    change(lead, "sample", coders=pair, amount=25, unit="percent")
    earlier = sample(project)
    for _ in range(8):
        essay_of(project, l1="Korean")
    change(lead, "sample", coders=pair, amount=25, unit="percent")
    assert sample(project)[:4] == earlier
    assert Counter(essay.writer.l1 for essay in sample(project))["Korean"] == 2


def test_one_assistant_can_second_code_what_the_lead_has_finished(project, essays, lead, coder):
    for essay in essays[:4]:
        finish(lead, essay)
    change(lead, "sample", coders=[coder], amount=2)
    assert [holders(essay) for essay in sample(project)] == [{"lead", "coder"}] * 2
    assert set(open_to(lead)) == set(essays)


def test_whoever_has_seen_the_answers_is_not_drawn_to_code_blind(project, essays, lead, coder):
    finish(coder, essays[0])
    disclose(seat_of(lead), [essays[0]])
    assert "only 15 can be double coded" in preview(lead, "sample", coders=[lead, coder], amount=16).text


@pytest.mark.parametrize(
    ("choices", "message"),
    [
        ({"amount": 101, "unit": "percent"}, "at most 100%"),
        ({"amount": 2.5}, "whole number"),
        ({"amount": "NaN"}, "Enter a number"),
        ({"amount": 2, "each": 3}, "Tick at least 3"),
        ({"amount": 2, "seed": 10**30}, "less than or equal"),
    ],
)
def test_an_impossible_sample_gets_a_sentence(choices, message, essay, lead, pair):
    assert message in preview(lead, "sample", coders=pair, **choices).text


def test_an_outsider_gets_no_essays(essay, lead, outsider):
    assert "Select a valid choice" in preview(lead, "deal", coders=[outsider]).text


def test_a_plan_that_changed_since_its_preview_is_shown_again(project, essays, lead, pair):
    fingerprint = preview(lead, "deal", coders=pair).context["preview"]["fingerprint"]
    essay_of(project)
    assert "Here is the new plan" in preview(lead, "deal", coders=pair, fingerprint=fingerprint).text
    assert not Assignment.objects.exists()


def test_of_two_leads_planning_at_once_the_second_is_refused(essays, lead, pair):
    plans = [Plan(seat_of(lead)) for _ in pair]
    for plan, client in zip(plans, pair, strict=True):
        plan.deal([client.user.pk])
    apply_plan(plans[0])
    with pytest.raises(Conflict):
        apply_plan(plans[1])


def test_reassigning_leaves_begun_essays_and_keeps_two_coders_in_the_sample(project, essays, lead, pair):
    change(lead, "sample", coders=pair, amount=2)
    change(lead, "deal", coders=pair)
    begun = next(e for e in open_to(pair[0]) if e.target_count > 1 and not e.in_reliability_sample)
    answer(pair[0], targets(begun)[0])
    change(lead, "reassign", giver=pair[0], coders=[pair[1]])
    assert set(open_to(pair[0])) == {begun, *sample(project)}
    change(lead, "reassign", giver=pair[0], coders=[pair[1], lead], begun="on")
    assert open_to(pair[0]) == []
    assert all(holders(essay) == {"lead", "second-coder"} for essay in sample(project))
    assert pair[0].user.codings.count() == 1


def test_the_work_of_someone_who_left_can_be_passed_on(essays, lead, pair):
    change(lead, "deal", coders=pair)
    lead.post(f"{TEAM}members/{pair[0].user.pk}/remove/")
    assert "coder has left with" in lead.get(TEAM).text
    change(lead, "reassign", giver=pair[0], coders=[pair[1]])
    assert open_to(pair[1]) == essays


def test_single_essays_are_given_taken_listed_and_exported(essays, lead, coder):
    change(lead, "by-hand", essays=[essays[0].pk, essays[3].pk], change="give", coder=coder)
    change(lead, "by-hand", essays=[essays[0].pk], change="take", coder=coder)
    assert open_to(coder) == [essays[3]]
    listed = lead.get(f"{TEAM}assignments/essays/", {"show": coder.user.pk}).context["page"]
    assert [entry.pk for entry in listed] == [essays[3].pk]
    rows = read_rows(lead.get(f"{TEAM}assignments.csv").getvalue())
    assert [(row["essay_id"], row["coder"]) for row in rows if row["assigned"] == "yes"] == [("e4", "coder")]


def test_a_second_coder_outside_the_sample_starts_empty_and_the_first_does_not(essay, pair):
    for client in pair:
        answer(client, targets(essay)[0])
    assert [sitting_for(seat_of(client), essay).starts_empty for client in pair] == [False, True]


def test_a_solo_researcher_recodes_a_sample_from_scratch(essays, lead):
    for essay in essays[:4]:
        finish(lead, essay)
    change(lead, "recode", coder=lead, amount=50, unit="percent")
    seat = seat_of(lead)
    again = [essay for essay in essays_to_code(seat) if holders(essay, Purpose.RECODE)]
    assert {essay.writer.l1 for essay in again} == {"Japanese", "Chinese"}
    assert open_to(lead) == essays
    assert sitting_for(seat, again[0]) == Sitting(Purpose.RECODE, starts_empty=True)
    finish(lead, first := next_essay(seat), purpose=Purpose.RECODE)
    assert {first, next_essay(seat)} == set(again)

    change(lead, "end-recoding")
    assert sitting_for(seat, again[0]).purpose == Purpose.STUDY
    assert "has 3 finished essays" in preview(lead, "recode", coder=lead, amount=4).text


def test_a_recoder_is_sent_neither_their_first_pass_nor_a_suggestion(essay, lead):
    finish(lead, essay, animacy="mental")
    url = f"/api/projects/study/essays/{essay.key}/"
    assert "mental" in lead.get(url).text
    change(lead, "recode", coder=lead, amount=1)
    assert "animacy" not in str(lead.get(url).json()["phrases"])


def test_the_save_path_takes_few_queries(essays, lead, pair, django_assert_max_num_queries):
    change(lead, "deal", coders=pair)
    seat = seat_of(pair[0])
    own = list(essays_to_code(seat))
    with django_assert_max_num_queries(2):
        sitting_for(seat, own[0])
    with django_assert_max_num_queries(1):
        assert [essay.coded for essay in with_own_progress(seat.project.essays.all(), seat)] == [0] * 16
    with django_assert_max_num_queries(3):
        assert next_essay(seat, after=own[0].key) == own[1]
