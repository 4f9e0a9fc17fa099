"""A save and another write, each on a connection of its own."""

import pytest
from django.db import connection

from annotator.models import Coding
from tests.support.overlap import overlapping
from tests.support.scheme import merge
from tests.support.study import code, targets

pytestmark = pytest.mark.django_db(transaction=True)


def test_a_save_does_not_wait_for_that_of_another_phrase(coder, second_coder, essay):
    one, other = targets(essay)[:2]

    def impatient():
        if connection.vendor == "postgresql":
            connection.cursor().execute("SET lock_timeout = '1ms'")
        code(second_coder, other)

    overlapping(lambda: code(coder, one), impatient)
    assert Coding.objects.count() == 2


def test_a_merge_that_comes_second_takes_in_the_save(project, coder, essay):
    overlapping(
        lambda: code(coder, targets(essay)[0], animacy="other"),
        lambda: merge(project, "animacy", "other", into="mental"),
    )
    assert Coding.objects.get().values["animacy"] == "mental"
