import numpy as np
import pandas as pd
import pytest
from scipy import stats

from analysis.agreement import agreement_table, intervals

SHARES = np.array([0.5, 0.3, 0.2])


def simulated(essays, studies, per_essay=20, seed=0):
    """A field per study. A coder knows the level or else guesses, and some essays are harder than others."""
    random = np.random.default_rng(seed)
    essay = np.repeat(np.arange(essays), per_essay)
    ease = random.uniform(0.6, 1, (essays, studies))[essay]
    truth, *guesses = random.choice(3, (3, *ease.shape), p=SHARES)
    coders = [
        pd.DataFrame(np.where(random.random(ease.shape) < ease, truth, guess))
        .add_prefix("study")
        .assign(np_id=range(len(essay)), essay_id=essay, coder=coder)
        for coder, guess in enumerate(guesses)
    ]
    return pd.concat(coders), [f"study{number}" for number in range(studies)]


def true_figures():
    kappa = 0.8**2 + 0.4**2 / 12  # the chance that both coders know
    chance = (SHARES**2).sum()
    observed = kappa + (1 - kappa) * chance
    ac1 = (observed - (1 - chance) / 2) / (1 - (1 - chance) / 2)
    return {
        "percent": 100 * observed,
        "cohen_kappa": kappa,
        "fleiss_kappa": kappa,
        "alpha": kappa,
        "ac1": ac1,
    }


@pytest.mark.parametrize("essays", [10, 40])
def test_intervals_cover_the_truth_about_95_times_in_100(essays):
    table = agreement_table(*simulated(essays, studies=400), resamples=1000)
    for figure, truth in true_figures().items():
        covered = (table[f"{figure}_low"] <= truth) & (truth <= table[f"{figure}_high"])
        assert 0.92 <= covered.mean() <= 0.98, figure


def test_copying_each_np_within_its_essay_does_not_narrow_the_interval():
    codes, fields = simulated(20, studies=1)
    doubled = pd.concat([codes, codes.assign(np_id=codes.np_id + 10_000)])
    once, twice = (agreement_table(each, fields).filter(like="kappa") for each in (codes, doubled))
    pd.testing.assert_frame_equal(once, twice)


def test_the_seed_alone_decides_the_interval(monkeypatch):
    codes, fields = simulated(20, studies=1)
    table = agreement_table(codes, fields, seed=1)
    assert table.alpha_low[0] != agreement_table(codes, fields, seed=2).alpha_low[0]
    monkeypatch.setattr(intervals, "MAX_WEIGHTS", 3000)
    pd.testing.assert_frame_equal(agreement_table(codes, fields, seed=1), table)


def test_one_essay_gives_figures_but_no_interval():
    row = agreement_table(*simulated(1, studies=1)).iloc[0]
    assert pd.notna(row.alpha)
    assert row.filter(regex="_low|_high").isna().all()
    assert row.note == "Intervals need at least two essays."


@pytest.mark.parametrize("essays", [2, 3, 4, 5, 10, 80, 5000])
def test_the_tails_follow_students_t(essays):
    exact = stats.norm.cdf(stats.t.ppf(0.025, essays - 1) * np.sqrt(essays / (essays - 1)))
    assert intervals.tail_share(essays) == pytest.approx(exact, abs=1e-5)
