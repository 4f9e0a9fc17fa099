import pytest
from click.testing import CliRunner

from annotator.language import extraction
from annotator.language.slots import article_slots
from annotator.site.cli import main
from tests.support.study import read_rows, write_rows


@pytest.fixture
def essays(tmp_path, essay_rows):
    return write_rows(tmp_path / "essays.csv", essay_rows)


def npcoder(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def test_profile_writes_a_report_and_warns_of_confounds(essays, tmp_path):
    result = npcoder("profile", essays, "-o", tmp_path / "out")
    assert "Warning: L1 is confounded with topic" in result.output
    assert "Spanish shares no topic" in (tmp_path / "out/report.html").read_text()
    english = read_rows((tmp_path / "out/descriptives.csv").read_bytes())[0]
    assert [english[name] for name in ("l1", "essays", "nps", "n_IA")] == ["English", "6", "90", "30"]


def test_identify_predicts_a_test_file_without_l1s(essays, essay_rows, tmp_path):
    text = "I have a dog. It is good because it is new. We like music. It is good because it is new."
    test = write_rows(tmp_path / "test.csv", [{"essay_id": "t", "l1": "", "text": text}])
    assert npcoder("identify", essays, "--test", test, "-o", tmp_path / "out").exit_code == 0
    [row] = read_rows((tmp_path / "out/predictions.csv").read_bytes())
    assert list(row.items())[:3] == [("essay_id", "t"), ("l1", ""), ("predicted", "Spanish")]
    assert len(read_rows((tmp_path / "out/cross_validation.csv").read_bytes())) == len(essay_rows)


def test_identify_needs_no_model_for_another_language(tmp_path, monkeypatch):
    monkeypatch.setenv("NPCODER_MODEL", "no-such-model")
    rows = [
        {"l1": l1, "text": f"Ieri {word} sono andato al parco con {n} amici."}
        for l1, word in (("French", "allora"), ("German", "quindi"))
        for n in range(4)
    ]
    result = npcoder("identify", write_rows(tmp_path / "italian.csv", rows), "-o", tmp_path / "out")
    assert "do not look English" in result.output
    assert all(
        row["l1"] == row["predicted"] for row in read_rows((tmp_path / "out/predictions.csv").read_bytes())
    )


@pytest.mark.parametrize("corrected", [False, True])
def test_detect_flags_a_dropped_article(essays, tmp_path, corrected):
    text = "We like water. I have garden. She went to the station."
    rows = [{"essay_id": "new", "l1": "Japanese", "text": text}]
    new, output = write_rows(tmp_path / "new.csv", rows), tmp_path / "out.csv"
    more = ["--corrected", essays, "--report", tmp_path / "report"] * corrected
    assert npcoder("detect", new, "--natives", essays, *more, "-o", output).exit_code == 0
    found = read_rows(output.read_bytes())
    assert [row["phrase"] for row in found] == ["water", "garden", "the station"]
    worst = max(found, key=lambda row: float(row["score"]))
    assert (worst["start"], worst["form"], worst["expected"]) == (str(text.index("garden")), "ZA", "IA")
    assert [row["flagged"] for row in found] == ["no", "yes", "no"]
    assert (tmp_path / "report/report.html").exists() == corrected


def test_detect_gives_the_encoder_only_the_texts_that_it_scores(essay_rows, encoder_name, tmp_path):
    natives = write_rows(tmp_path / "natives.csv", essay_rows[:6])
    learners = write_rows(tmp_path / "learners.csv", essay_rows[6:12])
    learning = ["--natives", natives, "--corrected", learners, "--encoder", encoder_name]
    result = npcoder("detect", learners, *learning, "-o", tmp_path / "out.csv")
    assert f"The encoder {encoder_name} read 6 texts." in result.output
    flags = [row for row in read_rows((tmp_path / "out.csv").read_bytes()) if row["flagged"] == "yes"]
    assert {(row["form"], row["expected"]) for row in flags} == {("ZA", "IA")}


def test_the_written_article_is_in_no_feature():
    texts = [f"We saw {article}big dog." for article in ("the ", "a ", "")]
    slots = [article_slots(found.parse)[0] for found in extraction.extract(texts)]
    assert [slot.form for slot in slots] == ["DA", "IA", "ZA"]
    assert slots[0].context == slots[1].context == slots[2].context


@pytest.mark.parametrize(
    ("arguments", "sentence"),
    [
        ("detect all.csv --natives learners.csv -o out.csv", "learners.csv has no native essays"),
        (
            "detect all.csv --natives all.csv --corrected natives.csv -o out.csv",
            "natives.csv has no corrections",
        ),
        ("detect all.csv --natives natives.csv -o natives.csv", "would replace"),
        ("identify natives.csv --no-pos -o out", "natives.csv: Telling first languages apart takes two"),
        ("identify all.csv --l1 ja,Thai -o out", "no essay has the L1 Thai"),
        ("profile all.csv --topic Cats -o out", "no essay has the topic “Cats”"),
    ],
)
def test_unusable_input_gives_a_sentence(arguments, sentence, essay_rows, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, rows in (("all", essay_rows), ("natives", essay_rows[:6]), ("learners", essay_rows[6:])):
        write_rows(tmp_path / f"{name}.csv", rows)
    result = npcoder(*arguments.split())
    assert result.exit_code == 1
    assert sentence in result.output
