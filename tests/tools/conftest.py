import random

import pytest

from analysis.corpus.documents import Document
from analysis.identification import split_words

COUNTABLE = ["dog", "house", "book", "garden", "teacher", "ticket", "letter", "window"]
MASSES = ["water", "music", "advice", "money"]


@pytest.fixture(scope="session")
def essay_rows():
    """Natives, Japanese writers who drop articles, and Spanish writers who say “because”; all generated."""
    chance, rows = random.Random(1), []
    for l1 in ("English", "Japanese", "Spanish"):
        for number in range(6):
            written, corrected = [], []
            for _ in range(5):
                noun, mass = chance.choice(COUNTABLE), chance.choice(MASSES)
                right = f"I have a {noun}. We like {mass}. She went to the station."
                wrong = (
                    right.replace("a " + noun, noun) if l1 == "Japanese" and chance.random() < 0.8 else right
                )
                ending = " It is good because it is new." * (l1 == "Spanish")
                written.append(wrong + ending)
                corrected.append(right + ending)
            rows.append(
                {
                    "essay_id": f"{l1}-{number}",
                    "writer_id": f"{l1}-writer-{number}",
                    "l1": l1,
                    "proficiency": "native" if l1 == "English" else "B1",
                    "topic": "Trains" if l1 == "Spanish" else "Home",
                    "text": " ".join(written),
                    "text_corrected": "" if l1 == "English" else " ".join(corrected),
                }
            )
    return rows


@pytest.fixture(scope="session")
def encoder_name():
    pytest.importorskip("tokenizers", reason="The extra “encoder” is not installed.")
    return "FacebookAI/roberta-base"


@pytest.fixture
def untagged():
    def document(essay_id, writer_id, l1, text, **about):
        return Document(str(essay_id), str(writer_id), l1, text, split_words(text), **about)

    return document
