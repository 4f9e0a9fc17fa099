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
    candidates = candidates_in(parse, pipeline_for(ensure_model()).dictionary)
    return [candidate.suggestions[field][0] for candidate in candidates]


def by_mention(text):
    [extraction] = extract([text])
    return [(text[c.head_start : c.head_end].lower(), c.suggestions) for c in extraction.candidates]


@pytest.mark.parametrize("article", ["a", "an", "the"])
def test_swapping_articles_changes_no_suggestion(article):
    swapped = re.sub(r"\b(?:an?|the)\b", article, re.sub(r"\b(?:An?|The)\b", article.title(), STORY))
    assert by_mention(swapped) == by_mention(STORY)


@pytest.mark.parametrize("recase", [str, str.upper])
def test_removing_articles_from_the_text_changes_no_suggestion_about_a_noun(recase):
    def of_nouns(text):
        return [(noun, found | {"verb_type": None}) for noun, found in by_mention(text)]

    essay = f"A holiday\nThe freind came. {STORY}"
    bare = re.sub(r"\b(?:An?|The) (\w)", lambda found: recase(found[1]), re.sub(r"\b(?:an?|the) ", "", essay))
    assert of_nouns(bare) == of_nouns(essay)


def test_a_misparse_changes_no_suggestion_about_a_noun(parsed_as):
    opening = "I/PRP/nsubj/2 saw/VBD/ROOT/2 {} ././punct/2 "
    right = opening.format("show/NN/dobj/2") + "Show/NN/nsubj/6 was/VBD/ROOT/6"
    wrong = opening.format("show/VB/ccomp/2") + "Show/NNP/attr/6 was/VBD/ROOT/6"
    for field in ("noun_count", "animacy", "definiteness"):
        assert suggested(parsed_as(wrong), field) == suggested(parsed_as(right), field)[1:]
    assert suggested(parsed_as(wrong), "definiteness") == ["bas_anaph"]


@pytest.mark.parametrize("written", ["A/NN/ROOT/1", '"/NN/ROOT/1', "though/NN/ROOT/1", "./NN/ROOT/1"])
def test_any_word_that_was_tagged_as_a_noun_gets_suggestions(parsed_as, written):
    assert suggested(parsed_as(written), "noun_count") == ["countable"]


@pytest.mark.parametrize(
    ("text", "level"),
    [
        ("I have a red bike. I sold the red bike.", "bas_anaph"),
        ("I have a red bike. I bought a blue bike.", "nonuni_hear_new"),
        ("I had a bike. There was a bike outside.", "nonuni_hear_new"),
        ("We plan to travel. We made a plan.", "nonuni_hear_new"),
        ("Mr Sato came. I thanked Ken Sato.", "bas_anaph"),
        ("She works as a nurse.", "misc"),
        ("She is a nurse and a pilot.", "misc"),
        ("People keep pets such as dogs.", "generic"),
        ("We met last week.", "misc"),
    ],
)
def test_definiteness_of_the_last_noun(text, level):
    assert by_mention(text)[-1][1]["definiteness"][0] == level


@pytest.mark.parametrize(
    ("text", "level"),
    [
        ("The hall serves as a school.", "stative"),
        ("A ship appeared.", "achievement"),
        ("The ship appears to be old.", "stative"),
        ("The town continues to own it.", "stative"),
    ],
)
def test_the_construction_can_decide_the_verb_type(text, level):
    assert by_mention(text)[0][1]["verb_type"][0] == level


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


def test_a_misspelt_noun_is_read_as_the_one_that_was_meant():
    misspelt = by_mention("The goverment gave infomation to my freinds. The goverment lied.")
    right = by_mention("The government gave information to my friends. The government lied.")
    assert [found for _, found in misspelt] == [found for _, found in right]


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
