"""With a real model, which the first run downloads."""

import json
import sys
from dataclasses import replace

import numpy as np
import pytest

from analysis.detection.encoder import WINDOW, Encoder
from analysis.detection.pipeline import detect
from analysis.detection.slots import Slot, Text
from analysis.errors import Refusal
from annotator.language.extraction import extract
from annotator.language.slots import FORMS, article_slots
from annotator.language.words import words

COUNTABLE = words("dog house book garden teacher ticket letter window car table bag camera chair bottle")
MASSES = words(
    "water music advice money milk rice information furniture homework sugar luggage salt tea sand"
)


@pytest.fixture(scope="module")
def encoder(encoder_name):
    return Encoder(encoder_name)


def vectors(encoder, text):
    [found] = extract([text])
    return encoder.vectors(text, [(*slot.gap, slot.head_start) for slot in article_slots(found.parse)])


def test_the_written_article_is_hidden(encoder):
    the, a, none = (vectors(encoder, f"We saw {article}big dog.") for article in ("the ", "a ", ""))
    assert the.shape == (1, encoder.width)
    assert np.array_equal(the, a)
    assert np.array_equal(the, none)
    assert not np.allclose(the, vectors(encoder, "We saw big dogs."), atol=0.1)


def test_slots_keep_their_places_in_a_long_text_with_odd_characters(encoder):
    pair = "I drink water 🙂 <mask> 犬.\n\nShe opened the window. "
    found = vectors(encoder, pair * (WINDOW // 6))
    each = len(vectors(encoder, pair))
    nearest = np.linalg.norm(found[:, None] - found[each : 2 * each], axis=2).argmin(axis=1)
    assert each >= 2
    assert list(nearest) == list(range(each)) * (WINDOW // 6)


def test_corrections_carry_over_to_nouns_that_no_other_writer_used(encoder):
    texts = []
    for writer, nouns in enumerate(zip(sorted(COUNTABLE), sorted(MASSES), strict=True)):
        text, slots = "", []
        for verb in ("need", "want", "have"):
            for noun, right in zip(nouns, ("IA", "ZA"), strict=True):
                at = len(text := f"{text}We {verb} ")
                slots.append(Slot(at, at + len(noun), at, "ZA", [noun], corrected=right, gap=(at, at)))
                text += f"{noun}. "
        texts.append(Text(str(writer), str(writer), "Japanese", text, slots))

    def share_in_order(outcome):
        scores = outcome.tables["detections"]["score"].to_numpy()
        return (scores[::2] > scores[1::2]).mean()

    assert share_in_order(detect(texts, FORMS)) < 0.6
    assert share_in_order(detect(texts, FORMS, encoder=encoder)) > 0.9


def test_without_corrections_the_encoder_is_not_used(encoder, essay_rows):
    rows = essay_rows[:12]
    texts = [
        Text(row["essay_id"], row["writer_id"], row["l1"], row["text"], article_slots(found.parse))
        for row, found in zip(rows, extract(row["text"] for row in rows), strict=True)
    ]
    texts = [replace(text, is_native=text.l1 == "English") for text in texts]
    outcome = detect(texts, FORMS, encoder=encoder)
    assert "The encoder was not used" in outcome.notes[-1]
    assert outcome.tables["detections"].equals(detect(texts, FORMS).tables["detections"])


@pytest.mark.usefixtures("encoder_name")
@pytest.mark.parametrize(("kind", "cause"), [("bert", "another kind of model"), ("roberta", "No such file")])
def test_an_unusable_folder_gives_a_sentence(kind, cause, tmp_path):
    (tmp_path / "config.json").write_text(json.dumps({"model_type": kind}))
    with pytest.raises(Refusal, match=f"{cause}.*Name a RoBERTa model"):
        Encoder(str(tmp_path))


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "tokenizers", None)
    with pytest.raises(Refusal, match=r"pip install \"\.\[encoder\]\""):
        Encoder("FacebookAI/roberta-base")
