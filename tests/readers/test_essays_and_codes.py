import pytest

from analysis.errors import Refusal
from annotator.readers import open_file, read_essays
from annotator.readers.coded import normalise_codes
from annotator.readers.groups import language_name, proficiency_name
from annotator.readers.tables import read_table
from annotator.scheme import Scheme, default_scheme

THESIS = """ID,L1,Form,NounCount,NounAnimacy,Definiteness,VerbType,Case,Note
w1,JPN,the,Countable,natnl/group/socrole,Same_Head,n/a,acc_p,check
w1,japanese ,ZA,,place/time,generic,stative,acc_p,
"""


@pytest.fixture
def path(tmp_path):
    return tmp_path / "table.csv"


@pytest.fixture
def opened(path):
    def open_text(content):
        path.write_text(content, encoding="utf-8")
        return open_file(path, default_scheme())

    return open_text


def test_spellings_of_a_language_or_level_are_one_group():
    assert set(map(language_name, ["Japanese", "japanese ", "JPN", "ja", "ＪＰＮ"])) == {"Japanese"}
    assert set(map(language_name, ["Swiss German", " swiss  german", "SWISS GERMAN"])) == {"Swiss German"}
    assert list(map(proficiency_name, ["b2", "B2 ", "b1+ / b2", "Native"])) == [
        "B2",
        "B2",
        "B1+/B2",
        "native",
    ]
    assert list(map(proficiency_name, ["4,5", "3.0", "30", "1.10", "#REF!"])) == [
        "4.5",
        "3",
        "30",
        "1.10",
        "",
    ]


def test_missing_ids_survive_sorting_and_make_each_essay_its_own_writer(opened):
    ids = {essay.text: (essay.essay_id, essay.writer_id) for essay in opened("text\nOne.\nTwo.\n").essays()}
    again = {essay.text: (essay.essay_id, essay.writer_id) for essay in opened("text\nTwo.\nOne.\n").essays()}
    assert ids == again
    assert ids["One."][1] != ids["Two."][1]


def test_other_columns_are_metadata_and_a_reference_column_overrides_the_language(opened):
    reading = opened("l1,is_reference,source,Form,text\nEnglish,no,Class,5b,One.\nDutch,TRUE,,,Two.\n")
    assert reading.kind == "essays"
    assert [(essay.is_reference, essay.source, essay.metadata) for essay in reading.essays()] == [
        (False, "Class", {"Form": "5b"}),
        (True, "", {}),
    ]


def test_what_is_left_out_is_reported_once_however_often_the_file_is_read(opened):
    reading = opened("l1,text,\nja,One.,stray\nja, ,\n")
    assert len(list(reading.essays())) == len(list(reading.essays())) == 1
    assert list(map(str, reading.problems)) == [
        "table.csv, row 2: column 3 has no name, so it is left out.",
        "table.csv, row 3: the text is empty, so the row is left out.",
    ]


def test_a_sheet_coded_the_thesis_way_is_read_and_its_broken_rule_reported(opened):
    reading = opened(THESIS)
    first, second = reading.codes()
    assert reading.kind == "codes"
    assert first.values == {
        "form": "DA",
        "noun_count": "countable",
        "animacy": "group",
        "definiteness": "bas_anaph",
        "verb_type": "none",
        "case": "acc_p",
    }
    assert (first.essay.writer_id, first.essay.l1, first.essay.metadata) == (
        "w1",
        "Japanese",
        {"Note": "check"},
    )
    assert first.np_id != second.np_id
    assert "noun_count" not in second.values
    assert second.values["verb_type"] == "stative"
    assert [problem.place for problem in reading.problems] == ["table.csv, row 3"]
    assert len(list(reading.essays())) == 1


def test_two_coders_rows_for_one_head_get_one_id(opened):
    first, second = opened("essay_id,head_start,head_end,Rater,form\ne,4,7,A,DA\ne,4.0,7,B,IA\n").codes()
    assert first.np_id == second.np_id
    assert (second.head_start, second.head_end, second.start, second.coder) == (4, 7, None, "B")


@pytest.mark.parametrize("start", ["1200", "1200.000", "1,200", "1.200", "1\xa0200", "１２００"])
def test_offsets_and_levels_may_be_written_as_a_spreadsheet_shows_them(opened, start):
    (row,) = opened(f"start;end;form\n{start};1205;ＤＡ\n").codes()
    assert (row.start, row.values) == (1200, {"form": "DA"})


@pytest.mark.parametrize("offsets", ["x,3", "-1,3", "5,3", "1.000,1003"])
def test_impossible_offsets_are_refused(opened, offsets):
    with pytest.raises(Refusal, match=r"row 2: (start|end)"):
        list(opened(f"start,end,form\n{offsets},DA\n").codes())


def test_codes_without_texts_are_no_essays(path):
    path.write_text(THESIS)
    with pytest.raises(Refusal, match="codes but no text"):
        list(read_essays([path]))


def test_a_frame_gets_the_schemes_names(path):
    path.write_text(THESIS)
    assert normalise_codes(read_table(path), default_scheme(), path.name).to_dict("list") == {
        "writer_id": ["w1", "w1"],
        "l1": ["Japanese", "Japanese"],
        "form": ["DA", "ZA"],
        "noun_count": ["countable", ""],
        "animacy": ["group", "place_time"],
        "definiteness": ["bas_anaph", "generic"],
        "verb_type": ["none", "stative"],
        "case": ["acc_p", "acc_p"],
        "Note": ["check", ""],
    }


def test_an_unknown_level_is_refused_alike_in_records_and_frames(opened, path):
    reading = opened("np_id,form\n1,DA\n\n2,XA\n")
    sentence = r"table.csv, row 4: “XA” is not a level of form. Use one of: ZA, DA, IA."
    with pytest.raises(Refusal, match=sentence):
        list(reading.codes())
    with pytest.raises(Refusal, match=sentence):
        normalise_codes(read_table(path), default_scheme(), path.name)


def test_an_export_with_grouped_levels_is_read_from_its_fine_column(path):
    data = default_scheme().to_data()
    for level in next(field for field in data["fields"] if field["id"] == "animacy")["levels"][:3]:
        level["group"] = "animate"
    path.write_text("np_id,animacy,animacy_fine\n1,animate,non_human\n2,animate,mental\n")
    rows = open_file(path, Scheme.from_data(data)).codes()
    assert next(rows).values == {"animacy": "non_human"}
    with pytest.raises(Refusal, match="row 3: animacy_fine is “mental”, which is not in the group"):
        next(rows)
