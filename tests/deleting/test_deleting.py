import gzip
import zlib
from contextlib import suppress

import pytest
from django.apps import apps

from annotator.actions.datasets import freeze_dataset
from annotator.actions.deleting import erase_writer
from annotator.actions.judgements import follow_up, save_answer
from annotator.actions.runs import start_run
from annotator.backup.kept import keep_backup
from annotator.errors import Conflict
from annotator.models import Coding, Essay, Job, JobFile, Project
from annotator.models.judgements import Answer, Item
from annotator.queries.losses import traces_of
from tests.judgements.setting_up import links_for, new_study
from tests.support.study import add_essay, code, read_rows, targets

ERASE = "/projects/study/settings/erase-writer/?source=corpus&writer=w-secret"


def everything_stored():
    for model in apps.get_app_config("annotator").get_models():
        for row in model._base_manager.values_list():
            for cell in row:
                for unpack in (gzip.decompress, zlib.decompress):
                    with suppress(TypeError, OSError, zlib.error):
                        cell = unpack(cell)
                yield str(cell)


def finished_run(project, quoting):
    job = start_run(freeze_dataset(project, by=None), by=None, in_command=True).job
    Job.objects.filter(pk=job.pk).update(status="done")
    JobFile.objects.create(job=job, name="report.html", compressed=zlib.compress(quoting))
    return job


@pytest.fixture
def secret(project, coder, essay):
    code(coder, targets(essay)[0])
    finished_run(project, b"a dog")
    secret = add_essay(project, "I keep [an axolotl].", given_id="secret")
    code(coder, targets(secret)[0], body={"note": "an axolotl is an animal"})
    finished_run(project, b"an axolotl")
    return secret


def test_an_erased_writer_leaves_no_trace_and_the_others_stay(project, lead, secret):
    assert sum("axolotl" in cell for cell in everything_stored()) >= 5
    assert lead.post(ERASE, {"typed": "w-secret"}).status_code == 302
    assert [cell for cell in everything_stored() if "axolotl" in cell or "secret" in cell] == []
    replacement, untouched = project.datasets.all()
    assert (untouched.number, untouched.runs.count()) == (1, 1)
    assert (replacement.number, replacement.runs.count()) == (3, 0)
    assert "Replaces dataset 2" in replacement.notes[-1]
    assert [row["phrase"] for row in read_rows(replacement.read_csv())] == ["a dog"]


def test_a_dataset_frozen_during_an_erasure_is_not_overlooked(project, lead, secret):
    traces = traces_of(project, "corpus", "w-secret")
    freeze_dataset(project, by=None)
    with pytest.raises(Conflict, match="Nothing was erased"):
        erase_writer(traces, by=lead.user)
    assert lead.post(ERASE, {"typed": "w-secret"}).status_code == 302
    assert not any("axolotl" in cell for cell in everything_stored())


def test_an_erased_writers_text_leaves_the_judgement_studies(project, lead, secret):
    add_essay(project, "We saw [a heron].", l1="Chinese")
    add_essay(project, "We saw [an owl].", l1="Chinese")
    study = new_study(lead, "l1")
    second = follow_up(study, [item.number for item in study.items.all()])
    links_for(lead, study, "A rater")
    for item in study.items.all():
        remark = "An axolotl?" if item.essay == secret else ""
        save_answer(study.raters.get(), item, weights=[1, 0], clues=[], comment=remark)
    assert Item.objects.filter(text__contains="axolotl").count() == 2
    lead.post(ERASE, {"typed": "w-secret"})
    assert not any("axolotl" in cell for cell in everything_stored())
    assert (study.items.count(), second.items.count(), Answer.objects.count()) == (3, 3, 3)
    assert lead.get(study.get_absolute_url()).status_code == 200


def test_a_writer_whose_essays_were_deleted_can_still_be_erased_from_datasets(project, lead, secret):
    secret.writer.delete()
    lead.post(ERASE, {"typed": "w-secret"})
    assert not any("axolotl" in cell for cell in everything_stored())


@pytest.mark.django_db(transaction=True)
def test_the_lead_is_told_which_backups_still_hold_the_writer(project, lead, settings, tmp_path):
    settings.HOME = tmp_path
    before = keep_backup("before-upgrade")
    add_essay(project, "I keep [an axolotl].", given_id="secret")
    after = keep_backup("daily")
    told = lead.post(ERASE, {"typed": "w-secret"}, follow=True).text
    assert after.name in told
    assert before.name not in told


def test_deleting_essays_says_what_is_lost_and_needs_the_words(project, lead, secret):
    url = "/projects/study/settings/delete-essays/?source=corpus&ids=secret"
    assert list(lead.post(url, {"typed": "yes"}).context["losses"].values()) == [1, 1, 1, 0]
    assert Essay.objects.count() == 2
    lead.post(url, {"typed": "delete 1"})
    assert (Essay.objects.count(), Coding.objects.count(), project.datasets.count()) == (1, 1, 2)


@pytest.mark.parametrize("page", ["delete-essays", "erase-writer"])
def test_the_corpora_are_offered_by_name(lead, secret, page):
    assert lead.get(f"/projects/study/settings/{page}/").text.count('<option value="corpus">') == 1


def test_a_mistyped_essay_id_deletes_nothing(lead, secret):
    answer = lead.post(
        "/projects/study/settings/delete-essays/?source=corpus&ids=secrte", {"typed": "delete 0"}
    )
    assert "no essay secrte" in answer.text


def test_deleting_a_project_takes_all_that_it_holds_and_no_more(lead, outsider, secret):
    lead.post("/projects/study/settings/delete/", {"typed": "study?"})
    assert Project.objects.count() == 2
    lead.post("/projects/study/settings/delete/", {"typed": "Study"})
    assert [project.name for project in Project.objects.all()] == ["Another study"]
    assert not any("dog" in cell for cell in everything_stored())
