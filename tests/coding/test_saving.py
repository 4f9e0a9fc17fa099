from datetime import timedelta

import pytest

from annotator.models import Change, Coding, Phrase
from tests.support.study import JUDGED, VALUES, add_essay, code, targets


def test_a_save_is_stored_with_its_history(coder, essay):
    phrase = targets(essay)[0]
    code(coder, phrase, animacy="human")
    assert code(coder, phrase, animacy="non_human").json()["revision"] == 2
    assert [change.state["values"]["animacy"] for change in Change.objects.order_by("revision")] == [
        "human",
        "non_human",
    ]
    assert Coding.objects.get().done


def test_a_repeated_save_changes_nothing(coder, essay):
    answers = [code(coder, targets(essay)[0], body={"revision": 0}).json() for _ in range(2)]
    assert answers[0] == answers[1]
    assert Change.objects.count() == 1


def test_a_stale_save_is_a_conflict(coder, essay):
    code(coder, targets(essay)[0], animacy="human")
    answer = code(coder, targets(essay)[0], animacy="other", body={"revision": 0})
    assert (answer.status_code, answer.json()["code"]) == (409, "stale_coding")
    assert Coding.objects.get().values["animacy"] == "human"


def test_a_value_outside_the_scheme_is_refused(coder, essay):
    answer = code(coder, targets(essay)[0], animacy="mineral")
    assert (answer.status_code, answer.json()["code"]) == (400, "unknown_level")
    assert not Coding.objects.exists()


def test_the_verb_type_follows_the_case(coder, essay):
    assert code(coder, targets(essay)[0], case="acc_p").json()["values"]["verb_type"] == "none"
    assert not code(coder, targets(essay)[0], case="nom", verb_type="none").json()["done"]


def test_an_outsider_can_neither_read_nor_code(outsider, essay):
    assert outsider.get(f"/api/projects/study/essays/{essay.key}/").status_code == 404
    assert outsider.get(f"/api/projects/another-study/essays/{essay.key}/").status_code == 404
    assert code(outsider, targets(essay)[0]).status_code == 404


def test_a_coder_is_sent_only_their_own_codes(coder, second_coder, essay):
    code(second_coder, targets(essay)[0])
    phrases = coder.get(f"/api/projects/study/essays/{essay.key}/").json()["phrases"]
    assert {phrase["coding"] for phrase in phrases} == {None}


def test_opening_an_essay_takes_the_same_queries_at_any_length(project, coder, django_assert_num_queries):
    for essay in [add_essay(project, "I saw [a dog]. " * count) for count in (2, 200)]:
        with django_assert_num_queries(10):
            coder.get(f"/api/projects/study/essays/{essay.key}/")


def test_a_save_takes_a_fixed_number_of_queries(coder, essay, read, django_assert_num_queries):
    phrase = read(coder, essay)["phrases"][0]
    body = {"revision": 0, "is_target": True, "values": VALUES, "receipt": phrase["receipt"]}
    with django_assert_num_queries(13):
        coder.put(
            f"/api/projects/study/phrases/{phrase['id']}/coding/", body, content_type="application/json"
        )


def test_a_save_may_follow_one_whose_answer_was_lost(coder, essay):
    phrase = targets(essay)[0]
    code(coder, phrase, animacy="human", body={"revision": 0, "id": "first"})
    second = code(coder, phrase, animacy="other", body={"revision": 0, "id": "second", "follows": ["first"]})
    late_copy = code(coder, phrase, animacy="human", body={"revision": 0, "id": "first"})
    assert (second.status_code, late_copy.status_code) == (200, 409)
    assert Coding.objects.get().values["animacy"] == "other"


def test_following_a_save_does_not_overwrite_what_came_after_it(coder, essay):
    phrase = targets(essay)[0]
    code(coder, phrase, animacy="human", body={"id": "first"})
    code(coder, phrase, animacy="ling")
    assert code(coder, phrase, animacy="other", body={"revision": 1, "follows": ["first"]}).status_code == 409


def test_the_server_decides_what_was_an_accepted_suggestion(coder, essay):
    saved = code(coder, targets(essay)[0], animacy="human", body={"accepted": ["animacy"]}).json()
    assert set(JUDGED) - set(saved["accepted"]) == {"animacy"}


@pytest.mark.parametrize(("own_receipt", "is_accepted"), [(True, True), (False, False)])
def test_a_suggestion_counts_as_it_was_shown(coder, essay, read, own_receipt, is_accepted):
    receipt = read(coder, essay)["phrases"][0 if own_receipt else 1]["receipt"]
    Phrase.objects.update(suggested={"animacy": ["human", 0.9]})
    saved = code(coder, targets(essay)[0], body={"receipt": receipt}).json()
    assert ("animacy" in saved["accepted"]) == is_accepted


def test_the_history_has_the_time_of_the_decision_and_not_of_its_arrival(coder, essay):
    code(coder, targets(essay)[0], body={"waited": 600})
    assert Coding.objects.get().updated_at - Change.objects.get().at == timedelta(minutes=10)
    code(coder, targets(essay)[0], animacy="human", body={"waited": 10**30})
    assert [change.revision for change in Change.objects.order_by("at")] == [1, 2]


def test_imported_values_that_break_a_rule_stand_until_its_fields_change(coder, essay):
    phrase = targets(essay)[0]
    code(coder, phrase)
    Coding.objects.update(values=VALUES | {"case": "acc_p", "verb_type": "activity"})
    flagged = code(coder, phrase, case="acc_p", verb_type="activity", body={"flagged": True})
    assert flagged.json()["values"]["verb_type"] == "activity"
    assert code(coder, phrase, case="neither", verb_type="activity").json()["values"]["verb_type"] == "none"


@pytest.mark.parametrize(
    ("body", "error"),
    [
        ({"span": [0, 5]}, "bad_span"),
        ({"span": [6, 900]}, "bad_span"),
        ({"span": [6]}, "invalid"),
        ({"is_target": False}, "unknown_reason"),
        ({"note": "x" * 2001}, "invalid"),
        ({"values": {"colour": "red"}}, "unknown_field"),
        ({"purpose": "practice"}, "purpose_changed"),
        ({"span": [0, 11], "articles_hidden": True}, "text_changed"),
    ],
)
def test_a_bad_save_is_refused_with_its_cause(coder, essay, body, error):
    assert code(coder, targets(essay)[0], body=body).json()["code"] == error
    assert not Coding.objects.exists()


def test_the_api_has_a_valid_schema(coder):
    from drf_spectacular.validation import validate_schema

    schema = coder.get("/api/schema/?format=json").json()
    validate_schema(schema)
    assert "put" in schema["paths"]["/api/projects/{slug}/phrases/{phrase_key}/coding/"]
