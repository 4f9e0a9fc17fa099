from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from analysis.allotment import draw_stratified, fair_shares, shuffled


def population(**sizes):
    return [(*name.split("_"), number) for name, size in sizes.items() for number in range(size)]


def draw(items, count, seed=1, **options):
    return draw_stratified(shuffled(items, seed, str), count, lambda item: item[:2], **options)


def test_a_draw_mirrors_groups_and_the_subgroups_within_them():
    drawn = draw(population(ja_A2=40, ja_B1=20, zh_A2=10, zh_B1=30), 10)
    assert Counter(item[:2] for item in drawn) == {
        ("ja", "A2"): 4,
        ("ja", "B1"): 2,
        ("zh", "A2"): 1,
        ("zh", "B1"): 3,
    }


def test_a_rare_group_is_not_left_out():
    assert {item[0] for item in draw(population(ja_A2=200, zh_A2=100, ko_A2=1), 3)} == {"ja", "zh", "ko"}


def test_equal_groups_are_equal_until_one_runs_out():
    drawn = draw(population(ja_A2=200, zh_A2=20, ko_A2=2), 12, equal_groups=True)
    assert Counter(item[0] for item in drawn) == {"ja": 5, "zh": 5, "ko": 2}


def test_the_seed_decides_and_the_order_of_import_does_not():
    items = population(ja_A2=40, zh_B1=40)
    assert draw(items, 9) == draw(items[::-1], 9) != draw(items, 9, seed=2)


def test_a_top_up_goes_to_the_group_that_came_later():
    drawn = draw(population(ja_A2=16, zh_A2=20), 4, already=population(ja_A2=4))
    assert {item[0] for item in drawn} == {"zh"}


@given(st.lists(st.integers(0, 500), min_size=1, max_size=6), st.integers(0, 2000))
def test_shares_add_up_and_nobody_who_gets_any_ends_above_another(loads, work):
    shares = fair_shares(dict(enumerate(loads)), work)
    ends = [load + shares[person] for person, load in enumerate(loads)]
    assert sum(shares.values()) == pytest.approx(work)
    assert all(end == pytest.approx(min(ends)) for person, end in enumerate(ends) if shares[person] > 1e-9)
