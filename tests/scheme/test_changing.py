import pytest

from annotator.actions.datasets import freeze_dataset
from annotator.actions.decisions import Origin, record_decisions
from annotator.models import Change, Coding, Role
from annotator.queries.seats import find_seat
from annotator.queries.suggestions import offered
from tests.support.answers import decide, final, item
from tests.support.scheme import change, preview
from tests.support.study import code, read_rows, targets

HUMAN = "fields/animacy/levels/human/"


def exported(lead, column):
    return [row[column] for row in read_rows(lead.get("/projects/study/codes.csv").getvalue())]


@pytest.fixture(autouse=True)
def coded(coder, essay):
    for phrase, animacy in zip(targets(essay), ["human", "human", "other"], strict=True):
        code(coder, phrase, animacy=animacy)


def test_a_preview_counts_the_codes_and_changes_nothing(project, lead):
    assert preview(lead, f"{HUMAN}merge/", {"into": "group"})["impact"].moved == 2
    assert exported(lead, "animacy") == ["human", "human", "other"]
    assert not project.scheme_changes.exists()


def test_an_input_changed_after_the_preview_is_previewed_again(project, lead):
    seen = preview(lead, f"{HUMAN}merge/", {"into": "group"})["description"]
    assert (
        "into other" in preview(lead, f"{HUMAN}merge/", {"into": "other", "confirmed": seen})["description"]
    )


def test_a_merge_moves_codes_and_decisions_and_leaves_datasets_alone(project, lead, essay):
    record_decisions(
        project, {targets(essay)[2].pk: {"values": {"animacy": "human"}}}, origin=Origin.BULK, by=None
    )
    dataset = freeze_dataset(project, by=None)
    change(lead, f"{HUMAN}merge/", into="group")
    assert exported(lead, "animacy") == ["group"] * 3
    assert Change.objects.filter(origin="scheme", by=lead.user).count() == 2
    assert project.scheme_changes.get().description == "Merge the level human of animacy into group."
    assert [row["animacy"] for row in read_rows(dataset.read_csv())] == ["human"] * 3


def test_a_split_queues_its_phrases_and_keeps_their_other_codes(lead, coder, essay):
    change(lead, f"{HUMAN}split/", levels="adult: grown up\nchild")
    assert [(c.done, len(c.values)) for c in Coding.objects.order_by("pk")] == [
        (False, 13),
        (False, 13),
        (True, 14),
    ]
    code(coder, targets(essay)[0], animacy="child")
    assert exported(lead, "animacy") == ["child", "other"]


def test_suggestions_follow_a_merge(lead, second_coder, essay):
    change(lead, "fields/animacy/levels/abstract/merge/", into="other")
    seat = find_seat(second_coder.user, "study", at_least=Role.CODER)
    assert {offer["animacy"][0] for offer in offered(seat.project, essay.phrases.all()).values()} == {"other"}


def test_a_renaming_changes_exports_and_no_code(lead):
    change(lead, HUMAN, name="person")
    assert exported(lead, "animacy") == ["person", "person", "other"]
    assert {coding.revision for coding in Coding.objects.all()} == {1}


def test_a_new_field_reopens_finished_phrases(lead, coder, essay):
    change(lead, "add-field/", name="register", levels="plain\nformal")
    assert not Coding.objects.filter(done=True).exists()
    code(coder, targets(essay)[0], own_register="formal")
    assert exported(lead, "register") == ["formal"]


def test_a_coder_cannot_change_the_scheme(coder):
    assert coder.post(f"/projects/study/scheme/{HUMAN}merge/", {"into": "group"}).status_code == 403


def test_a_save_from_a_page_opened_before_the_change_is_kept(lead, second_coder, essay):
    change(lead, f"{HUMAN}merge/", into="group")
    change(lead, "fields/definiteness/levels/generic/split/", levels="kind\nmembers")
    saved = code(second_coder, targets(essay)[0], animacy="human", definiteness="generic").json()
    assert (saved["values"]["animacy"], saved["done"]) == ("group", False)


@pytest.mark.parametrize("was_decided", [True, False])
def test_a_split_does_not_let_the_other_side_of_a_dispute_win(lead, coder, second_coder, essay, was_decided):
    phrase = targets(essay)[0]
    code(second_coder, phrase, animacy="group")
    if was_decided:
        decide(lead, phrase, values={"animacy": "human"})
    change(lead, f"{HUMAN}split/", levels="adult\nchild")
    assert item(lead, phrase)["questions"] == ["animacy"]
    code(second_coder, phrase, animacy="adult")
    assert final(phrase).unsettled == ["animacy"]
    code(coder, phrase, animacy="adult")
    assert (final(phrase).values["animacy"], final(phrase).unsettled) == ("adult", [])


def test_a_split_does_not_bring_back_an_overruled_code(lead, essay):
    phrase = targets(essay)[2]
    decide(lead, phrase, values={"animacy": "human"})
    change(lead, f"{HUMAN}split/", levels="adult\nchild")
    assert exported(lead, "animacy") == []
    assert decide(lead, phrase, values={"animacy": "child"}).status_code == 200
    assert exported(lead, "animacy") == ["child"]
