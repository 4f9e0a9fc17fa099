import pytest

from annotator.models import Coding, Essay, Purpose
from annotator.models.assignments import Assignment
from tests.support.study import JUDGED, VALUES, code, targets

AUTO = {"form", "number", "noun_type"}


@pytest.fixture
def sample(essay):
    Essay.objects.update(in_reliability_sample=True)
    return essay


def test_a_sitting_that_starts_empty_is_sent_only_the_auto_fields(coder, sample, read):
    phrases = read(coder, sample)["phrases"]
    assert [(set(phrase["offered"]), phrase["receipt"]) for phrase in phrases] == [(AUTO, "")] * 4


def test_nothing_judged_counts_as_accepted_there(coder, sample):
    assert set(code(coder, targets(sample)[0]).json()["accepted"]) == AUTO


def test_flags_left_unticked_there_are_no(coder, sample):
    values = {field: VALUES[field] for field in (*AUTO, *JUDGED, "case")} | {"premod_a": "yes"}
    saved = code(coder, targets(sample)[0], body={"values": values}).json()
    assert saved["done"] and (saved["values"]["premod_a"], saved["values"]["postmod_p"]) == ("yes", "no")


def test_a_second_pass_neither_shows_nor_changes_the_first(coder, essay, read):
    code(coder, targets(essay)[0], animacy="human", body={"flagged": True})
    Assignment.objects.create(essay=essay, coder=coder.user, purpose=Purpose.RECODE)
    assert read(coder, essay)["phrases"][0]["coding"] is None
    listing = coder.get("/projects/study/code/").text
    assert "Second pass" in listing and "0 of 3" in listing and "flagged" not in listing
    code(coder, targets(essay)[0], animacy="other", body={"revision": 0})
    assert {c.purpose: c.values["animacy"] for c in Coding.objects.all()} == {
        "study": "human",
        "recode": "other",
    }


def test_the_list_leads_to_ones_flags(coder, essay):
    code(coder, targets(essay)[1], body={"flagged": True})
    assert f'#phrase-{targets(essay)[1].key}">1 flagged' in coder.get("/projects/study/code/").text
