"""Parses with the model's usual mistakes written into them."""

import pytest


@pytest.mark.parametrize(
    ("word", "tag", "expected"),
    [
        ("earphone", "NNP", ("common", "singular")),
        ("japan", "NN", ("proper", "singular")),
        ("contexts", "NN", ("common", "plural")),
        ("physics", "NNS", ("common", "singular")),
        ("cats", "VBZ", ("common", "plural")),
    ],
)
def test_spelling_overrules_an_unlikely_tag(found, word, tag, expected):
    values = found(f"like/VB/ROOT/1 {word}/{tag}/dobj/1")[word].values
    assert (values["noun_type"], values["number"]) == expected


def test_the_article_before_a_close_apposition_belongs_to_the_common_noun(found):
    candidates = found("saw/VBD/ROOT/1 the/DT/det/4 film/NN/compound/4 Titanic/NNP/dobj/1")
    described = {head: (c.is_target, c.values["form"], c.values["case"]) for head, c in candidates.items()}
    assert described == {"film": (True, "DA", "acc_v"), "Titanic": (True, "ZA", "neither")}


def test_a_noun_taken_for_a_verb_for_want_of_an_article_is_found(found):
    values = found("go/VB/ROOT/1 to/TO/aux/3 beach/VB/advcl/1")["beach"].values
    assert (values["form"], values["case"]) == ("ZA", "acc_p")
    assert not found("go/VB/ROOT/1 to/TO/aux/3 swim/VB/advcl/1")


@pytest.mark.parametrize(
    ("written", "noun"),
    [
        ("had/VBD/ROOT/1 parties/NNS/dobj/1 on/IN/prep/2 Saturday/NNP/pobj/3", "parties"),
        ("there/EX/expl/2 are/VBP/ROOT/2 shops/NNS/attr/2 in/IN/prep/3 Osaka/NNP/pobj/4", "shops"),
        ("take/VB/ROOT/1 care/NN/dobj/1 of/IN/prep/2", "care"),
        ("borrow/VB/ROOT/1 pens/NNS/dobj/1 from/IN/prep/2 him/PRP/pobj/3", "pens"),
        ("go/VB/ROOT/1 to/IN/prep/1 town/NN/pobj/2 with/IN/prep/3 him/PRP/pobj/4", "town"),
    ],
)
def test_an_adverbial_after_an_object_does_not_modify_it(found, written, noun):
    assert found(written)[noun].values["postmod_p"] == "no"


def test_an_infinitive_may_have_a_subject_of_its_own(found):
    written = "is/VBZ/ROOT/1 chance/NN/attr/1 for/IN/mark/6 us/PRP/nsubj/6 to/TO/aux/6 win/VB/advcl/1"
    assert found(written)["chance"].values["postmod_ic"] == "yes"


@pytest.mark.parametrize(
    ("written", "targets"),
    [
        ("I/PRP/nsubj/2 was/VBD/ROOT/2 student/NN/acomp/2", {"student": "neither"}),
        ("I/PRP/nsubj/2 was/VBD/ROOT/2 student/JJ/acomp/2", {"student": "neither"}),
        ("criminal/JJ/nsubj/2 escaped/VBD/ROOT/2", {"criminal": "nom"}),
        ("poor/JJ/nsubj/2 escaped/VBD/ROOT/2", {}),
        ("Japanese/JJ/nsubj/2 is/VBZ/ROOT/2 hard/JJ/acomp/2", {"Japanese": "nom"}),
        ("she/PRP/nsubj/2 is/VBZ/ROOT/2 Japanese/JJ/acomp/2", {}),
        ("we/PRP/nsubj/3 has/VBZ/aux/3 party/VB/ROOT/3", {"party": "acc_v"}),
        ("we/PRP/nsubj/3 has/VBZ/aux/3 work/VB/ROOT/3", {}),
        ("talk/VB/ROOT/1 to/TO/aux/3 boy/VB/xcomp/1", {"boy": "acc_p"}),
        ("want/VB/ROOT/1 to/TO/aux/3 work/VB/xcomp/1", {}),
        ("at/IN/ROOT/1 beginning/VBG/pcomp/1 of/IN/prep/2 it/PRP/pobj/3", {"beginning": "acc_p"}),
        ("about/IN/ROOT/1 writing/VBG/pcomp/1 it/PRP/dobj/2", {}),
        (
            "saw/VBD/ROOT/1 kind/RB/advmod/3 of/RB/advmod/4 club/NN/dobj/1",
            {"kind": "acc_v", "club": "acc_p"},
        ),
        ("say/VB/ROOT/1 that/DT/det/3 reason/NN/nsubj/4 is/VBZ/ccomp/1", {"reason": "nom"}),
        ("that/DT/det/2 reason/NN/nsubj/3 is/VBZ/ROOT/3", {}),
        ("most/JJS/amod/3 famous/JJ/amod/3 town/NN/ROOT/3", {"town": "neither"}),
        ("most/JJS/amod/3 famous/JJ/amod/3 towns/NNS/ROOT/3", {}),
    ],
)
def test_a_missing_article_does_not_hide_its_noun(found, written, targets):
    kept = {head: c.values for head, c in found(written).items() if c.is_target}
    assert {head: values["case"] for head, values in kept.items()} == targets
    assert all(values["form"] == "ZA" for values in kept.values())


@pytest.mark.parametrize(
    ("written", "forms"),
    [
        (
            "buy/VB/ROOT/1 the/DT/det/5 food/NN/nmod/5 ,/,/punct/5 drinks/NNS/dobj/1",
            {"food": "DA", "drinks": "ZA"},
        ),
        ("a/DT/det/3 couple/NN/nummod/3 years/NNS/ROOT/3", {"couple": "IA", "years": "ZA"}),
        ("like/IN/ROOT/1 the/DT/det/3 damp/JJ/pobj/1 wood/NN/dobj/3", {"wood": "DA"}),
        ("a/DT/det/2 long/JJ/ROOT/2 and/CC/cc/2 happy/JJ/amod/5 life/NN/conj/2", {"life": "IA"}),
    ],
)
def test_the_article_goes_to_the_noun_that_it_was_written_for(found, written, forms):
    assert {head: c.values["form"] for head, c in found(written).items() if c.is_target} == forms


@pytest.mark.parametrize(
    ("written", "targets"),
    [
        ("it/PRP/nsubj/2 was/VBD/ROOT/2 very/RB/advmod/2 fun/NN/attr/2", []),
        ("it/PRP/nsubj/2 was/VBD/ROOT/2 delicious/NN/attr/2", []),
        ("it/PRP/nsubj/2 was/VBD/ROOT/2 fun/NN/attr/2", ["fun"]),
    ],
)
def test_an_adjective_tagged_as_a_noun_is_no_target(found, written, targets):
    assert [head for head, c in found(written).items() if c.is_target] == targets


def test_the_capital_that_opens_a_sentence_makes_no_name(found):
    candidates = found("Bees/NNPS/nsubj/2 like/VBP/ROOT/2 bees/NNS/dobj/2 ././punct/2 Sato/NNP/ROOT/5")
    assert [candidates[head].values["noun_type"] for head in ("Bees", "Sato")] == ["common", "proper"]


def test_joined_nouns_share_their_complement(found):
    candidates = found("size/NN/ROOT/1 and/CC/cc/1 cost/NN/conj/1 of/IN/prep/3 it/PRP/pobj/4")
    assert [candidates[head].values["postmod_p"] for head in ("size", "cost")] == ["yes", "no"]
