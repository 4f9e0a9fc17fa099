import numpy as np
import pytest
from scipy import sparse

from annotator.language.learning.models import FOLDS, Examples, FieldLearner

LEVELS = np.array(["a", "b", "c"], dtype=object)


def made_up(size, *, noise, cold_noise, seed=0):
    """Each of 30 nouns has a usual level, from which coders and the cold start each stray at their rate."""
    chance = np.random.default_rng(seed)
    nouns = chance.integers(30, size=size)

    def strayed(levels, rate):
        return np.where(chance.random(size) < rate, chance.integers(3, size=size), levels)

    levels = strayed(nouns % 3, noise * (nouns >= 15))
    features = sparse.csr_array(np.eye(30)[nouns])
    return Examples(features, LEVELS[levels], LEVELS[strayed(levels, cold_noise)], np.arange(size) % FOLDS)


def test_confidence_is_the_share_that_is_right_in_new_data():
    suggester = FieldLearner(made_up(2000, noise=0.6, cold_noise=1)).suggester(None)
    new = made_up(4000, noise=0.6, cold_noise=1, seed=1)
    levels, confidence = suggester.suggest(new.features)
    sure = confidence > 0.8
    assert suggester.beats_cold_start and 0.3 < sure.mean() < 0.7
    for part in (sure, ~sure):
        assert confidence[part].mean() == pytest.approx((levels == new.levels)[part].mean(), abs=0.04)


def test_a_better_cold_start_stays():
    evaluation = FieldLearner(made_up(400, noise=0.6, cold_noise=0.1)).evaluation()
    assert not evaluation["in_use"] and evaluation["cold"] > evaluation["learned"]


def test_few_examples_or_one_fold_are_not_tested():
    assert FieldLearner(made_up(30, noise=0, cold_noise=1)).evaluation() == {"examples": 30, "in_use": False}
    examples = made_up(200, noise=0, cold_noise=1)
    examples.folds[:] = 2
    assert FieldLearner(examples).suggester(None) is None


def test_one_level_alone_is_learned_without_certainty():
    examples = made_up(100, noise=0, cold_noise=1)
    examples.levels[:] = "b"
    levels, confidence = FieldLearner(examples).suggester(None).suggest(examples.features)
    assert set(levels) == {"b"} and 0.9 < confidence.max() < 1
