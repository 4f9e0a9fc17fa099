"""A bulk change and a change of the scheme, each on a connection of its own."""

import pytest

from annotator.models import Coding, Decision
from tests.support.concordance import confirm, preview, undo
from tests.support.overlap import overlapping
from tests.support.scheme import merge
from tests.support.study import code, targets

pytestmark = pytest.mark.django_db(transaction=True)
in_both_views = pytest.mark.parametrize(("query", "model"), [("view=own", Coding), ("view=final", Decision)])


def animacies(model):
    return {values.get("animacy") for values in model.objects.values_list("values", flat=True)}


@pytest.fixture
def merge_other_away(project, essays):
    return lambda: merge(project, "animacy", "other", into="mental")


@in_both_views
def test_a_bulk_change_that_comes_second_is_refused(lead, merge_other_away, query, model):
    previewed = preview(lead, "animacy=other", query)
    response = overlapping(merge_other_away, lambda: confirm(lead, previewed))
    assert not model.objects.exists()
    assert response.status_code in (400, 409)


@in_both_views
def test_a_merge_that_comes_second_takes_in_the_bulk_change(lead, merge_other_away, query, model):
    previewed = preview(lead, "animacy=other", query)
    overlapping(lambda: confirm(lead, previewed), merge_other_away)
    assert animacies(model) == {"mental"}


def test_an_undo_does_not_bring_a_merged_level_back(lead, essays, merge_other_away):
    dog = targets(essays[0])[0]
    code(lead, dog, animacy="other")
    confirm(lead, preview(lead, "animacy=human", "view=own", lines=[dog]))
    overlapping(merge_other_away, lambda: undo(lead, "view=own"))
    assert animacies(Coding) in ({"human"}, {"mental"})
