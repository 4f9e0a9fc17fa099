import random
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn import metrics
from sklearn.kernel_ridge import KernelRidge

from analysis.errors import Refusal
from analysis.identification import identify, pipeline, scoring, split_words
from analysis.identification.classifier import BALANCE, PENALTY, Classifier

FILLER = ["uno", "due", "tre", "casa", "cane", "gatto", "mare", "sole", "luna", "pane", "vino", "notte"]


@pytest.fixture
def corpus(untagged):
    """`mark(l1, writer)` gives the words that an essay has beside random filler."""

    def build(mark, writers=8, essays=3):
        chance = random.Random(0)
        return [
            untagged(f"{l1}{w}-{n}", f"{l1}{w}", l1, " ".join([*chance.choices(FILLER, k=30), mark(l1, w)]))
            for l1 in ("French", "German")
            for w in range(writers)
            for n in range(essays)
        ]

    return build


def accuracy(outcome, features="all"):
    return outcome.tables["accuracy"].set_index("features")["accuracy"][features]


def habit(l1, writer):
    return {"French": "allora allora", "German": "quindi quindi"}[l1]


def test_leaving_a_writer_out_equals_training_again_without_them():
    chance = np.random.default_rng(0)
    values = (chance.random((60, 400)) * (chance.random((60, 400)) < 0.05)).astype("float32")
    labels, writers = np.repeat([0, 1, 2], [30, 18, 12]), np.arange(60) // 3
    scores = Classifier([sparse.csr_array(values)], np.arange(60), labels).scores(writers)
    kernel, targets, weights = values @ values.T + 1, np.eye(3)[labels], 20 / np.bincount(labels)[labels]
    for writer in (0, 19):
        rest = writers != writer
        model = KernelRidge(alpha=PENALTY, kernel="precomputed").fit(
            kernel[rest][:, rest], targets[rest], weights[rest]
        )
        expected = model.predict(kernel[~rest][:, rest]) - BALANCE * targets[rest].mean(axis=0)
        assert scores[~rest] == pytest.approx(expected, abs=1e-3)


def test_a_habit_of_a_group_is_found_and_named(corpus):
    outcome = identify(corpus(habit))
    assert accuracy(outcome) > 0.9
    words = outcome.tables["features"].query("l1 == 'German' and kind == 'words'")
    assert "quindi" in words["feature"].iloc[0]


def test_recognising_writers_earns_nothing(corpus):
    signature = lambda l1, writer: f"{random.Random(f'{l1}{writer}').random()} " * 5  # noqa: E731
    assert accuracy(identify(corpus(signature, writers=15))) < 0.7


def test_place_names_count_only_with_all_features(corpus):
    outcome = identify(corpus(lambda l1, writer: {"French": "Parigi", "German": "Berlino"}[l1], writers=15))
    assert accuracy(outcome) > 0.85
    assert accuracy(outcome, pipeline.MASKED) < 0.7


def test_a_test_essay_by_a_known_writer_is_predicted_without_that_writer(corpus, untagged):
    documents = corpus(habit)
    outcome = identify(
        documents, [untagged("new", "x", "", documents[0].text), untagged("2", "y", "", "quindi quindi")]
    )
    assert outcome.tables["predictions"][["essay_id", "predicted"]].to_numpy().tolist() == [
        ["new", "French"],
        ["2", "German"],
    ]
    assert any("1 test essay is also among" in note for note in outcome.notes)
    assert set(outcome.tables["accuracy"]["tested"]) == {"cross-validation"}


def test_an_l1_with_one_writer_is_neither_learned_nor_scored(corpus, untagged):
    outcome = identify(
        [*corpus(habit), untagged("t1", "t", "Thai", "casa"), untagged("t2", "t", "Thai", "mare")]
    )
    assert "Thai" in outcome.notes[0]
    assert set(outcome.tables["by_l1"]["l1"]) == {"French", "German"}
    assert len(outcome.tables["predictions"]) == 50


def test_one_l1_is_refused(corpus):
    with pytest.raises(Refusal, match=r"Found: French \(8 writers\)"):
        identify(corpus(habit)[:24])


def test_a_corpus_past_the_limit_is_sampled_and_all_of_it_tested(corpus, monkeypatch):
    monkeypatch.setattr(pipeline, "MOST_TRAINING_ESSAYS", 20)
    outcome = identify(corpus(habit))
    assert "sample of 20 of the 48" in outcome.notes[0]
    assert outcome.tables["accuracy"]["essays"][0] == 48
    assert accuracy(outcome) > 0.8


def test_figures_per_l1_match_scikit_learn():
    truth, predicted = pd.Series(list("aaabbbcc")), pd.Series(list("aabbbaab"))
    found = scoring.per_label(scoring.confusions(truth, predicted, list("abc")))
    expected = metrics.precision_recall_fscore_support(truth, predicted, average=None, zero_division=np.nan)
    np.testing.assert_allclose(found[["precision", "recall", "f1", "essays"]].T, expected)


def test_words_are_split_in_any_script():
    assert split_words("L’uomo è 猫が हिन्दी.").words == ["L", "’", "uomo", "è", "猫", "が", "हिन्दी", "."]


@pytest.mark.parametrize(("topic", "expected"), [(lambda d: d.l1, [1.0]), (lambda d: d.essay_id[-1], [])])
def test_the_topic_is_a_baseline_only_where_it_is_a_clue(corpus, topic, expected):
    table = identify([replace(each, topic=topic(each)) for each in corpus(habit)]).tables["accuracy"]
    assert list(table["accuracy"][table["features"] == "topic alone"]) == expected
