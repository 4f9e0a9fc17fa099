import pytest

from annotator.language.stimuli import around_slot, find_slot, highlighted, opening, pieces, without_names


def blanked(before, phrase, after=" barked."):
    text = before + phrase + after
    slot = find_slot(text, len(before), len(before) + phrase.rfind(" ") + 1)
    return slot and (slot.form, around_slot(text, slot))


@pytest.mark.parametrize(
    ("before", "phrases"),
    [
        ("I saw ", ["the old dog", "an  old dog", "old dog"]),
        ("", ["The old dog", "An old dog", "Old dog"]),
        ("It was late. ", ["the old dog", "An\nold dog", "old dog"]),
        ("He said: ", ["The old dog", "An old dog", "Old dog"]),
    ],
)
def test_a_slot_reads_the_same_whatever_stood_in_it(before, phrases):
    forms, shown = zip(*(blanked(before, phrase) for phrase in phrases), strict=True)
    assert forms == ("DA", "IA", "ZA")
    assert len(set(shown)) == 1


@pytest.mark.parametrize(
    ("before", "phrase"),
    [("I saw ", "all the dogs"), ("I saw ", 'the "big dog'), ('I saw "', "dogs"), ("the ", "dog")],
)
def test_a_slot_that_would_give_itself_away_is_not_used(before, phrase):
    assert blanked(before, phrase) is None


def test_another_items_slot_is_covered_with_or_without_an_article():
    text = "The dog ate bread near a house. It slept all day long, I think. Then it left."
    first, second, third = (find_slot(text, *span) for span in ((0, 4), (12, 12), (23, 25)))
    before, after = around_slot(text, second, [first, third])
    assert (before, after) == ("▢ Dog ate ", "bread near ▢ house. It slept all day long, I think.")


def test_a_long_text_is_cut_at_a_sentence():
    assert opening("One two three. Four five six seven.", 5) == "One two three."
    assert opening("one two three four", 2) == "one two …"
    assert blanked("word " * 500, "a dog")[1][0].split() == ["…", *["word"] * 150]


def test_names_nationalities_and_other_scripts_are_covered():
    text = "Kansai is in japan. We Tongans eat すし at a café in New Harbour, and I like it."
    covered = without_names(text, [(0, 6)], ["Tongan"])
    assert covered == "[name] is in [name]. We [name] eat [name] at a café in [name], and I like it."


def test_neighbouring_highlights_make_one_clue():
    assert highlighted(pieces("😀 I don't have\nmany advice, [name]."), [5, 2, 3, 4, 7]) == [
        "don't have many advice",
        "[name]",
    ]
