import re

import pytest

from annotator.language.corrections import corrected_forms


def after(marked, corrected):
    """[Brackets] hold the learner's phrases, each ending in its head."""
    slots = []
    for number, found in enumerate(re.finditer(r"\[(.*?)\]", marked)):
        start, words = found.start() - 2 * number, found[1].split()
        form = {"the": "DA", "a": "IA", "an": "IA"}.get(words[0].lower(), "ZA")
        slots.append((start, start + len(found[1]) - len(words[-1]), form))
    return corrected_forms(re.sub(r"[\[\]]", "", marked), corrected, slots)


@pytest.mark.parametrize(
    ("marked", "corrected", "forms"),
    [
        ("I work in [office].", "I work in an office.", ["IA"]),
        ("[Museum] opens on [the Monday].", "The museum opens on Monday.", ["DA", "ZA"]),
        ("I saw [a big dog] at [the station].", "I saw the big dog at the station.", ["DA", "DA"]),
        ("I like [a dog].", "I like dogs.", ["ZA"]),
        ("I met [frend] there.", "I met a good friend there.", ["IA"]),
        ("It is [such nice day].", "It is such a nice day.", ["IA"]),
        ("I gave [the boy] [money].", "I gave the boy money.", ["DA", "ZA"]),
        ("I like [dogs].", "I like the colour of dogs.", ["ZA"]),
        ("I lost [bag].", "I lost my bag.", [None]),
        ("We had [the funny time].", "We enjoyed ourselves.", [None]),
        ("I saw [dog].", "", [None]),
        ("😀 I saw\n[dog].", "😀  I saw a  dog .", ["IA"]),
    ],
)
def test_each_slot_gets_the_article_of_the_corrected_text(marked, corrected, forms):
    assert after(marked, corrected) == forms


def test_an_article_of_another_noun_is_no_correction():
    assert after("I saw the [town] hall.", "I saw the town hall.") == ["ZA"]
