from annotator.models import Change, Coding
from tests.support.study import add_essay, code, targets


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
    assert outsider.get(f"/api/projects/study/essays/{essay.pk}/").status_code == 404
    assert outsider.get(f"/api/projects/another-study/essays/{essay.pk}/").status_code == 404
    assert code(outsider, targets(essay)[0]).status_code == 404


def test_a_coder_is_sent_only_their_own_codes(coder, second_coder, essay):
    code(second_coder, targets(essay)[0])
    phrases = coder.get(f"/api/projects/study/essays/{essay.pk}/").json()["phrases"]
    assert {phrase["coding"] for phrase in phrases} == {None}


def test_opening_an_essay_takes_the_same_queries_at_any_length(project, coder, django_assert_num_queries):
    for essay in [add_essay(project, "I saw [a dog]. " * count) for count in (2, 200)]:
        with django_assert_num_queries(10):
            coder.get(f"/api/projects/study/essays/{essay.pk}/")


def test_the_api_has_a_valid_schema(coder):
    from drf_spectacular.validation import validate_schema

    schema = coder.get("/api/schema/?format=json").json()
    validate_schema(schema)
    assert "put" in schema["paths"]["/api/projects/{slug}/phrases/{phrase_id}/coding/"]
