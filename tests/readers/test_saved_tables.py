"""However a table was saved, it gives the same essays or a sentence that names the cause."""

import csv
import io
import json
from dataclasses import replace
from zipfile import ZipFile

import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from analysis.errors import Refusal
from analysis.spreadsheets import write_csv
from annotator.readers import limits, open_file, read_essays
from annotator.readers.records import EssayRecord
from annotator.readers.tables import open_table, read_table
from annotator.scheme import default_scheme

HEADER = ["essay_id", "writer_id", "l1", "proficiency", "text"]
ROWS = [
    ["007", "12", "Japanese", "B2", 'I like the café, and "tea".\n\nIt’s near; I walk.'],
    ["008", "13", "English", "", "A dog barked."],
]
ESSAYS = [
    EssayRecord("007", "12", "Japanese", "B2", text=ROWS[0][4]),
    EssayRecord("008", "13", "English", text=ROWS[1][4], is_reference=True),
]


def delimited(rows=(HEADER, *ROWS), **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def xlsx(**sheets):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as workbook:
        for name, rows in sheets.items():
            sheet = workbook.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return content.getvalue()


def ods(rows):
    def cell(text):
        paragraphs = "".join(f"<text:p>{line}</text:p>" for line in text.split("\n"))
        return f'<table:table-cell office:value-type="string">{paragraphs}</table:table-cell>'

    body = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
    content = io.BytesIO()
    with ZipFile(content, "w") as package:
        package.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        package.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        package.writestr(
            "content.xml",
            f'<office:document-content><table:table table:name="A">{body}</table:table>'
            "</office:document-content>",
        )
    return content.getvalue()


@pytest.fixture
def saved(tmp_path):
    def save(content):
        path = tmp_path / "essays.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


SAME_TABLE = {
    "clean": delimited(),
    "semicolons": delimited(delimiter=";"),
    "pipes": delimited(delimiter="|"),
    "separator line": "sep=;\r\n" + delimited(delimiter=";"),
    "bom": delimited(quoting=csv.QUOTE_ALL).encode("utf-8-sig"),
    "windows": delimited().replace("\n\n", "\r\n\r\n").encode("cp1252"),
    "old mac line ends": delimited(lineterminator="\n").replace("\n", "\r"),
    "unicode text": delimited(delimiter="\t").encode("utf-16"),
    "title rows": delimited([["Essays"], ["Source", "spring term"], [], HEADER, *ROWS]),
    "empty rows": delimited([HEADER, [], ROWS[0], [""] * 5, ROWS[1], [" "]]),
    "empty columns": delimited([["", *row, "", ""] for row in (HEADER, *ROWS)]),
    "synonyms": delimited([[" ID", "Learner ID", "Native Language", "CEFR", "Essay "], *ROWS]),
    "spellings": delimited([HEADER, ["007 ", " 12", "JPN", "b2 ", ROWS[0][4]], ROWS[1]]),
    "json lines": "\n".join(json.dumps(dict(zip(HEADER, row, strict=True))) for row in ROWS),
    "xlsx": xlsx(Notes=[["Read me"]], Data=[[], HEADER, ["007", 12, *ROWS[0][2:]], ROWS[1]]),
    "ods": ods([HEADER, *ROWS]),
}


@pytest.mark.parametrize("way", SAME_TABLE)
def test_every_way_of_saving_gives_the_same_essays(saved, way):
    assert [replace(essay, place="") for essay in read_essays([saved(SAME_TABLE[way])])] == ESSAYS


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("utf-8", "It’s a café."),
        ("cp1252", "It’s a naïve café."),
        ("cp932", "We say いただきます before a meal, and don’t forget ごちそうさま."),
        ("cp932", "I don’t know."),
        ("utf-8", "Ábaco, Área and ÁFRICA."),
        ("cp1252", "The German word for size is Größe."),
        ("gbk", "I don’t know."),
        *(
            (name, "I’m sure it’s Ann’s, you’re not, we’ll see, they’d go, he’s in, I can’t, let’s.")
            for name in ("cp1252", "cp932", "gbk")
        ),
        ("gbk", "First，we eat，then we sleep."),
        ("cp1252", "It costs £5 in Malmö."),
        ("cp1254", "Every öğrenci in Şişli knows it."),
        ("utf-16", "It’s Größe.\nいただきます"),
        ("gbk", "We say 我喜欢我的家乡，and I don’t forget it."),
        ("cp949", "We say 안녕하세요 and 감사합니다 every day."),
    ],
)
def test_the_encoding_is_found_when_its_first_sign_comes_late(saved, encoding, text):
    rows = [["text"], *[["A plain essay. " * 100]] * 300, [text]]
    *_, last = read_essays([saved(delimited(rows).encode(encoding))])
    assert last.text == text


@pytest.mark.parametrize(("name", "header"), [("essays.csv", "text\n"), ("essay.txt", "")])
@pytest.mark.parametrize(("encoding", "warnings"), [("cp1252", 1), ("utf-8", 0), ("utf-16", 0)])
def test_a_guessed_encoding_is_named(tmp_path, name, header, encoding, warnings):
    (tmp_path / name).write_text(f"{header}It’s a café.", encoding=encoding)
    problems = []
    assert [essay.text for essay in read_essays([tmp_path / name], problems.append)] == ["It’s a café."]
    assert sum("was read as cp1252" in problem.message for problem in problems) == len(problems) == warnings


@pytest.mark.parametrize("save", [delimited, lambda rows: xlsx(Data=rows)])
def test_rows_are_numbered_as_a_spreadsheet_shows_them(saved, save):
    path = saved(save([[], ["Title"], HEADER, ROWS[0], [], ROWS[1]]))
    assert [essay.place for essay in read_essays([path])] == ["essays.csv, row 4", "essays.csv, row 6"]
    assert list(read_table(path).index) == [4, 6]


BROKEN = {
    "row 2: a quotation mark opens a cell and is never closed": delimited()[:70],
    "row 2: a quoted cell is not closed": 'id,text\n1,"One\n2,"Two"\n',
    "row 3: the row has 3 cells, but the header has 2": "id,text\n1,One\n2,Two, too\n",
    "row 3: the row has 2 cells, but the header has 3": "id,l1,text\n1,ja,One\n2,j",
    "row 1: two columns have the same name, “text” and “Text”": "id,text,Text\n1,a,b\n",
    "row 1: two columns have the same name, “age”": "age,age,text\n1,2,b\n",
    "row 1: there is no “text” column": "id,l1,words\n1,ja,One\n",
    "row 1: there are no rows below the header": "id,text\n",
    "row 2: the line is not one whole JSON object": '{"text": "One"}\n{"text": "Tw',
    "mixes two encodings": "id,text\n1,It’s Ann’s\n".encode() + b"2,caf\xe9 au lait\n",
    "row 602: some bytes here are not text": ("id,text\n" + "1,It’s Ann’s\n" * 600).encode() + b"2,caf\xe9\n",
    "row 2: the essay has 200,001 characters": "text\n" + "a" * 200_001,
    "is a Git LFS pointer": "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n",
    "is not a whole workbook": SAME_TABLE["xlsx"][:-200],
    "several sheets: “A”, “B”": xlsx(A=[HEADER, ROWS[0]], B=[HEADER, ROWS[1]]),
    "is empty": "",
}


@pytest.mark.parametrize("cause", BROKEN)
def test_a_broken_table_is_refused_with_its_cause(saved, cause):
    with pytest.raises(Refusal, match=f"^essays.csv.*{cause}"):
        list(read_essays([saved(BROKEN[cause])]))


@pytest.mark.parametrize("limit", ["FILE_BYTES", "UNPACKED_WORKBOOK_BYTES"])
def test_a_file_past_a_limit_is_refused_on_opening(saved, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 1000)
    with pytest.raises(Refusal) as refusal:
        open_file(saved(SAME_TABLE["xlsx"]), default_scheme())
    assert refusal.value.code == "too_large"


def test_a_very_long_cell_is_read(saved):
    (essay,) = read_essays([saved(delimited([["text", "tokens"], ["One.", "x" * 500_000]]))])
    assert len(essay.metadata["tokens"]) == 500_000


def test_exported_text_comes_back_unchanged(tmp_path):
    texts = ["=1+1", "- a list", "'-quoted", "'Tis so", "  spaced  "]
    write_csv(tmp_path / "out.csv", ["text"], [[text] for text in texts])
    assert [essay.text for essay in read_essays([tmp_path / "out.csv"])] == texts


def test_a_frame_keeps_cells_and_other_headers_as_written(saved):
    frame = read_table(saved("NP ID;My Code\n007;n/a\n008;NA\n009;none \n010;\n"), expected=["np_id"])
    assert frame.to_dict("list") == {
        "np_id": ["007", "008", "009", "010"],
        "My Code": ["n/a", "NA", "none", ""],
    }


def test_a_frame_with_unknown_headers_loses_its_title_and_no_rows(saved):
    frame = read_table(saved("My study\nverb,genre,size\npick,talk,1\ngive,essay,2\n"))
    assert frame["verb"].to_dict() == {3: "pick", 4: "give"}


@st.composite
def damaged_files(draw):
    content = draw(st.sampled_from([*SAME_TABLE.values(), "ID,form,case,start\n1,DA,nom,0\n", ""]))
    content = content.encode() if isinstance(content, str) else content
    start = draw(st.integers(0, len(content)))
    return content[:start] + draw(st.binary(max_size=40)) + content[start + draw(st.integers(0, 40)) :]


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(damaged_files())
def test_any_bytes_give_records_or_a_refusal(tmp_path_factory, content):
    path = tmp_path_factory.getbasetemp() / "damaged.csv"
    path.write_bytes(content)
    try:
        essays = list(open_file(path, default_scheme()).essays())
    except Refusal as refusal:
        assert refusal.message.startswith("damaged.csv")
    else:
        assert essays
        assert all(essay.essay_id and essay.writer_id and "\r" not in essay.text for essay in essays)


@given(
    st.lists(st.sampled_from(["a,b\n", '"a",', '"', '""', ",", "\n", " ", "'=1", "NA", "\ufeff"]), max_size=9)
)
def test_a_frame_holds_what_reading_row_by_row_gives(tmp_path_factory, pieces):
    path = tmp_path_factory.getbasetemp() / "rows.csv"
    path.write_text("np_id,form\n1,x\n" + "".join(pieces), encoding="utf-8")
    try:
        rows = open_table(path, {"npid", "form"}).rows()
        expected = {number: [cell.strip() for cell in cells] for number, cells in rows}
    except Refusal:
        with pytest.raises(Refusal):
            read_table(path)
    else:
        assert read_table(path).T.to_dict("list") == expected


def test_a_repeated_header_is_no_row(tmp_path):
    path = tmp_path / "joined.csv"
    path.write_text(delimited([HEADER, ROWS[0], HEADER, ROWS[1]]), encoding="utf-8", newline="")
    assert [essay.essay_id for essay in read_essays([path])] == ["007", "008"]
    assert list(read_table(path)["essay_id"]) == ["007", "008"]


def test_a_json_array_is_named_as_the_cause(tmp_path):
    (tmp_path / "essays.json").write_text('[\n {"text": "A dog."}\n]')
    with pytest.raises(Refusal, match="is not JSON Lines"):
        list(read_essays([tmp_path / "essays.json"]))
