import pytest
from click.testing import CliRunner

from annotator.actions import tools
from annotator.jobs.runner import run_job
from annotator.language.documents import stored_tokens, tokens_of
from annotator.language.parse import Parse
from annotator.language.pipeline import Pipeline
from annotator.models import Job
from annotator.models.detections import Detection
from annotator.queries.identification import predicted_l1s
from annotator.site.cli import main
from tests.support.study import import_files, read_rows, write_rows

TOOLS = "/projects/study/tools/"
PAGES = ("", "profile/", "identification/", "detection/", "detection/export.csv")


@pytest.fixture
def corpus(project, essay_rows, tmp_path, monkeypatch):
    assert import_files(project, write_rows(tmp_path / "essays.csv", essay_rows)).status == "done"
    monkeypatch.setattr(Pipeline, "parse", lambda *_: pytest.fail("An essay was parsed a second time."))
    return project


def work(kind):
    job = Job.objects.get(kind=kind, status="waiting")
    run_job(job.pk)
    job.refresh_from_db()
    return job


def test_the_tools_are_for_leads(lead, coder, outsider):
    for page in PAGES:
        assert [who.get(TOOLS + page).status_code for who in (lead, coder, outsider)] == [200, 403, 404]
    for page in ("identification/", "detection/", "detection/threshold/"):
        assert coder.post(TOOLS + page).status_code == 403
    assert "No essays yet" in lead.get(TOOLS + "profile/").text
    assert not Job.objects.exists()


def test_the_profile_shows_its_table_at_once_and_follows_the_essays(corpus, lead):
    assert "33.3%" in lead.get(TOOLS + "profile/").text
    lead.get(TOOLS + "profile/")
    first = work("profile")
    assert f"jobs/{first.pk}/report/" in lead.get(TOOLS + "profile/").text
    assert "confounded with topic" in lead.get(f"/projects/study/jobs/{first.pk}/report/").text

    corpus.writers.filter(l1="Spanish").update(l1="Catalan")
    assert "Catalan" in lead.get(TOOLS + "profile/").text
    second = work("profile")
    lead.get(TOOLS + "profile/", {"topic": "Home"})
    one_topic = work("profile")
    assert [row["l1"] for row in read_rows(one_topic.files.get(name="descriptives.csv").read())] == [
        "English",
        "Japanese",
    ]
    assert set(corpus.jobs.filter(kind="profile")) == {second, one_topic}


def test_the_worker_keeps_the_profile_ready(corpus, lead, monkeypatch):
    monkeypatch.setattr(tools, "SECONDS_BETWEEN_LOOKS", 1e-9)
    tools.start_due_profiles()
    first = work("profile")
    tools.start_due_profiles()
    assert f"jobs/{first.pk}/report/" in lead.get(TOOLS + "profile/").text
    assert corpus.jobs.get(kind="profile") == first

    corpus.essays.filter(writer__l1="Spanish").delete()
    tools.start_due_profiles()
    assert b"Spanish" not in work("profile").files.get(name="descriptives.csv").read()


def test_the_import_command_leaves_the_profile_ready(project, lead, essay_rows, tmp_path, monkeypatch):
    monkeypatch.setattr("annotator.site.boot.boot", lambda: None)
    arguments = ["import", project.slug, str(write_rows(tmp_path / "essays.csv", essay_rows))]
    assert CliRunner().invoke(main, arguments, catch_exceptions=False).exit_code == 0
    made = project.jobs.get(kind="profile")
    assert f"jobs/{made.pk}/report/" in lead.get(TOOLS + "profile/").text

    project.jobs.filter(kind="profile").update(status="cancelled")  # as by Ctrl-C
    lead.get(TOOLS + "profile/")
    assert work("profile").status == "done"


def test_a_large_corpus_is_left_to_the_worker_and_a_huge_one_to_a_visit(corpus, monkeypatch):
    monkeypatch.setattr(tools, "MOST_WORDS_IN_A_COMMAND", 100)
    assert tools.start_due_profile(corpus, in_command=True) is None
    monkeypatch.setattr(tools, "MOST_WORDS_UNASKED", 100)
    assert tools.start_due_profile(corpus) is None


def test_stored_tokens_are_those_of_the_parse(corpus):
    for essay in corpus.essays.all():
        parse = Parse.from_bytes(essay.parse.data, essay.body.text)
        assert stored_tokens(essay.parse.data, parse.text) == (tokens_of(parse), len(parse.sentences()))


def test_identification_gives_each_chosen_essay_a_prediction(corpus, lead):
    assert predicted_l1s(corpus) == {}
    assert "Choose at least two" in lead.post(TOOLS + "identification/", {"l1s": ["Spanish"]}).text
    lead.post(TOOLS + "identification/", {"l1s": ["Japanese", "Spanish"], "tags": "on"})
    assert work("identification").status == "done"
    learners = corpus.essays.filter(writer__is_reference=False)
    assert predicted_l1s(corpus) == dict(learners.values_list("pk", "writer__l1"))
    assert "predictions.csv" in lead.get(TOOLS + "identification/").text


def test_a_setting_gives_detection_an_encoder(corpus, lead, encoder_name, monkeypatch):
    monkeypatch.setenv("NPCODER_ENCODER", encoder_name)
    lead.post(TOOLS + "detection/")
    assert f"The encoder {encoder_name} read 12 texts." in work("detection").result["findings"]


def test_detection_flags_learners_and_the_threshold_moves_without_training(corpus, lead):
    assert "See them in the concordance" not in lead.get(TOOLS + "detection/").text
    lead.post(TOOLS + "detection/")
    assert work("detection").status == "done"
    assert "See them in the concordance" in lead.get(TOOLS + "detection/").text
    flagged = Detection.objects.filter(flagged=True)
    assert set(flagged.values_list("phrase__essay__writer__l1", "phrase__parsed__form", "expected")) == {
        ("Japanese", "ZA", "IA")
    }
    assert "Precision" in lead.get(TOOLS + "detection/").text

    flagged.update(score=0.6)
    lead.post(TOOLS + "detection/threshold/", {"threshold": "0.65"})
    rows = read_rows(b"".join(lead.get(TOOLS + "detection/export.csv").streaming_content))
    assert len(rows) == 180
    assert {row["flagged"] for row in rows} == {"no"}
    assert lead.post(TOOLS + "detection/threshold/", {"threshold": "nan"}).status_code == 400
    assert corpus.jobs.filter(kind="detection").count() == 1

    corpus.writers.filter(l1="Spanish").update(is_reference=True)
    assert "have changed" in lead.get(TOOLS + "detection/").text
    lead.post(TOOLS + "detection/")
    assert work("detection").result["threshold"] == 0.65
    assert Detection.objects.count() == 90
