import pytest

from annotator.language.dictionary import Dictionary
from annotator.language.extraction import REVIEW_NOTES, candidates_in


def test_a_phrase_keeps_its_postmodifier_and_the_nested_phrase_counts(parsed_as):
    parse = parsed_as("the/DT/det/2 price/NN/ROOT/2 of/IN/prep/2 bread/NN/pobj/3 ././punct/2")
    phrases = [(parse.text[c.start : c.end], c.values["form"]) for c in candidates_in(parse, Dictionary())]
    assert phrases == [("the price of bread", "DA"), ("bread", "ZA")]


@pytest.mark.parametrize(
    ("written", "reasons"),
    [
        ("this/DT/det/2 town/NN/ROOT/2", {"town": "demonstrative"}),
        ("my/PRP$/poss/2 town/NN/ROOT/2", {"town": "possessive"}),
        (
            "the/DT/det/4 mayor/NN/poss/4 's/POS/case/2 office/NN/ROOT/4",
            {"mayor": "", "office": "possessive"},
        ),
        ("some/DT/det/2 towns/NNS/ROOT/2", {"towns": "quantifier"}),
        ("most/JJS/amod/2 towns/NNS/ROOT/2", {"towns": "quantifier"}),
        ("which/WDT/det/2 town/NN/ROOT/2", {"town": "quantifier"}),
        ("two/CD/nummod/2 towns/NNS/ROOT/2", {"towns": "quantifier"}),
        ("the/DT/det/3 two/CD/nummod/3 towns/NNS/ROOT/3", {"towns": ""}),
        ("town/NN/compound/2 hall/NN/ROOT/2", {"town": "noun_modifier", "hall": ""}),
        ("Nelson/NNP/compound/2 Mandela/NNP/ROOT/2", {"Nelson": "noun_modifier", "Mandela": ""}),
        ("debt/NN/npadvmod/2 free/JJ/amod/3 study/NN/ROOT/3", {"debt": "noun_modifier", "study": ""}),
        (
            "tea/NN/nmod/4 or/CC/cc/1 coffee/NN/conj/1 cups/NNS/ROOT/4",
            {"tea": "noun_modifier", "coffee": "noun_modifier", "cups": ""},
        ),
        ("something/NN/ROOT/1", {"something": "no_choice"}),
        ("of/IN/ROOT/1 course/NN/pobj/1", {"course": "no_choice"}),
        ("in/IN/ROOT/1 order/NN/pobj/1", {"order": ""}),
        ("www.example.org/NN/ROOT/1", {"www.example.org": "not_a_noun"}),
    ],
)
def test_which_nouns_are_targets(found, written, reasons):
    candidates = found(written)
    assert {head: c.reason for head, c in candidates.items()} == reasons
    assert all(c.is_target == (not c.reason) for c in candidates.values())


@pytest.mark.parametrize(
    ("written", "head", "review"),
    [
        ("the/DT/det/2 cats/NNS/ROOT/2 and/CC/cc/2 dogs/NNS/conj/2", "dogs", "shared_article"),
        ("a/DT/quantmod/3 few/JJ/amod/3 days/NNS/ROOT/3", "days", "few_little"),
        ("a/DT/quantmod/2 few/JJ/nummod/3 days/NNS/ROOT/3", "days", "few_little"),
        ("Dr/NNP/compound/2 Sato/NNP/ROOT/2", "Sato", "title"),
        ("today/NN/ROOT/1", "today", "deictic_time"),
        ("the/DT/det/3 my/PRP$/poss/3 friend/NN/ROOT/3", "friend", "two_determiners"),
    ],
)
def test_doubtful_cases_are_kept_and_marked(found, written, head, review):
    candidate = found(written)[head]
    assert (candidate.is_target, candidate.review) == (True, review)
    assert review in REVIEW_NOTES


@pytest.mark.parametrize(
    ("written", "case"),
    [
        ("tea/NN/nsubj/2 helps/VBZ/ROOT/2", "nom"),
        ("tea/NN/nsubjpass/3 is/VBZ/auxpass/3 sold/VBN/ROOT/3", "nom"),
        ("there/EX/expl/2 is/VBZ/ROOT/2 tea/NN/attr/2", "nom"),
        ("it/PRP/nsubj/2 is/VBZ/ROOT/2 tea/NN/attr/2", "neither"),
        ("in/IN/prep/3 it/PRP/pobj/1 was/VBD/ROOT/3 tea/NN/attr/3", "nom"),
        ("it/PRP/nsubj/2 becomes/VBZ/ROOT/2 tea/NN/dobj/2", "neither"),
        ("drink/VB/ROOT/1 milk/NN/dobj/1 or/CC/cc/2 tea/NN/conj/2", "acc_v"),
        ("drink/VB/ROOT/1 milk/NN/dobj/1 or/CC/cc/1 tea/NN/conj/1", "acc_v"),
        ("let/VB/ROOT/1 tea/NN/nsubj/3 cool/VB/ccomp/1", "acc_v"),
        ("say/VB/ROOT/1 tea/NN/nsubj/3 cools/VBZ/ccomp/1", "nom"),
        ("with/IN/ROOT/1 milk/NN/pobj/1 ,/,/punct/2 tea/NN/appos/2 or/CC/cc/4 rum/NN/conj/4", "acc_p"),
    ],
)
def test_case_and_whether_there_is_a_verb_type(found, written, case):
    tea = found(written)["tea"]
    assert tea.values["case"] == case
    assert (tea.suggestions["verb_type"][0] == "none") == (case in ("acc_p", "neither"))


@pytest.mark.parametrize(
    ("written", "head", "flags"),
    [
        ("quiet/JJ/amod/3 town/NN/compound/3 hall/NN/ROOT/3", "hall", {"premod_a", "premod_n"}),
        ("National/NNP/compound/2 Gallery/NNP/ROOT/2", "Gallery", {"premod_a"}),
        ("co/NN/compound/3 -/HYPH/punct/3 worker/NN/ROOT/3", "worker", set()),
        ("take/VB/ROOT/1 care/NN/dobj/1 of/IN/prep/1 it/PRP/pobj/3", "care", {"postmod_p"}),
        ("man/NN/ROOT/1 who/WP/nsubj/3 called/VBD/relcl/1", "man", {"postmod_rc"}),
        ("man/NN/ROOT/1 sitting/VBG/acl/1", "man", set()),
        ("chance/NN/ROOT/1 to/TO/aux/3 win/VB/relcl/1", "chance", {"postmod_ic"}),
        ("has/VBZ/ROOT/1 ability/NN/dobj/1 to/TO/aux/4 win/VB/advcl/1", "ability", {"postmod_ic"}),
        ("fact/NN/ROOT/1 that/IN/mark/4 it/PRP/nsubj/4 rained/VBD/acl/1", "fact", {"postmod_cc"}),
    ],
)
def test_modification(found, written, head, flags):
    assert {field for field, level in found(written)[head].values.items() if level == "yes"} == flags


def test_a_learners_article_is_never_corrected(found):
    values = found("a/DT/det/2 books/NNS/ROOT/2")["books"].values
    assert (values["form"], values["number"]) == ("IA", "plural")
