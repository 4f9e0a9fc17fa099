import re

import pytest

from annotator.language.dictionary import Dictionary
from annotator.language.extraction import candidates_in, extract
from annotator.language.model import ensure_model
from annotator.language.parse import Parse
from annotator.language.pipeline import pipeline_for
from annotator.language.words import ARTICLES, word_lists
from annotator.scheme import default_scheme

STORY = """The teacher gave me an advice about a long life. I bought a bike in the city last year.
The bike is red, and the saddle of the bike hurts. A student needs the information and a pens.
The sun rose over a hill while the farmers built a shed. The shed was a gift from the village."""


def suggested(parse, field):
    candidates = candidates_in(parse, Dictionary(nouns={"bee", "bike"}, adjectives={"long"}))
    return [candidate.suggestions[field][0] for candidate in candidates]


def by_mention(text):
    [extraction] = extract([text])
    return [(text[c.head_start : c.head_end].lower(), c.suggestions) for c in extraction.candidates]


@pytest.mark.parametrize("article", ["a", "an", "the"])
def test_swapping_articles_changes_no_suggestion(article):
    swapped = re.sub(r"\b(?:an?|the)\b", article, re.sub(r"\b(?:An?|The)\b", article.title(), STORY))
    assert by_mention(swapped) == by_mention(STORY)


def test_removing_articles_from_the_text_changes_no_countability_or_animacy():
    def of_nouns(text):
        return [(noun, found["noun_count"], found["animacy"]) for noun, found in by_mention(text)]

    bare = re.sub(r"\b(?:An?|The) (\w)", lambda found: found[1].upper(), re.sub(r"\b(?:an?|the) ", "", STORY))
    assert of_nouns(bare) == of_nouns(STORY)


def test_removing_articles_from_the_parse_changes_no_suggestion():
    [whole] = extract([STORY])
    kept = [token for token in whole.parse if token.lower not in ARTICLES]
    rows = [(t.start, t.end, t.tag, t.pos, t.lemma, kept.index(t.head), t.dep, t.is_sent_start) for t in kept]
    bare = candidates_in(Parse(STORY, rows, ""), pipeline_for(ensure_model()).dictionary)
    assert {c.values["form"] for c in bare} == {"ZA"}
    assert [c.suggestions for c in bare] == [c.suggestions for c in whole.candidates]


def test_articles_do_not_count_towards_the_distance_between_mentions(parsed_as):
    def last_suggestion(filler):
        parse = parsed_as(f"bike/NN/ROOT/1 {filler * 200} bike/NN/dep/1")
        return candidates_in(parse, Dictionary())[-1].suggestions["definiteness"]

    assert last_suggestion("the/DT/dep/1 ") == last_suggestion("")
    assert last_suggestion("very/RB/dep/1 ") != last_suggestion("")


@pytest.mark.parametrize(
    ("written", "level"),
    [
        ("an/DT/det/2 advice/NN/ROOT/2", "uncountable"),
        ("advices/NNS/ROOT/1", "countable"),
        ("long/JJ/amod/2 life/NN/ROOT/2", "countable"),
        ("a/DT/det/2 life/NN/ROOT/2", "uncountable"),
        ("bike/NN/ROOT/1", "countable"),
    ],
)
def test_countability_follows_the_noun(parsed_as, written, level):
    assert suggested(parsed_as(written), "noun_count") == [level]


@pytest.mark.parametrize(
    ("written", "levels"),
    [
        (
            "I/PRP/nsubj/2 got/VBD/ROOT/2 bike/NN/dobj/2 ././punct/2 Bike/NN/nsubj/6 is/VBZ/ROOT/6",
            ["nonuni_hear_new", "bas_anaph"],
        ),
        ("she/PRP/nsubj/2 is/VBZ/ROOT/2 pilot/NN/attr/2", ["misc"]),
        ("by/IN/ROOT/1 chance/NN/pobj/1", ["misc"]),
        ("Bees/NNS/nsubj/2 make/VBP/ROOT/2 honey/NN/dobj/2", ["generic", "generic"]),
        ("moon/NN/nsubj/2 rose/VBD/ROOT/2", ["uniq_hear_old"]),
        ("I/PRP/nsubj/2 need/VBP/ROOT/2 pen/NN/dobj/2", ["nonuni_nonspe"]),
        ("close/VB/ROOT/1 window/NN/dobj/1", ["nonuni_hear_old"]),
    ],
)
def test_definiteness(parsed_as, written, levels):
    assert suggested(parsed_as(written), "definiteness") == levels


@pytest.mark.parametrize(
    ("verb", "level"),
    [("owns", "stative"), ("push", "activity"), ("find", "achievement"), ("built", "accomplishment")],
)
def test_verb_type(parsed_as, verb, level):
    assert suggested(parsed_as(f"{verb}/VB/ROOT/1 boat/NN/dobj/1"), "verb_type") == [level]


def test_word_vectors_place_nouns_that_no_list_has():
    animacy = {noun: found["animacy"][0] for noun, found in by_mention("We saw a giraffe and a nephew.")}
    assert animacy == {"giraffe": "non_human", "nephew": "human"}
    assert not any(animacy.keys() & listed for listed in word_lists("animacy").values())


@pytest.mark.parametrize(
    ("name", "field"), [("animacy", "animacy"), ("names", "animacy"), ("verbs", "verb_type")]
)
def test_word_lists_give_each_word_one_level_of_the_scheme(name, field):
    lists = word_lists(name)
    assert lists.keys() <= default_scheme().by_id[field].level_names.keys()
    assert sum(map(len, lists.values())) == len(frozenset().union(*lists.values()))
