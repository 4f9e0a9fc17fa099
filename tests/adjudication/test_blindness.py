import pytest

from annotator.actions.datasets import freeze_dataset
from annotator.models import Essay, Purpose, Role
from annotator.queries.blindness import withheld_ids
from annotator.queries.seats import Seat
from tests.support.answers import answer, answer_all, assign, csv_rows, decide, disputes, item
from tests.support.cast import person
from tests.support.study import add_essay, targets


def withheld(project, client, role=Role.LEAD):
    return withheld_ids(Seat(project, client.user, role))


@pytest.fixture
def owed(project, essay, lead, coder, second_coder):
    """The lead still has to code an essay in which others differ. Only there is anything “social_conv”."""
    answer_all(coder, add_essay(project, "[Cats] purr."))
    answer_all(coder, essay, ["social_conv"] * 3)
    answer_all(second_coder, essay, ["social_conv", "social_conv", "human"])
    freeze_dataset(project, by=None)
    assign(lead, essay)
    return essay


def test_nothing_shows_a_lead_the_answers_for_an_essay_that_they_owe(lead, owed):
    dog = targets(owed)[0]
    pages = ["codes.csv", "codes.csv?all", "history.csv", "agreement/", f"phrases/{dog.key}/history/"]
    for page in [
        *pages,
        "agreement/cases/?field=animacy",
        "datasets/1.csv",
        "datasets/1.xlsx",
        "agreement.csv",
    ]:
        response = lead.get(f"/projects/study/{page}")
        assert (response.status_code == 200) == (page in pages), page
        assert b"social_conv" not in response.getvalue(), page
    assert disputes(lead, owed).json()["code"] == "withheld"
    assert decide(lead, dog, as_seen={"revision": 0, "seen": {}}, note="x").json()["code"] == "withheld"
    assert not owed.disclosures.exists()


def test_what_is_withheld_is_said(lead, owed):
    for page in ("datasets/", "agreement/", "datasets/1.csv"):
        assert "1 essay that you still have to code" in lead.get(f"/projects/study/{page}").text
    assert "without-1-withheld-essay" in lead.get("/projects/study/codes.csv")["Content-Disposition"]
    assert lead.get("/api/projects/study/adjudication/").json() == {"essays": [], "withheld": 1, "hidden": 0}


def test_finishing_the_essay_opens_it(lead, owed):
    answer_all(lead, owed, ["social_conv"] * 3)
    assert len(csv_rows(lead, "datasets/1.csv")) == 3
    assert item(lead, targets(owed)[2])["questions"] == ["animacy"]


def test_a_lead_who_codes_alone_is_kept_from_nothing(project, essay, lead):
    assign(lead, essay)
    answer(lead, targets(essay)[0])
    assert len(csv_rows(lead, "codes.csv")) == 1


def test_a_first_pass_is_withheld_while_it_is_recoded(project, essay, lead):
    answer_all(lead, essay, ["social_conv"] * 3)
    assign(lead, essay, Purpose.RECODE)
    assert csv_rows(lead, "codes.csv") == []
    assert "social_conv" not in lead.get(f"/projects/study/phrases/{targets(essay)[0].key}/history/").text
    answer_all(lead, essay, purpose=Purpose.RECODE)
    assert {row["animacy"] for row in csv_rows(lead, "codes.csv")} == {"social_conv"}


def test_without_assignments_coders_owe_everything_and_others_the_sample_they_began(project, essay, coder):
    judge, newcomer = person("judge", project, Role.ADJUDICATOR), person("newcomer", project)
    answer_all(coder, essay)
    Essay.objects.update(in_reliability_sample=True)
    assert withheld(project, newcomer, Role.CODER) == {essay.pk}
    assert withheld(project, judge, Role.ADJUDICATOR) == set()
    answer(judge, targets(essay)[0])
    assert withheld(project, judge, Role.ADJUDICATOR) == {essay.pk}


def test_a_trial_frozen_before_anyone_coded_gives_nothing_away(project, essay, lead, coder):
    freeze_dataset(project, by=None, with_suggestions=True)
    answer_all(coder, essay, ["social_conv"] * 3)
    assign(lead, essay)
    assert {row["status"] for row in csv_rows(lead, "datasets/1.csv")} == {"suggested"}
    assert not essay.disclosures.exists()
