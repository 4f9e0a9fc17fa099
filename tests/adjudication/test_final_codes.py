import pytest

from analysis.errors import Refusal
from annotator.actions.decisions import Origin, record_decisions
from annotator.actions.disclosure import disclose
from annotator.models import Role
from annotator.models.decisions import Disclosure
from annotator.queries.final_codes import final_codes
from annotator.queries.seats import Seat
from tests.support.answers import answer, final
from tests.support.study import add_essay, targets


def decide(phrase, **decided):
    return record_decisions(phrase.essay.project, {phrase.pk: decided}, origin=Origin.IMPORT, by=None)


def test_a_decision_settles_a_field_and_can_be_handed_back(essay, coder, second_coder):
    dog = targets(essay)[0]
    answer(coder, dog, animacy="human")
    answer(second_coder, dog, animacy="non_human")
    assert final(dog).unsettled == ["animacy"]
    assert decide(dog, values={"animacy": "other"}) == 1
    assert decide(dog, values={"animacy": "other"}) == 0
    assert (final(dog).unsettled, final(dog).values["animacy"]) == ([], "other")
    decide(dog, values={"animacy": None})
    assert final(dog).unsettled == ["animacy"]
    assert [change.state["values"] for change in dog.decision.changes.all()] == [{"animacy": "other"}, {}]
    assert {coding.values["animacy"] for coding in dog.codings.all()} == {"human", "non_human"}


@pytest.mark.parametrize(("case", "verb_type"), [("nom", "activity"), ("acc_p", "none")])
def test_deciding_a_field_settles_what_follows_from_it(essay, coder, second_coder, case, verb_type):
    dog = targets(essay)[0]
    answer(coder, dog, case="nom", verb_type="activity")
    answer(second_coder, dog, case="acc_p")
    assert final(dog).unsettled == ["verb_type", "case"]
    decide(dog, values={"case": case})
    assert (final(dog).unsettled, final(dog).values["verb_type"]) == ([], verb_type)


def test_a_decision_can_exclude_a_phrase_or_move_its_edges(project, essay, coder):
    dog, station, _ = targets(essay)
    answer(coder, dog)
    decide(dog, is_target=False, reason="no_choice")
    decide(station, start=station.head_start, end=station.end)
    add_essay(project, "[Cats] purr.")
    [(_, codes)] = final_codes(project, [essay.pk])
    assert (codes[0].phrase.pk, codes[0].start) == (station.pk, station.head_start)


def test_a_level_outside_the_scheme_is_refused(essay):
    with pytest.raises(Refusal, match="not a level"):
        decide(targets(essay)[0], values={"animacy": "robot"})


def test_a_disclosure_is_noted_only_when_there_is_something_new(project, essay, lead, coder):
    seat = Seat(project, lead.user, Role.LEAD)
    answer(lead, targets(essay)[0])
    disclose(seat, [essay])
    assert not Disclosure.objects.exists()
    answer(coder, targets(essay)[0])
    disclose(seat, [essay.pk])
    disclose(seat, project.essays.all())
    assert Disclosure.objects.count() == 1
