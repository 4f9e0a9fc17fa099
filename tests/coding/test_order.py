"""Essays are imported L1 by L1, and must not reach a coder so."""

import re
from itertools import groupby

import pytest

from annotator.queries.adjudication import queue
from annotator.queries.hiding import as_coder
from tests.support.answers import answer_all
from tests.support.study import add_essay
from tests.team.work import seat_of


@pytest.fixture
def l1s(project):
    return {add_essay(project, "[a dog]", l1=l1).pk: l1 for l1 in ["Thai"] * 6 + ["Czech"] * 6}


def linked(page, tab):
    return list(dict.fromkeys(map(int, re.findall(rf"/{tab}/(\d+)/", page.text))))


def is_mixed(l1s, order):
    return sorted(order) == sorted(l1s) and max(len(list(run)) for _, run in groupby(order, l1s.get)) <= 3


@pytest.mark.parametrize("path", ["code/", "concordance/"])
def test_lists_mix_the_l1s(l1s, coder, path):
    assert is_mixed(l1s, linked(coder.get(f"/projects/study/{path}"), "code"))


def test_the_next_essay_goes_round_in_the_order_of_the_list(l1s, coder):
    listed = linked(coder.get("/projects/study/code/"), "code")
    following = [coder.get(f"/projects/study/code/{essay}/next/").url for essay in listed]
    assert following == [f"/projects/study/code/{essay}/" for essay in [*listed[1:], listed[0]]]


def test_the_adjudication_queue_mixes_them(project, l1s, lead, coder, second_coder):
    for essay in project.essays.all():
        answer_all(coder, essay, ["human"])
        answer_all(second_coder, essay, ["other"])
    assert is_mixed(l1s, [essay.id for essay in queue(seat_of(lead), as_coder(seat_of(lead))).essays])
