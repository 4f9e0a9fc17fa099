import pytest

from annotator.models import Project, Role
from tests.support.answers import answer, answer_all, decide, disputes, final, item, merge, undo
from tests.support.cast import person
from tests.support.study import targets


@pytest.fixture
def judge(project):
    return person("judge", project, Role.ADJUDICATOR)


@pytest.fixture
def dog(essay, coder, second_coder):
    answer_all(coder, essay, ["human", "place_time", "abstract"])
    answer_all(second_coder, essay, ["non_human", "place_time", "abstract"])
    return targets(essay)[0]


def counts(client):
    [entry] = client.get("/api/projects/study/adjudication/").json()["essays"]
    return entry["open"], entry["second_looks"], entry["decided"]


def test_only_differences_are_asked_and_a_decision_settles_them(judge, dog, coder):
    answer(coder, dog, state={"note": "A person’s pet", "flagged": True})
    shown = item(judge, dog)
    assert (counts(judge), shown["questions"]) == ((1, 0, 0), ["animacy"])
    assert [(a["coder"], a["values"]["animacy"], a["note"]) for a in shown["answers"]] == [
        ("coder", "human", "A person’s pet"),
        ("second-coder", "non_human", ""),
    ]
    assert decide(judge, dog, values={"animacy": "non_human"}).status_code == 200
    assert (counts(judge), final(dog).values["animacy"]) == ((0, 0, 1), "non_human")


def test_undo_walks_back_step_by_step_and_keeps_the_history(judge, dog):
    decide(judge, dog, values={"animacy": "human"})
    decide(judge, dog, values={"animacy": "other"})
    undo(judge, dog)
    assert final(dog).values["animacy"] == "human"
    undo(judge, dog)
    assert (final(dog).unsettled, counts(judge)) == (["animacy"], (1, 0, 0))
    assert undo(judge, dog).json()["code"] == "nothing_to_undo"
    assert dog.decision.changes.count() == 4


def test_a_later_change_of_code_asks_for_another_look_until_it_is_confirmed(judge, dog, coder):
    decide(judge, dog, values={"animacy": "human"})
    answer(coder, dog, state={"note": "Only a note"})
    assert counts(judge) == (0, 0, 1)
    answer(coder, dog, animacy="other")
    assert (counts(judge), item(judge, dog)["changed"]) == ((1, 1, 0), ["animacy"])
    assert final(dog).values["animacy"] == "human"
    decide(judge, dog, note="Thinking")
    assert counts(judge) == (1, 1, 0)
    decide(judge, dog, confirm=True)
    assert counts(judge) == (0, 0, 1)
    undo(judge, dog)
    assert counts(judge) == (1, 1, 0)


def test_a_merge_of_levels_asks_for_no_other_look(project, judge, dog):
    decide(judge, dog, values={"animacy": "human"})
    merge(project, "animacy", "non_human", "natural")
    assert counts(judge) == (0, 0, 1)


@pytest.mark.parametrize(("level", "looks"), [("human", 0), ("other", 1)])
def test_a_third_coder_asks_for_another_look_only_by_differing(project, judge, dog, level, looks):
    decide(judge, dog, values={"animacy": "human"})
    answer(person("third", project), dog, animacy=level)
    assert counts(judge)[1] == looks


def test_a_decision_on_stale_answers_or_a_stale_decision_is_a_conflict(judge, lead, dog, coder):
    seen = item(judge, dog)
    answer(coder, dog, animacy="other")
    assert decide(judge, dog, as_seen=seen, values={"animacy": "human"}).json()["code"] == "stale_answers"
    seen = item(judge, dog)
    decide(lead, dog, values={"animacy": "other"})
    assert decide(judge, dog, as_seen=seen, values={"animacy": "human"}).status_code == 409
    assert final(dog).values["animacy"] == "other"


def test_a_restored_candidate_is_disputed_by_whoever_finished_without_it(judge, essay, dog, coder):
    bus = essay.phrases.get(is_target=False)
    answer(coder, bus)
    shown = item(judge, bus)
    assert (shown["questions"], [a["is_target"] for a in shown["answers"]]) == (["target"], [True, False])
    assert decide(judge, bus, is_target=False).json()["code"] == "unknown_reason"
    decide(judge, bus, is_target=False, reason="possessive")
    assert not final(bus).is_target


def test_boundaries_are_chosen_among_the_coders(judge, dog, coder):
    answer(coder, dog, state={"end": dog.end + len(" near the station")})
    spans = {span["words"]: span["key"] for span in item(judge, dog)["spans"]}
    assert list(spans) == ["a dog near the station", "a dog"]
    assert decide(judge, dog, boundaries="0").json()["code"] == "unknown_boundaries"
    decide(judge, dog, boundaries=spans["a dog near the station"])
    assert (final(dog).end, final(dog).unsettled) == (dog.end + 17, ["animacy"])


def test_a_field_that_a_decision_leaves_empty_is_asked_for(judge, essay, coder, second_coder):
    dog = targets(essay)[0]
    answer(coder, dog, case="acc_p")
    answer(second_coder, dog, case="neither")
    decide(judge, dog, values={"case": "nom"})
    assert item(judge, dog)["questions"] == ["verb_type"]
    assert decide(judge, dog, values={"verb_type": "none"}).json()["code"] == "set_by_rule"
    decide(judge, dog, values={"verb_type": "activity"})
    assert item(judge, dog)["questions"] == []


def test_hidden_writers_and_articles_reach_only_a_lead_who_asks(judge, lead, essay, dog, coder):
    Project.objects.update(hide_articles=True)
    answer(coder, dog, form="DA")
    for client, query in [(judge, ""), (judge, "?reveal=true"), (lead, "")]:
        sent = disputes(client, essay, query).content.decode()
        assert not [
            secret for secret in ("a dog", "the station", '"form"', "Japanese", '"e1"') if secret in sent
        ]
    assert judge.get("/api/projects/study/adjudication/").json()["hidden"] == 1
    assert decide(judge, dog, values={"form": "IA"}).json()["code"] == "hidden_field"
    revealed = disputes(lead, essay, "?reveal=true").json()
    assert (revealed["about"], revealed["phrases"][0]["questions"]) == ("Japanese · B1", ["form", "animacy"])


def test_coders_and_outsiders_cannot_adjudicate(judge, dog, coder, outsider):
    seen = item(judge, dog)
    for client, status in [(coder, 403), (outsider, 404)]:
        assert client.get("/projects/study/adjudication/").status_code == status
        assert disputes(client, dog.essay).status_code == status
        assert decide(client, dog, as_seen=seen, values={"animacy": "human"}).status_code == status
