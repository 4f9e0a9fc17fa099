"""Invented files in the layouts of published corpora, with their known faults."""

import io
from zipfile import ZipFile

import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from analysis.errors import Refusal
from annotator.readers import limits, read_essays
from annotator.readers.english import looks_english


def efcamdat(*texts, nationality="jp"):
    writings = "".join(
        f'<writing id="C{number}" level="10" unit="2">\n<learner id="55" nationality="{nationality}"/>'
        f'<topic id="74">Q & A</topic><date>2012</date><text>\n  {text}\n </text></writing>\n'
        for number, text in enumerate(texts)
    )
    return (
        f"<selection><meta><user>A</url><date>Mon</date></meta><writings>\n{writings}</writings></selection>"
    )


def change(written, correct, symbol="AR"):
    tag = f"<tag><symbol>{symbol}</symbol><correct>{correct}</correct></tag>"
    return f"<change><selection>{written}</selection>{tag}</change>"


def zipped(files):
    content = io.BytesIO()
    with ZipFile(content, "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def docx(body):
    return zipped({"word/document.xml": f'<w:document xmlns:w="urn:w"><w:body>{body}</w:body></w:document>'})


@pytest.fixture
def read(tmp_path):
    def read_files(files):
        for name, content in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        read_files.problems = []
        named = dict.fromkeys(tmp_path / name.partition("/")[0] for name in files)
        return list(read_essays(named, lambda problem: read_files.problems.append(str(problem))))

    return read_files


def test_efcamdat_gives_a_band_and_says_that_its_l1_is_a_nationality(read):
    (essay,) = read({"ef.xml": efcamdat(f"I work in {change('', 'an')} office.")})
    assert (essay.essay_id, essay.writer_id, essay.l1, essay.proficiency) == ("C0", "55", "Japanese", "B2")
    assert (essay.topic, essay.place) == ("Q & A", "ef.xml, line 2")
    assert essay.metadata.items() >= {"level": "10", "date": "2012", "l1_basis": "nationality"}.items()
    assert essay.corrections == ((10, 10, "an", "AR", ""),)


def test_a_learner_from_an_english_speaking_country_is_no_native(read):
    (essay,) = read({"ef.xml": efcamdat("Hello.", nationality="us")})
    assert (essay.l1, essay.is_reference) == ("US (country)", False)


EFCAMDAT_TEXTS = [
    (f"We need {change('the', '', 'D')} fairness.", "We need the fairness.", "We need fairness."),
    ("R&D \x0b<br>two<br/>a < b", "R&D\ntwo\na < b", ""),
    ("&amp;quot;A&amp;amp;B&amp;quot;&nbsp;x&copy=1", '"A&B" x&copy=1', ""),
    (f"I like{change('dog', 'dogs')}too.", "I like dog too.", "I like dogs too."),
    (f"Two dog{change('', 's')}.", "Two dog.", "Two dogs."),
    (f"In {change('a', 'an').removesuffix('</change>')} office.", "In a office.", "In an office."),
    (f"{change('a', 'an')[:-9]} egg {change('is', 'was')}", "a egg is", "an egg was"),
    (f"See {change('big ' + change('dgo', 'dog'), 'a big dog')} now", "See big dgo now", "See a big dog now"),
    ("In <change><correct>an</correct></change> office.", "In office.", "In an office."),
    ("In <change><selection>a</selection></change> office.", "In a office.", "In a office."),
    (f"A {change('thing', 'What do you mean here?', 'WC')}.", "A thing.", "A thing."),
    (f"<![CDATA[In {change('a', 'an', 'x>>y')} office.]]>", "In a office.", "In an office."),
    (f"In {change('a', 'an')} inn.".replace("<", "&lt;").replace(">", "&gt;"), "In a inn.", "In an inn."),
]


@pytest.mark.parametrize(("xml", "written", "corrected"), EFCAMDAT_TEXTS)
def test_efcamdat_keeps_the_teachers_words_from_the_learners(read, xml, written, corrected):
    (essay,) = read({"ef.xml": efcamdat(xml)})
    assert (essay.text, essay.text_corrected) == (written, corrected)


def test_efcamdat_is_read_across_blocks_and_past_a_damaged_byte(read):
    content = efcamdat(*["It’s a dog. " * 50] * 900, "", "A b\1d byte.").encode().replace(b"\1", b"\xe9")
    essays = read({"ef.xml": content})
    assert (len(essays), essays[500].text[:5], essays[-1].text) == (901, "It’s ", "A bd byte.")
    assert len(read.problems) == 2


def test_the_cleaned_efcamdat_takes_its_level_from_cefr(read):
    header = "writing_id,learner_id,nationality,l1,level,cefr,text,text_corrected"
    (essay,) = read({"a.csv": f"{header}\n1,5,jp,Japanese,10,B2,In office.,In an office.\n"})
    assert (essay.proficiency, essay.text_corrected, essay.metadata["level"]) == ("B2", "In an office.", "10")


LOCNESS = (
    "\r\n<ICLE-US-MICH-0099.1> \r\n\tAs one says, <*>. It is a <?> café <?machine?>.\r\n\r\n"
    "<ICLE\x1eUS\x1eMRQ\x1e0001>\r\nA well\x1eknown fact <R>, and 2 < 3.\r\n"
).encode("cp1252")


def test_locness_is_split_at_every_kind_of_header(read):
    essays = read(
        {
            "USARG.txt": LOCNESS,
            "alevels3.txt": "Fox hunting - FH02\nFoxes.\nFox hunting -  FH03\nHounds.\nBoxing - B-06\nRings.",
            "alevels5.txt": "001\nOne.\n\n002\nTwo in\n1990\n",
        }
    )
    assert {essay.essay_id: essay.text for essay in essays} == {
        "ICLE-US-MICH-0099.1": "As one says,. It is a café machine.",
        "ICLE-US-MRQ-0001": "A well-known fact, and 2 < 3.",
        "Fox hunting - FH02": "Foxes.",
        "Fox hunting - FH03": "Hounds.",
        "Boxing - B-06": "Rings.",
        "001": "One.",
        "002": "Two in\n1990",
    }
    assert {(e.l1, e.proficiency, e.is_reference) for e in essays} == {("English", "native", True)}


def test_icle_takes_its_l1_from_its_table(read):
    first, second = read(
        {
            "icle/BGSU1003.txt": "<ICLE-BG-SUN-0099.1>\nMoney matters.",
            "icle/BGSU1004.txt": "<ICLE-BG-SUN-0100.1>\nTime matters.",
            "icle/meta.csv": "file,title,age,country,llanguage\nBGSU1003,Money,-1,Bulgaria,Turkish\n",
        }
    )
    assert (first.essay_id, first.l1, first.topic, first.text) == (
        "BGSU1003",
        "Turkish",
        "Money",
        "Money matters.",
    )
    assert first.metadata.keys().isdisjoint({"age", "l1_basis"})
    assert (second.l1, second.metadata["l1_basis"], second.is_reference) == (
        "Bulgarian",
        "nationality",
        False,
    )


def test_icnale_is_read_once_from_its_names_and_survey(read):
    archive = {
        "WE_0_Unclassified_Unmerged/WE_SIN_PTJ0_017_B1_1.txt": "\ufeffA job.",
        "WE_0_Unclassified_Unmerged/WE_ENS_SMK0_003_XX_1.txt": "Smoke.",
        "WE_1_Classified_Unmerged/SIN/WE_SIN_PTJ0_017_B1_1.txt": "A job.",
        "WE_2_Merged/WE_SIN_PTJ0_B1_1.txt": "A job. Another.",
        "__MACOSX/._x.txt": b"\0\5",
    }
    survey = "Module,Code,Country,L1,CEFR Level\nWE,WE_SIN_017 ,SIN,Malay ,B1 lower\n"
    native, learner = read({"icnale.zip": zipped(archive), "survey.csv": survey})
    assert (native.l1, native.proficiency, native.is_reference) == ("English", "native", True)
    assert (learner.writer_id, learner.l1, learner.proficiency, learner.text) == (
        "WE_SIN_017",
        "Malay",
        "B1",
        "A job.",
    )


@pytest.mark.parametrize("header", ["Filename,Prompt,Language,Score Level\n", ""])
def test_toefl11_is_read_untokenised_with_its_index(read, header):
    (essay,) = read(
        {
            "t/index.csv": f"{header}12345.txt,P3,JPN,medium\n",
            "t/responses/original/12345.txt": "I agree.",
            "t/responses/tokenized/12345.txt": "I agree .",
        }
    )
    assert (essay.essay_id, essay.topic, essay.l1, essay.proficiency) == ("12345", "P3", "Japanese", "medium")
    assert essay.text == "I agree."


def test_pelics_tables_are_joined(read):
    (essay,) = read(
        {
            "answer.csv": "answer_id,question_id,anon_id,course_id,text,tokens\n9,7,zz1,40,A dog.,[]\n",
            "student_information.csv": "anon_id,gender,native_language\nzz1,Female,Korean\n",
            "course.csv": "course_id,class_id,level_id\n40,w,4\n9,r,2\n",
            "question.csv": "question_id,question_type_id,stem\n7,4,Pets\n",
            "test_scores.csv": "anon_id,semester,score\nzz1,2009_fall,50\nzz1,2010_fall,60\n",
        }
    )
    assert (essay.writer_id, essay.l1, essay.proficiency, essay.topic) == ("zz1", "Korean", "B1+/B2", "Pets")
    assert essay.metadata.keys().isdisjoint({"tokens", "score"})


FCE = (
    "<learner><head><candidate><personnel><language>Thai</language></personnel></candidate><text><answer1>"
    '<coded_answer><p>I saw <NS type="MD"><c>a</c></NS> dog <NS type="RT"><i>on <NS type="S"><i>teh</i>'
    '<c>the</c></NS></i><c>in the</c></NS> <NS type="X">park</NS>.</p><p>Bye.</p></coded_answer></answer1>'
    "</text></head></learner>"
)
M2 = "S I saw dog .\nA 2 2|||M:DET|||a|||REQUIRED|||-NONE-|||0\nA 2 3|||R|||dogs|||REQUIRED|||-NONE-|||1\n"


def test_fce_and_m2_give_both_versions(read):
    fce, m2 = read({"doc1.xml": FCE, "dev.m2": M2})
    assert (fce.l1, fce.text) == ("Thai", "I saw dog on teh park.\nBye.")
    assert fce.text_corrected == "I saw a dog in the park.\nBye."
    assert (m2.text, m2.text_corrected) == ("I saw dog .", "I saw a dog .")


PAPER = (
    "<TEI.2><teiHeader><publicationStmt><idno>BIO.1</idno></publicationStmt><person id='P1'>"
    "<firstLang>english </firstLang></person></teiHeader><text><body><div type='opener'><p>Title</p></div>"
    "<div type='main'><head>One</head><p>A <q>cell</q><note>See X.</note> splits.</p><p>It dies.</p></div>"
    "</body></text></TEI.2>"
)
ANSWER = (
    "<TEI xmlns='urn:tei'><person role='participant'><langKnown level='native' tag='nl'/>"
    "<langKnown level='native' tag='fr'/></person><text><body><div type='question'><p>Why?</p><label>"
    "<span>A1</span></label></div><div type='answer'><p>Because.</p></div><div type='grading'>"
    "<label subtype='majority-vote'><span>B1</span></label></div></body></text></TEI>"
)


def test_tei_gives_the_writers_prose_alone(read):
    paper, answer = read({"a.xml": PAPER, "0001.xml": ANSWER})
    assert (paper.essay_id, paper.writer_id, paper.is_reference) == ("BIO.1", "P1", True)
    assert paper.text == 'A "cell" splits.\n\nIt dies.'
    assert (answer.l1, answer.proficiency, answer.topic, answer.text) == (
        "Dutch/French",
        "B1",
        "Why?",
        "Because.",
    )


WORD = docx(
    "<w:p><w:r><w:t>I saw </w:t></w:r><w:ins><w:r><w:t>a </w:t></w:r></w:ins><w:r><w:t>dog</w:t></w:r>"
    "<w:del><w:r><w:delText>s</w:delText></w:r></w:del></w:p><w:p><w:r><w:t>Bye.</w:t></w:r></w:p>"
)


def test_a_folder_of_students_files_meets_its_table(read):
    essays = read(
        {
            "class/007.txt": "Writing, language, and the author.\r\nA café.".encode("cp1252"),
            "class/ann.docx": WORD,
            "class/blank.txt": " ",
            "class/README.txt": "Not an essay.",
            "class/scan.pdf": "%PDF",
            "files.csv": "File name;Student\n7;s1\nANN.docx;s2\nlost.txt;s3\n",
            "students.txt": "Student\tMother tongue\ns1\tjpn\ns2\tEnglish\n".encode("utf-16"),
        }
    )
    assert [(e.essay_id, e.writer_id, e.l1, e.is_reference, e.text, e.text_corrected) for e in essays] == [
        ("007", "s1", "Japanese", False, "Writing, language, and the author.\nA café.", ""),
        ("ann", "s2", "English", True, "I saw dogs\nBye.", "I saw a dog\nBye."),
    ]
    places = [problem.partition(":")[0] for problem in read.problems]
    assert places == ["scan.pdf", "007.txt", "ann.docx", "blank.txt", "files.csv, row 4"]


def test_files_with_one_name_in_two_folders_are_two_essays(read, tmp_path):
    essays = read({"all.zip": zipped({"ja/1.txt": "One.", "ko/1.txt": "Two.", "../../out.txt": "Three."})})
    assert [essay.essay_id for essay in essays] == ["out", "ja/1", "ko/1"]


def stray_cell():
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as workbook:
        sheet = workbook.add_worksheet()
        sheet.write_column(0, 0, ["text", "One."])
        sheet.write(900_000, 90, "x")
    return content.getvalue()


FAR_ODS = (
    '<table:table><table:table-row table:number-rows-repeated="900000"/><table:table-row>'
    '<table:table-cell table:number-columns-repeated="90"/><table:table-cell office:value-type="string"/>'
)
OUTSIDE_ENTITY = '<!DOCTYPE TEI.2 [<!ENTITY x SYSTEM "secret.dat">]>' + PAPER.replace("dies", "&x;")
REFUSED = {
    "ends in the middle of a writing": {"a.xml": efcamdat("One.", "Two.")[:-50]},
    "uses the entity &x;": {"a.xml": OUTSIDE_ENTITY},
    "is not well-formed XML": {"a.xml": PAPER[:-20]},
    "is not XML from": {"a.xml": "<html/>"},
    "is not a whole Word document": {"a.docx": WORD[:-30]},
    "cannot be unpacked": {"a.zip": zipped({"a.txt": "One."})[:-30]},
    "a zip in a zip in a zip": {"a.zip": zipped({"b.zip": zipped({"c.zip": zipped({"d.txt": "x"})})})},
    "no essays were found. a.txt: the text is empty": {"a.txt": ""},
    "its ids match none": {"a.txt": "One.", "b.csv": "file,l1\nz,Thai\n"},
    "also in row 2, with another l1": {"a.txt": "One.", "b.csv": "file,l1\na,Thai\na,Lao\n"},
    "essays’ or writers’": {"a.csv": "essay_id,writer_id,text\n1,2,One.\n", "b.csv": "ID,l1\n1,ja\n2,ko\n"},
    "row 900,001 and column 91": {"a.xlsx": stray_cell()},
    "stray cell": {"a.ods": zipped({"content.xml": FAR_ODS})},
}


@pytest.mark.parametrize("cause", REFUSED)
def test_what_cannot_be_read_is_refused_with_its_cause(read, cause):
    with pytest.raises(Refusal, match=cause):
        read(REFUSED[cause])


@pytest.mark.parametrize("limit", ["UNPACKED_ZIP_BYTES", "FILES", "DOCUMENT_BYTES", "ESSAY_CHARACTERS"])
def test_a_zip_past_a_limit_is_refused(read, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 1)
    with pytest.raises(Refusal) as refusal:
        read({"a.zip": zipped({"a.txt": "One.", "b.txt": "Two."})})
    assert refusal.value.code == "too_large"


def test_other_languages_are_told_from_a_beginners_english():
    assert looks_english("i get up at 8 a clock. i take my shower. In a second time I breakfast. " * 2)
    assert not looks_english("Ich stehe jeden Tag um acht Uhr auf, dann gehe ich in die Schule. " * 2)
    assert not looks_english("私は毎朝八時に起きます。")


SAMPLES = [
    *(("a.xml", efcamdat(xml)) for xml, _, _ in EFCAMDAT_TEXTS[5:9]),
    *[
        ("a.xml", FCE),
        ("a.xml", PAPER),
        ("a.xml", ANSWER),
        ("a.m2", M2),
        ("a.txt", LOCNESS),
        ("a.docx", WORD),
    ],
    *[("WE_JPN_PTJ0_017_B1_1.txt", "A job."), ("a.txt", "<doc.id=01.a2>\n<title>T</title>\nOne.</doc>")],
    ("a.zip", zipped({"a.txt": "One.", "b.csv": "file,l1\na,Thai\n"})),
    ("a.xlsx", REFUSED["row 900,001 and column 91"]["a.xlsx"]),
]
PIECES = [b"<change>", b"</change>", b"<selection>", b"<correct>", b"&#0;", b"&#xD800;", b"\n", b"-", b"9"]


@settings(max_examples=300)
@given(st.sampled_from(SAMPLES), st.data())
def test_any_damage_gives_essays_or_a_refusal(tmp_path_factory, sample, data):
    name, content = sample
    content = content.encode() if isinstance(content, str) else content
    start, inserted = (
        data.draw(st.integers(0, len(content))),
        data.draw(st.binary(max_size=8) | st.sampled_from(PIECES)),
    )
    path = tmp_path_factory.getbasetemp() / name
    path.write_bytes(content[:start] + inserted + content[start + data.draw(st.integers(0, 20)) :])
    try:
        essays = list(read_essays([path]))
    except Refusal as refusal:
        assert refusal.code
        return
    for essay in essays:
        assert (
            essay.essay_id
            and essay.writer_id
            and essay.text.encode()
            and "\0" not in repr(essay) + essay.text
        )
        assert all(0 <= mark.start <= mark.end <= len(essay.text) for mark in essay.corrections)


def test_an_essay_is_not_mistaken_for_a_licence_or_a_table(tmp_path):
    (tmp_path / "Copying homework.txt").write_text("It is bad.")
    (tmp_path / "LICENSE.txt").write_text("Not an essay.")
    (tmp_path / "titled.txt").write_text("Language, writing, and text\n\nI like all three.")
    assert [essay.essay_id for essay in read_essays([tmp_path])] == ["Copying homework", "titled"]


def test_a_marked_ending_stays_on_its_word(tmp_path):
    (tmp_path / "ef.xml").write_text(efcamdat(f"I need advice{change('s', '', 'SI')} now."))
    [essay] = read_essays([tmp_path / "ef.xml"])
    assert (essay.text, essay.text_corrected) == ("I need advices now.", "I need advice now.")


@pytest.mark.parametrize(
    "heading",
    [
        "Text\n",
        "Language, Writing",
        "Title;Author",
        "Student\tLevel\nAnn\tB1",
        "My town\nStudent,Topic",
        "Essay | Task",
    ],
)
def test_an_essay_whose_heading_looks_like_a_header_is_an_essay(read, heading):
    text = f"{heading}\nWell, I like my town.\nIt is small, but nice."
    assert [essay.text for essay in read({"a.txt": text})] == [text]


@pytest.mark.parametrize(
    "table",
    [
        "Text\nOne.\nTwo.",
        "Student\tEssay\na\tOne.\n\nb\tTwo.",
        "essay_id, text\na, One.\nb, Two.",
        "Spring term\n\nStudent\tEssay\na\tOne.\nb\tTwo.",
        f"Student;Essay;Note\na;One.;\nb;Two.;{'long ' * 2000}",
    ],
    ids=range(5),
)
def test_a_table_saved_as_txt_is_a_table(read, table):
    assert [essay.text for essay in read({"a.txt": table.encode("utf-16")})] == ["One.", "Two."]


def test_a_broken_table_saved_as_txt_is_not_taken_for_an_essay(read):
    with pytest.raises(Refusal, match="row 3: the row has 1 cell"):
        read({"a.txt": "essay_id\ttext\na\tOne.\nTwo."})
