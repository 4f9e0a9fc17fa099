import io
from hashlib import sha256
from zipfile import ZipFile

import pytest
from click.testing import CliRunner
from django.http import QueryDict
from django.urls import reverse

from annotator.models import EssayText, Role, Run
from annotator.site.cli import main
from tests.support.cast import person
from tests.support.study import add_essay, code, read_rows, targets

FEW = {"preset": "default", "predictors": ["number", "definiteness"], "groups": ["Chinese", "Japanese"]}


def url(name, project, *parts):
    return reverse(name, args=[project.slug, *parts])


def test_the_forms_choices_reach_the_run_and_two_runs_compare(study, lead, post_run):
    first = post_run(lead, url("analysis", study), **FEW)
    chosen = {
        "preset": "thesis",
        "groups": ["Japanese"],
        "level-number": "plural",
        "extras": ["middle-ground"],
    }
    second = post_run(lead, url("run-again", study, 1), **FEW | chosen)
    assert second.job.result["groups"] == ["Japanese"] and second.dataset == first.dataset
    assert {row["level"] for row in read_rows(second.read_file("r2_contrasts.csv"))} >= {"singular"}
    assert {"middle_ground.csv", "r2_equal_means.csv"} <= {file.name for file in second.job.files.all()}
    dataset = ZipFile(io.BytesIO(second.read_file("bundle.zip"))).read("dataset.csv")
    assert sha256(dataset).hexdigest() == second.dataset.checksum

    assert "Reference levels: Number: plural" in lead.get(url("analysis", study)).text
    again = lead.get(url("run-again", study, 1), {"like": second.pk}).context["form"]
    assert (again["preset"].value(), again["level-number"].value()) == ("thesis", "plural")
    both = {"run": [first.pk, second.pk]}
    assert "Replicate the thesis" in lead.get(url("run-comparison-report", study), both).text
    assert "exactly two" in lead.get(url("run-comparison", study), {"run": first.pk}).text


def test_a_form_without_predictors_freezes_nothing(project, essay, lead):
    response = lead.post(url("analysis", project), {"preset": "default", "groups": ["Japanese"]})
    assert "Tick at least one" in response.text and not project.datasets.exists()


def test_the_admin_has_the_same_form(study, post_run):
    staff = person("staff", study, Role.LEAD, is_staff=True)
    address = reverse("admin:freeze-and-run", args=[study.pk])
    assert "Replicate the thesis" in staff.get(address).text
    run = post_run(staff, address, **FEW, reference="Chinese")
    assert run.job.result["groups"] == ["English", "Japanese"]
    assert "Reference group: Chinese" in staff.get(reverse("admin:annotator_run_changelist")).text
    assert staff.get(reverse("admin:run-dataset", args=[run.dataset_id])).status_code == 200


def test_the_two_commands_write_the_same_results(study, tmp_path, monkeypatch):
    monkeypatch.setattr("annotator.site.boot.boot", lambda: None)  # the test's database is ready
    monkeypatch.setattr("annotator.site.terminal.stop_on_sigterm_as_on_ctrl_c", lambda: None)
    options = ["--predictors=Number,NounCount,definiteness", "--groups=jpn", "--reference-levels=number=pl"]
    for command, source in (("run", study.slug), ("mupdar", str(tmp_path / "coded.csv"))):
        done = CliRunner().invoke(main, [command, source, "-o", str(tmp_path / command), *options])
        assert done.exit_code == 0, done.output
    assert len({frozenset(p.name for p in (tmp_path / out).iterdir()) for out in ("run", "mupdar")}) == 1
    ours, theirs = (
        read_rows((tmp_path / out / "r2_contrasts.csv").read_bytes()) for out in ("run", "mupdar")
    )
    assert [float(row["p"] or -1) for row in ours] == pytest.approx([float(r["p"] or -1) for r in theirs])
    refused = CliRunner().invoke(main, ["run", study.slug, "-o", str(tmp_path), "--groups=Welsh"])
    assert "Chinese, English and Japanese" in refused.output and study.datasets.count() == 1


@pytest.fixture
def essays(project, coder):
    """Natives write "the" with singulars and nothing with plurals. One learner phrase is left uncoded."""
    natives = [add_essay(project, "I fed [the dog] and [cats].", l1="English") for _ in range(2)]
    learners = [add_essay(project, "I fed [dog] and [cats] and [rats].") for _ in range(2)]
    for phrase in [phrase for essay in natives + learners for phrase in targets(essay)][:-1]:
        code(coder, phrase, number="plural" if phrase.words.endswith("s") else "singular")
    return learners


def test_teachers_corrections_and_the_datasets_notes_reach_the_report(project, essays, lead, post_run):
    EssayText.objects.filter(essay=essays[0]).update(corrected="I fed the dog and cats and rats.")
    EssayText.objects.filter(essay=essays[1]).update(corrected=essays[1].body.text)
    run = post_run(lead, url("analysis", project))
    check = read_rows(run.read_file("corrections.csv"))[0]
    assert (check["essays"], check["n"], check["gained"], check["lost"]) == ("1", "3", "1", "0")
    report = run.read_file("report.html").decode()
    assert run.dataset.notes[0] in report and "5 noun phrases" in report and "/projects/" not in report


def test_a_cell_leads_to_its_phrases_in_the_concordance(project, essays, lead, post_run):
    run = post_run(lead, url("analysis", project))
    cell = {"l1": "Japanese", "form": "ZA", "predictor": "number", "level": "singular", "predicted": "DA"}
    response = lead.get(url("run-phrases", project, run.pk), cell)
    path, _, query = response.url.partition("?")
    assert path == url("concordance", project)
    wanted = {"l1": "Japanese", "form": "ZA", "number": "singular", "predicted": "DA", "run": str(run.pk)}
    assert QueryDict(query).dict() == wanted
    assert lead.get(response.url).status_code == 200


def test_a_run_is_withheld_from_a_lead_who_still_codes_one_of_its_essays(project, essays, lead, post_run):
    run = post_run(lead, url("analysis", project))
    project.essays.filter(pk=essays[0].pk).update(in_reliability_sample=True)
    code(lead, targets(essays[0])[0])
    files = [url("job-file", project, run.job_id, name) for name in ("bundle.zip", "most_deviant.csv")]
    for address in [run.get_absolute_url(), url("job-report", project, run.job_id), *files]:
        response = lead.get(address)
        assert response.status_code == 400 and "withheld" in response.text


def test_only_the_projects_leads_reach_a_run(project, essays, lead, coder, outsider, post_run):
    post_run(lead, url("analysis", project))
    key = Run.objects.get().pk
    pages = [("run", key), ("run-phrases", key), ("run-again", 1), ("run-comparison-report",)]
    for name, *parts in pages:
        assert coder.get(url(name, project, *parts)).status_code == 403
        assert outsider.get(url(name, project, *parts)).status_code == 404
