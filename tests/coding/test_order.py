"""Essays are imported L1 by L1, and nothing that a coder or an adjudicator is sent may follow that order."""

import re
from datetime import UTC, datetime
from itertools import groupby

import pytest
from django.db import connection

from annotator.models import Change, Essay, Phrase, Role
from tests.support.answers import answer_all, disputes
from tests.support.cast import person
from tests.support.concordance import exported, preview
from tests.support.study import add_essay, code, targets

FIRST_ROW = 7_310_000
PAGES = "/projects/study/"


@pytest.fixture
def l1s(project):
    return {add_essay(project, "[a dog]", l1=l1).key: l1 for l1 in ["Thai"] * 20 + ["Czech"] * 20}


def linked(page):
    return list(dict.fromkeys(re.findall(r"/code/(\w+)/", page.text)))


def is_mixed(l1s, order):
    """A random order of the forty fails this once in 500 million times."""
    return sorted(order) == sorted(l1s) and len(list(groupby(order, l1s.get))) > 3


@pytest.mark.parametrize("path", ["code/", "concordance/", "concordance/?sort=noun"])
def test_lists_mix_the_l1s(l1s, coder, path):
    assert is_mixed(l1s, linked(coder.get(PAGES + path)))


def test_the_keys_of_phrases_mix_them(l1s):
    assert is_mixed(l1s, list(Phrase.objects.order_by("key").values_list("essay__key", flat=True)))


def test_a_key_cannot_be_computed_from_the_row(project):
    first = add_essay(project, "[a dog]", pk=1).key
    project.writers.all().delete()
    assert add_essay(project, "[a dog]", pk=1).key != first


def test_the_next_essay_goes_round_in_the_order_of_the_list(l1s, coder):
    listed = linked(coder.get(f"{PAGES}code/"))
    following = [coder.get(f"{PAGES}code/{essay}/next/").url for essay in listed]
    assert following == [f"{PAGES}code/{essay}/" for essay in [*listed[1:], listed[0]]]


def test_coding_goes_on_where_it_stopped_and_no_gap_is_forgotten(project, coder):
    first, second, third = (add_essay(project, "[a dog] [a cat]", key=key) for key in "BCD")

    def upcoming():
        return coder.get(f"{PAGES}code/").context["upcoming"]

    code(coder, targets(second)[1])
    assert upcoming() == second
    answer_all(coder, third)
    assert upcoming() == first
    answer_all(coder, first)
    assert upcoming() == second
    assert coder.get(f"{PAGES}code/C/next/").url == f"{PAGES}code/C/"
    answer_all(coder, second)
    assert upcoming() is None


def test_the_adjudication_queue_mixes_them(l1s, lead, coder, second_coder):
    for essay in Essay.objects.all():
        answer_all(coder, essay, ["human"])
        answer_all(second_coder, essay, ["other"])
    assert is_mixed(l1s, [essay["id"] for essay in lead.get(f"/api{PAGES}adjudication/").json()["essays"]])


def number_rows_from(first, table):
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute("SELECT setval(pg_get_serial_sequence(%s, 'id'), %s)", [table, first])
        else:
            cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [table])
            cursor.execute("INSERT INTO sqlite_sequence VALUES (%s, %s)", [table, first])


def test_no_row_number_or_time_of_import_is_sent(project, coder, second_coder):
    for table in ("writer", "essay", "phrase", "coding", "change"):
        number_rows_from(FIRST_ROW, f"annotator_{table}")
    essay, judge = (
        add_essay(project, "I saw [a dog] and [a cat]."),
        person("judge", project, Role.ADJUDICATOR),
    )
    dog = targets(essay)[0]
    answer_all(coder, essay, ["human"] * 2, origin=Change.Origin.IMPORT)
    answer_all(second_coder, essay, ["other"] * 2, origin=Change.Origin.IMPORT)
    Change.objects.update(at=datetime(1999, 6, 1, tzinfo=UTC))
    history = f"{PAGES}phrases/{dog.key}/history/"
    pages = ["code/", f"code/{essay.key}/", f"concordance/?essay={essay.key}", "concordance/nouns/"]
    answers = [
        code(coder, dog, body={"flagged": True}),
        *(coder.get(PAGES + page) for page in pages),
        coder.get(f"/api{PAGES}essays/{essay.key}/"),
        coder.get(history),
        preview(coder, "animacy=mental", lines=[dog]),
        judge.get(f"/api{PAGES}adjudication/"),
        disputes(judge, essay),
        judge.get(history),
    ]
    assert {answer.status_code for answer in answers} == {200}
    assert essay.pk == dog.pk == FIRST_ROW + 1
    sent = "".join(answer.text for answer in answers) + str(exported(coder))
    assert re.findall(r".{0,30}\b(?:7,?310,?0\d\d|1999)\b", sent) == []
    assert coder.get(f"{PAGES}code/{essay.pk}/").status_code == 404
    assert coder.get(f"/api{PAGES}phrases/{dog.pk}/coding/").status_code == 404
