"""The machinery, on a closed class that is not articles: made-up uses of Japanese case particles."""

import random

import numpy as np
import pytest

from analysis.detection.evaluation import Ranking
from analysis.detection.models import weigh_habits
from analysis.detection.pipeline import CORRECTIONS, detect
from analysis.detection.slots import Slot, Text
from analysis.detection.trees import Trees, shares_among_others
from analysis.errors import Refusal

PARTICLES = ("が", "を", "に", "で")
NATIVE_VERBS = {"ある": "が", "食べる": "を", "行く": "に", "遊ぶ": "で"}
OTHER_VERBS = {"会う": "に", "働く": "で"}


def texts(name, verbs, *, writers=6, slip=0.0, corrected=False, native=False, slots=60):
    chance, made = random.Random(name), []
    for writer in range(writers):
        found = []
        for at, verb in enumerate(chance.choices(list(verbs), k=slots)):
            form = "を" if chance.random() < slip else verbs[verb]
            context = [verb, f"before {verb}", f"clause {verb}"]
            right = verbs[verb] if corrected else None
            found.append(Slot(at, at + 1, at, form, context, corrected=right, traits=[verb]))
        made.append(
            Text(f"{name}{writer}", f"{name}{writer}", name, f"{name}{writer}", found, native, not native)
        )
    return made


NATIVES = texts("native", NATIVE_VERBS, native=True)


def test_native_usage_finds_the_slips_and_names_the_right_form():
    learners = texts("learner", NATIVE_VERBS, slip=0.3)
    outcome = detect([*learners, *NATIVES], PARTICLES)
    rows = outcome.tables["detections"]
    right = np.array([NATIVE_VERBS[slot.context[0]] for text in learners for slot in text.slots])
    assert list(rows["score"] >= 0.5) == list(rows["form"] != right)
    assert list(rows["expected"][rows["score"] >= 0.5]) == list(right[rows["form"] != right])
    assert "precision and recall are unknown" in outcome.notes[0]
    assert "precision_recall" not in outcome.tables


def test_corrections_teach_what_natives_never_wrote():
    taught = texts("taught", OTHER_VERBS, slip=0.9, corrected=True)
    outcome = detect([*texts("new", OTHER_VERBS, slip=1, writers=1), *taught, *NATIVES], PARTICLES)
    new = outcome.tables["detections"].query("l1 == 'new'")
    assert outcome.method == CORRECTIONS
    assert (new["score"] > 0.5).all()
    assert set(new["expected"]) == {"に", "で"}


def test_no_writer_is_scored_from_their_own_corrections():
    own_words = [
        texts(
            f"w{n}",
            {f"x{n}": PARTICLES[2 + n % 2], f"y{n}": PARTICLES[3 - n % 2]},
            writers=1,
            slip=1,
            corrected=True,
        )[0]
        for n in range(10)
    ]
    outcome = detect([*own_words, *NATIVES], PARTICLES)
    assert outcome.tables["precision_recall"]["recall"].max() < 0.7


def test_a_trait_tells_nothing_of_its_own_writers_forms():
    right = np.eye(2)[[0, 0, 1, 1]]
    shares = shares_among_others(np.array([7, 7, 8, 8]), np.array([0, 0, 1, 2]), right)
    assert list(shares[:, 1]) == pytest.approx([0.5, 0.5, 0.7, 0.7])


def test_trees_learn_that_one_trait_overrules_another():
    traits = np.random.default_rng(0).integers(3, size=(900, 2))
    forms = np.where(traits[:, 0] == 0, 2, traits[:, 1] == 0)
    known = np.eye(4)[forms] * (np.arange(900) < 800)[:, None]
    trees = Trees(traits, np.arange(900) // 10)
    found = trees.predict(np.arange(800, 900), from_rows=np.arange(800), right=known)
    assert list(found.argmax(axis=1)) == list(forms[800:])


def test_a_writer_who_often_drops_a_form_is_suspected_sooner():
    usage = np.array([[0.02, 0.98]] * 100 + [[0.5, 0.5]])
    careless, careful = np.array([0] * 60 + [1] * 40 + [0]), np.array([1] * 100 + [0])
    writers = np.repeat([0, 1], 101)
    right, _ = weigh_habits(np.vstack([usage, usage]), np.r_[careless, careful], 0 * writers, writers)
    assert right[100, 1] > 2 * right[201, 1]


def test_a_flag_that_names_the_wrong_form_is_no_hit():
    probabilities = np.array([[0.1, 0.9, 0], [0.2, 0, 0.8], [0.3, 0.7, 0], [0.95, 0.05, 0]])
    ranking = Ranking(probabilities, written=np.zeros(4, int), corrected=np.array([1, 1, 0, 1]))
    half = ranking.by_threshold().set_index("threshold").loc[0.5]
    assert list(half) == pytest.approx([3, 1, 1 / 3, 1 / 3])
    assert ranking.precision_at_a_third == 1


def test_a_few_corrections_give_no_figures():
    outcome = detect([*texts("few", NATIVE_VERBS, slip=0.3, corrected=True, slots=5), *NATIVES], PARTICLES)
    assert "precision_recall" not in outcome.tables
    assert "it takes 20 changes" in outcome.notes[0]


def test_corrections_can_stand_in_for_natives():
    outcome = detect(texts("taught", NATIVE_VERBS, slip=0.3, corrected=True), PARTICLES)
    assert "Only the corrections were used" in outcome.notes[0]
    assert set(outcome.tables["precision_recall"]["method"]) == {CORRECTIONS}


@pytest.mark.parametrize(
    ("given", "sentence"),
    [
        (texts("learner", NATIVE_VERBS), "Add essays by native writers"),
        (NATIVES, "nothing to check"),
        ([], "nothing"),
    ],
)
def test_without_natives_or_learners_there_is_a_sentence(given, sentence):
    with pytest.raises(Refusal, match=sentence):
        detect(given, PARTICLES)
