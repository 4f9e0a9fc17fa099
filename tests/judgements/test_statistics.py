import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn import metrics

from analysis.errors import Refusal
from analysis.judgements import Judgements, fit_report, fit_tables, guess_report, guess_tables
from analysis.judgements.guesses import scores_by_choice, vote_class
from analysis.judgements.statistics import crossed_interval
from analysis.report import render

L1S = ("English", "French", "German", "Spanish")
FORMS = ("the", "a", "none")


def judgements(choices, weights, items, **about_raters):
    """`weights` is by rater, item and choice; None is no answer."""
    answers = [
        (f"r{rater}", item, list(answer), [], "")
        for rater, own in enumerate(weights)
        for item, answer in enumerate(own)
        if answer is not None
    ]
    raters = {"rater": [f"r{n}" for n in range(len(weights))], "counted": True}
    return Judgements(
        choices,
        pd.DataFrame({"item": range(len(weights[0])), **items}),
        pd.DataFrame(raters | {f"knows_{choice}": "none" for choice in choices} | about_raters),
        pd.DataFrame(answers, columns=["rater", "item", "weights", "clues", "comment"]),
    )


def guessed(truth, guesses, items=None, **about_raters):
    weights = [[np.eye(4)[g] if np.isscalar(g) else g for g in own] for own in guesses]
    about = {"truth": [L1S[t] for t in truth], "classifier": "", "writer_languages": "", **(items or {})}
    return judgements(L1S, weights, about, **about_raters)


def test_the_best_and_worst_raters_of_di_nuovo_corino_and_bosco():
    truth = np.arange(48) % 4
    guesses = [np.where(np.arange(48) < right, truth, (truth + 1) % 4) for right in (26, 10)]
    raters = guess_tables(guessed(truth, guesses))["raters"]
    assert (100 * raters["accuracy"]).round(1).tolist() == [54.2, 20.8]
    for rater, right in zip(raters.itertuples(), (26, 10), strict=True):
        assert rater.p == pytest.approx(stats.binomtest(right, 48, 0.25, "greater").pvalue)
        assert (rater.low, rater.high) == pytest.approx(
            stats.binomtest(right, 48).proportion_ci(method="wilson")
        )


def test_scores_reproduce_the_figures_from_aoyamas_japanese_matrix():
    written_by_predicted = np.array([[213, 29, 48], [12, 56, 4], [91, 66, 314]])
    scores = {name: column[1] for name, column in scores_by_choice(written_by_predicted.T).items()}
    assert (scores["precision"], scores["recall"]) == pytest.approx((0.78, 0.37), abs=0.005)
    assert (scores["d_prime"], scores["c"]) == pytest.approx((1.647, 1.151), abs=0.0005)


def test_pooled_scores_match_scikit_learn_when_some_answers_are_missing():
    random = np.random.default_rng(1)
    truth = np.arange(48) % 4
    guesses = np.where(random.random((25, 48)) < 0.3, truth, random.integers(0, 4, (25, 48)))
    given = random.random((25, 48)) < 0.8
    tables = guess_tables(guessed(truth, np.where(given, guesses, None)))
    true, guess = np.tile(truth, (25, 1))[given], guesses[given]
    assert tables["confusion"]["votes"].tolist() == metrics.confusion_matrix(true, guess).ravel().tolist()
    expected = np.transpose(metrics.precision_recall_fscore_support(true, guess, average=None)[:3])
    assert tables["by_l1"][["precision", "recall", "f1"]].to_numpy() == pytest.approx(expected)
    assert tables["by_l1"]["accuracy"][2] == pytest.approx(metrics.accuracy_score(true == 2, guess == 2))
    assert tables["classes"]["texts"].sum() == 48


@pytest.mark.parametrize(
    ("votes", "name"),
    [
        ([20, 2, 2, 1], "clear-cut"),
        ([19, 6, 0, 0], "confusing"),
        ([13, 10, 1, 1], "confusing"),
        ([12, 6, 3, 3], "scattered"),
        ([9, 9, 4, 3], "scattered"),
        ([6, 12, 3, 3], "wrong scattered"),
        ([10, 13, 1, 1], "wrong clear-cut"),
    ],
)
def test_a_texts_class_follows_from_its_votes(votes, name):
    assert vote_class(np.array(votes), np.array([True, False, False, False])) == name


def test_shares_are_scored_and_a_tie_splits_the_vote():
    rater = guess_tables(guessed([0, 1], [[[40, 40, 20, 0], [10, 70, 10, 10]]]))["raters"].iloc[0]
    assert (rater.accuracy, rater.share_right) == pytest.approx((0.75, 0.55))
    assert rater.brier == pytest.approx((0.36 + 0.16 + 0.04 + 0.09 + 0.03) / 2)


def test_the_overall_interval_covers_the_truth_when_raters_and_texts_vary():
    random, covered = np.random.default_rng(2), 0
    for _ in range(100):
        ability = random.normal(0, 0.5, (12, 1)) + random.normal(0, 1, 24)
        right = random.random((12, 24)) < stats.logistic.cdf(ability)
        low, high = crossed_interval(1.0 * right, np.ones_like(right))
        covered += low <= 0.5 <= high
    assert covered >= 92


def test_languages_known_to_raters_and_writers_are_set_against_the_votes():
    items = {"writer_languages": ["french; Latin", "", "German"]}
    tables = guess_tables(guessed([0, 0, 1], [[1, 0, 1], [1, 0, 2]], items, knows_French=["native", "none"]))
    french = tables["rater_languages"].query("l1 == 'French'")
    assert dict(zip(french["knowledge"], french["recall"], strict=True)) == {"native": 1, "none": 0}
    pull = tables["writer_languages"].set_index("language")
    assert pull.loc["French", ["votes_known", "votes_unknown"]].tolist() == [1, 0]


def test_the_classifier_is_compared_on_the_texts_that_it_judged():
    items = {"classifier": ["English", "Korean", "English", ""]}
    both = guess_tables(guessed([0, 1, 2, 3], [[1, 1, 2, 0]], items))["classifier"].iloc[0]
    assert (both.texts, both.only_people, both.only_classifier, both.outside_choices) == (3, 2, 1, 1)
    assert both.classifier == pytest.approx(1 / 3)


def test_only_counted_raters_count():
    assert guess_tables(guessed([0], [[0], [1]], counted=[True, False]))["summary"]["accuracy"][0] == 1
    with pytest.raises(Refusal):
        guess_tables(guessed([0], [[0]], counted=False))


def slots(marks, written, p):
    items = {"truth": written, "l1": "Japanese", "left": "I saw", "right": "dog."}
    return judgements(
        FORMS, marks, items | {f"p_{f}": c for f, c in zip(FORMS, np.transpose(p), strict=True)}
    )


def test_r1_and_the_learner_are_compared_where_they_differ():
    marks = [[1, 0, 0]] * 9 + [[0, 1, 0]] + [[1, 1, 0]] * 2 + [[0, 0, 0]] + [[1, 0, 0]] * 3
    p = [[0.7, 0.1, 0.2]] * 16
    data = slots([marks, marks, [[0, 0, 1]] * 16], ["a"] * 13 + ["the"] * 3, p)
    tables = fit_tables(data)
    r1 = tables["r1"].iloc[0]
    assert (r1.departing, r1.only_r1, r1.only_learner, r1["both"], r1.neither) == (13, 9, 1, 2, 1)
    assert r1.p == pytest.approx(stats.binomtest(1, 10).pvalue)
    assert r1.c == pytest.approx(metrics.roc_auc_score(np.ravel(marks), np.ravel(p)))
    marked = tables["slots"][[f"marked_{form}" for form in FORMS]].to_numpy()
    assert r1.rho == pytest.approx(stats.spearmanr(np.ravel(p), marked.ravel()).statistic)
    assert tables["slots"]["deviation"][0] == pytest.approx(0.4)
    assert tables["raters"]["with_others"].idxmin() == 2
    assert "as MuPDAR assumes" in render(fit_report(data, title="Slots", method=""))


def test_half_of_the_raters_are_no_majority():
    tables = fit_tables(slots([[[1, 1, 0]], [[1, 0, 0]]], ["a"], [[np.nan] * 3]))
    assert (tables["slots"]["learner_fits"][0], "r1" in tables) == (False, False)


@pytest.mark.filterwarnings("error")
def test_one_answer_is_enough_for_a_report():
    reports = [
        guess_report(guessed([0, 1], [[0, None]]), title="One", method=""),
        fit_report(slots([[[0, 0, 0], None]], ["a", "a"], [[0.2, 0.5, 0.3]] * 2), title="One", method=""),
    ]
    assert all("1 of their answers are missing" in render(report) for report in reports)
