import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import count, pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotator.language import extraction
from annotator.language.context import in_context
from annotator.language.extraction import extract
from annotator.language.parse import Parse
from annotator.scheme import default_scheme
from annotator.scheme.rules import check_values, missing_fields, with_dependencies

CLEAN = (
    "I met a friend at the station in the morning, and we took the train to a small town. The town was quiet."
)
WORDS = "a An the A dog DOGS Japan is of my ANON_NAME_0 {name} 's n't . , - ( ) ’ İ ß 😀 e\u0301 3"
PIECES = [*WORDS.split(), *"    \n\t\u00a0\u200b\x00\u2028", "\n\n", "\r\n"]


def targets(text):
    [found] = extract([text])
    return [(text[c.head_start : c.head_end].lower(), c.values) for c in found.candidates if c.is_target]


@pytest.mark.parametrize(
    "messy",
    [
        CLEAN.replace(". ", ".").replace(", ", ","),
        CLEAN.replace("in the ", "in the\n"),
        CLEAN.replace("in the ", "in the\r\n     "),
        CLEAN.replace(" ", "  "),
        CLEAN.upper(),
        f"😀 {CLEAN}",
    ],
)
def test_messy_typing_gives_the_same_phrases(messy):
    assert targets(messy) == targets(CLEAN)


def test_a_placeholder_is_one_name():
    found = dict(targets("I gave ANON_NAME_0 a book."))
    assert found.keys() == {"anon_name_0", "book"}
    assert found["anon_name_0"]["noun_type"] == "proper"


def test_a_heading_stays_apart_from_the_first_sentence():
    found = dict(targets("A Good Teacher\nStudents need help."))
    assert (found["teacher"]["noun_type"], found["teacher"]["case"]) == ("common", "neither")
    assert (found["students"]["form"], found["students"]["case"]) == ("ZA", "nom")


def test_a_letter_as_a_label_is_no_article():
    assert dict(targets("I take vitamin A tablets."))["tablets"]["form"] == "ZA"


def test_a_hyphenated_noun_is_one_phrase():
    assert [(head, values["form"]) for head, values in targets("I saw a co-worker.")] == [("worker", "IA")]


def test_an_unknown_word_is_a_target_only_in_a_clause():
    assert [head for head, _ in targets("I ate monjayaki.\n\nnandakke")] == ["monjayaki"]


def test_a_long_essay_without_stops_loses_no_noun():
    assert sum(head == "dog" for head, _ in targets("we saw the dog and " * 600)) == 600


@settings(derandomize=True, deadline=None, max_examples=150, database=None)
@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_any_text_gives_sound_offsets_and_complete_values(text):
    [found] = extract([text])
    scheme = default_scheme()
    assert all(token.text and token.text == token.text.strip() for token in found.parse)
    assert all(a.end <= b.start for a, b in pairwise(found.parse))
    assert all(token in token.head.children for token in found.parse if token.head is not token)
    assert Parse.from_bytes(found.parse.to_bytes(), text) == found.parse
    assert len({c.head_start for c in found.candidates}) == len(found.candidates)
    for candidate in found.candidates:
        assert 0 <= candidate.start <= candidate.head_start < candidate.head_end <= candidate.end <= len(text)
        assert candidate.reason in ("", *scheme.exclusion_reasons)
        values = candidate.values | {field: level for field, (level, _) in candidate.suggestions.items()}
        check_values(scheme, values)
        assert not missing_fields(scheme, with_dependencies(scheme, values))
        assert all(0 <= confidence <= 1 for _, confidence in candidate.suggestions.values())


def test_texts_are_read_lazily():
    endless = (f"I have a dog, number {number}." for number in count())
    assert next(extract(endless)).parse.text == "I have a dog, number 0."


def test_threads_and_processes_give_the_same_results_in_order(monkeypatch):
    monkeypatch.setattr(extraction, "BATCH_ESSAYS", 1)
    texts = [f"{CLEAN} It was day {number}." for number in range(20)]
    with ThreadPoolExecutor(3) as pool:
        runs = list(pool.map(lambda processes: list(extract(texts, processes=processes)), [1, 1, 2]))
    assert runs[0] == runs[1] == runs[2]
    assert [found.parse.text for found in runs[2]] == texts


def test_a_stored_parse_is_read_without_spacy():
    [found] = extract([CLEAN])
    script = (
        "import sys; from annotator.language.parse import Parse; import annotator.language.context;"
        "from annotator.language.model import ensure_model; ensure_model();"
        f"parse = Parse.from_bytes(sys.stdin.buffer.read(), {CLEAN!r});"
        "print(parse.model, len(parse.sentences()), parse.tokens[1].lemma, 'spacy' in sys.modules)"
    )
    printed = subprocess.check_output([sys.executable, "-c", script], input=found.parse.to_bytes())
    assert printed.decode().split() == [found.parse.model, "2", "meet", "False"]


def test_other_bytes_are_not_taken_for_a_parse():
    with pytest.raises(ValueError, match="format"):
        Parse.from_bytes(b"\x80\x04", "")


def test_context_is_one_line_and_cut_between_words():
    text = "alphabet " * 20 + "\n the\nprice \n" + "alphabet " * 20
    start = text.index("the")
    six_words = " ".join(["alphabet"] * 6)
    assert in_context(text, start, start + 9) == (six_words, "the price", six_words)
