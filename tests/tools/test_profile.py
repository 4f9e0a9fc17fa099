from collections import Counter

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from analysis.corpus.confounds import confounds, cramers_v
from analysis.corpus.documents import Document, about
from analysis.corpus.ngrams import Stream, count_ngrams
from analysis.corpus.tokens import Tokens
from analysis.profile import profile, profile_sections
from analysis.profile.keywords import log_likelihood
from analysis.profile.measures import mattr
from analysis.report import Report, render


def tagged(number, l1, text, *, writer=None, **facts):
    words = text.split()
    classes = ["DET" if word == "the" else "NOUN" for word in words]
    tokens = Tokens(words, classes, classes, words)
    return Document(str(number), str(writer or number), l1, text, tokens, sentences=1, **facts)


@given(st.lists(st.lists(st.sampled_from(["a", "b", "c", ""]), max_size=12), min_size=1, max_size=4))
def test_ngram_counts_equal_plain_counting(documents):
    runs = [[words[i : i + n] for n in (1, 2, 3) for i in range(len(words) - n + 1)] for words in documents]
    plain = [Counter(" ".join(run) for run in each if all(run)) for each in runs]
    overall = sum(plain, Counter())
    ngrams = count_ngrams(Stream.of_words(documents), 3)
    for row, expected in zip(ngrams.counts.toarray(), plain, strict=True):
        found = {ngrams.spell(column): row[column] for column in np.flatnonzero(row)}
        assert found == {item: count for item, count in expected.items() if overall[item] > 1}
    assert sum(total.sum() for total in ngrams.totals.values()) == overall.total()


@given(st.lists(st.sampled_from("abcdef"), min_size=4, max_size=30))
def test_the_moving_average_ratio_is_the_mean_over_windows(words):
    ratios = [len(set(words[i : i + 4])) / 4 for i in range(len(words) - 3)]
    assert mattr(words, 4) == pytest.approx(np.mean(ratios))


def test_spellings_of_a_topic_are_one_topic():
    topics = ["My  trip", "my trip.", "Work", ""]
    essays = about([tagged(n, "Thai", "the dog", topic=topic) for n, topic in enumerate(topics)])
    assert list(essays["topic"]) == ["My  trip", "My  trip", "Work", ""]


def test_keyness_matches_scipys_g_test():
    expected = stats.chi2_contingency([[30, 970], [10, 1990]], correction=False, lambda_="log-likelihood")
    assert log_likelihood(np.array([30.0]), 1000, np.array([10.0]), 2000)[0] == pytest.approx(
        expected.statistic
    )


def test_cramers_v_is_one_for_separate_topics_and_none_for_a_title_each():
    assert cramers_v(np.array([[50, 0], [0, 50]]))[0] == pytest.approx(1)
    assert cramers_v(np.repeat(np.eye(2, dtype=int), 20, axis=1))[0] == 0


def essays_with(**columns):
    same = {"topic": ["a", "b"] * 20, "proficiency": ["B1", "B2"] * 20, "words": [90, 110] * 20}
    return pd.DataFrame(
        {"l1": ["Korean"] * 20 + ["Thai"] * 20, "source": "", "is_reference": False, **same, **columns}
    )


def test_matched_groups_get_no_warning():
    assert confounds(essays_with())[1] == []
    assert confounds(essays_with(words=[200] * 20 + [204] * 20))[1] == []


@pytest.mark.parametrize(
    ("columns", "warning"),
    [
        ({"topic": ["a"] * 20 + ["b"] * 20}, "Korean and Thai share no topic"),
        (
            {"proficiency": ["A2"] * 18 + ["C1"] * 22},
            "“A2” has 90% of the Korean essays and 0% of the others",
        ),
        ({"words": [100] * 20 + [400] * 20}, "100 words for Korean and 400 for Thai"),
        ({"proficiency": ["A2"] * 20 + [""] * 20}, "No level is given for Thai"),
    ],
)
def test_each_confound_gets_its_own_warning(columns, warning):
    [found] = confounds(essays_with(**columns))[1]
    assert warning in found


def test_being_native_is_no_confound_of_level():
    essays = essays_with(proficiency=["native"] * 20 + ["B1"] * 20, is_reference=[True] * 20 + [False] * 20)
    assert confounds(essays)[1] == []


def test_the_descriptive_table_and_measures():
    documents = [
        tagged(1, "Thai", "the cat the horse", forms={"DA": 2}, writer="w"),
        tagged(2, "Thai", "cat horse", forms={"DA": 1, "ZA": 1}, writer="w"),
    ]
    tables = profile(documents, ["DA", "ZA"]).tables
    [row] = tables["descriptives"].to_dict("records")
    assert [row[name] for name in ("essays", "writers", "words", "nps", "share_DA")] == [2, 1, 6, 4, 0.75]
    first = tables["essay_measures"].iloc[0]
    assert (first["word_length"], first["content_word_length"], first["ttr"]) == (3.5, 4, 0.75)
    assert np.isnan(first["mattr"])


def test_a_key_word_belongs_to_the_group_and_not_to_one_writer():
    shared = "the cat " * 20
    documents = [tagged(n, "Thai", shared + "rice " * 5 + "hobby " * 60 * (n == 1)) for n in range(1, 6)]
    documents += [tagged(n, "Polish", shared) for n in range(6, 11)]
    key = (
        profile(documents, ["DA"]).tables["keywords"].query("kind == 'words' and size == 1 and use == 'more'")
    )
    assert list(key["item"][key["l1"] == "Thai"]) == ["rice"]


@pytest.mark.parametrize(("l1", "text"), [("Thai", "cat"), ("", "the cat"), ("Thai", "? !")])
def test_one_tiny_essay_gives_a_report_with_notes(l1, text):
    outcome = profile([tagged(1, l1, text)], ["DA"])
    page = render(Report("Profile", sections=profile_sections(outcome, {"DA": "the"})))
    assert "fewer than two first languages" in page
    assert "no native writers" in page
