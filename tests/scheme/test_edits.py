import json

import pytest

from analysis.errors import Refusal
from annotator.scheme import Scheme, default_scheme, edits
from annotator.scheme.edits import NewLevel
from annotator.scheme.rules import with_dependencies

SCHEME = default_scheme()


def at(scheme, field, level):
    return scheme, scheme.by_id[field], scheme.by_id[field].level_spelled(level)


def merged(scheme, field, level, into):
    return edits.merge_level(*at(scheme, field, level), into=at(scheme, field, into)[2]).scheme


def split(scheme, field, level, *names):
    return edits.split_level(*at(scheme, field, level), into=[NewLevel(name) for name in names]).scheme


def test_definiteness_can_be_coded_at_24_levels_and_analysed_at_9():
    scheme = edits.use_fine_levels(SCHEME, SCHEME.by_id["definiteness"]).scheme
    field = scheme.by_id["definiteness"]
    assert len({level.key for level in field.levels}) == len(field.levels) == 24
    assert set(field.coarse_names.values()) == set(SCHEME.by_id["definiteness"].level_names)
    assert scheme.current_level("definiteness", "generic") is None
    assert field.level_names[scheme.current_level("definiteness", "nonuni_nonspe")] == "NonUnique_NonSpec"
    assert Scheme.from_data(json.loads(json.dumps(scheme.to_data()))) == scheme


def test_an_old_code_follows_a_chain_of_merges():
    scheme = merged(merged(SCHEME, "animacy", "group", "human"), "animacy", "human", "other")
    assert scheme.current_level("animacy", "group") == "other"
    assert scheme.by_id["animacy"].level_spelled("natnl/group/socrole").id == "other"


def test_a_name_that_is_used_again_gets_a_new_id():
    scheme = split(SCHEME, "animacy", "human", "human", "deity")
    assert scheme.by_id["animacy"].level_spelled("human").id != "human"
    assert scheme.current_values({"animacy": "human", "form": "DA"}) == {"form": "DA"}


def test_the_parts_of_a_case_still_decide_the_verb_type():
    scheme = split(SCHEME, "case", "neither", "predicate", "heading")
    assert with_dependencies(scheme, {"case": "heading"})["verb_type"] == "none"


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda: merged(SCHEME, "form", "DA", "IA"), "fixed"),
        (lambda: merged(SCHEME, "verb_type", "none", "stative"), "sets the level none itself"),
        (lambda: merged(SCHEME, "case", "nom", "acc_p"), "different consequences"),
        (lambda: merged(SCHEME, "number", "plural", "singular"), "at least two levels"),
        (lambda: split(SCHEME, "animacy", "human", "man", "Group"), "two levels called"),
        (lambda: split(SCHEME, "animacy", "human", "man", "NA"), "reads as missing"),
        (lambda: edits.add_field(SCHEME, name="L1", label="", gloss="", levels=[]), "another column"),
        (lambda: edits.add_field(SCHEME, name="=cmd", label="", gloss="", levels=[]), "cannot name a column"),
    ],
)
def test_a_change_that_would_spoil_the_codes_is_refused(change, cause):
    with pytest.raises(Refusal, match=cause):
        change()
