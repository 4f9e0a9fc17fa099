"""The home page's next step, through the states of a study."""

import pytest
from django.utils import timezone

from annotator.actions.datasets import freeze_dataset
from annotator.actions.decisions import Origin, record_decisions
from annotator.actions.writers import set_reference_group
from annotator.models import Job, JobFile, Membership, Run, Upload
from annotator.models.assignments import Assignment
from tests.support.study import add_essay, code, targets


def steps(lead, project):
    shown = lead.get(project.get_absolute_url()).context
    found = [shown["step"], *shown["later"]]
    assert all(lead.get(step.url).status_code in (200, 302) for step in found)
    return [step.title for step in found]


def two_essays(project):
    return [add_essay(project, "I saw [a dog].", l1=l1) for l1 in ("English", "Japanese")]


def assign(essay, *clients):
    for client in clients:
        Assignment.objects.create(essay=essay, coder=client.user, purpose="study")


def test_an_import_is_followed_until_its_essays_are_in(project, lead):
    assert steps(lead, project) == ["Import essays"]
    job = Job.objects.create(project=project, kind="import_preview", title="Preview of a.csv")
    Upload.objects.create(project=project, job=job, name="a.csv")
    assert steps(lead, project) == ["Preview of a.csv is under way"]
    project.jobs.update(status="done")
    assert steps(lead, project) == ["Finish the import"]
    project.jobs.update(status="failed", finished_at=timezone.now())
    assert steps(lead, project) == ["Preview of a.csv failed"]
    project.jobs.update(status="cancelled")
    add_essay(project, "I saw [a dog].")
    assert steps(lead, project) == ["Add essays by native writers", "Code the noun phrases"]


def test_housekeeping_is_not_the_leads_work(project, lead):
    two_essays(project)
    Job.objects.create(project=project, kind="learning", title="Learning")
    assert steps(lead, project) == ["Code the noun phrases"]
    assert not lead.get(project.get_absolute_url()).context["jobs"]


def test_a_team_is_led_from_assignment_to_adjudication(project, lead, coder, second_coder):
    native, learner = two_essays(project)
    assert steps(lead, project)[0] == "Assign the essays"
    assign(learner, coder, second_coder)
    assert steps(lead, project)[0] == "Share out the other essays"
    assign(native, coder)
    assert steps(lead, project) == ["Follow the coding"]
    [phrase] = targets(learner)
    code(coder, phrase, animacy="human")
    code(second_coder, phrase, body={"flagged": True})
    assert steps(lead, project) == ["Answer 1 flag", "Settle the coders’ differences", "Follow the coding"]
    code(second_coder, phrase, body={"flagged": False})
    code(coder, targets(native)[0])
    assert steps(lead, project) == ["Settle the coders’ differences"]
    decided = {phrase.pk: {"values": {"animacy": "human"}}}
    record_decisions(project, decided, origin=Origin.ADJUDICATION, by=lead.user)
    assert steps(lead, project) == steps(lead, project) == ["Run MuPDAR"]
    code(coder, phrase, animacy="group")
    assert steps(lead, project) == ["Settle the coders’ differences"]


def test_essays_of_someone_who_left_are_to_be_passed_on(project, lead, coder):
    for essay in two_essays(project):
        assign(essay, coder)
    Membership.objects.filter(user=coder.user).delete()
    assert steps(lead, project)[0] == "Pass on unfinished essays"


def test_a_lead_learns_nothing_of_an_essay_that_they_still_owe(project, lead, coder, second_coder):
    for essay in two_essays(project):
        assign(essay, lead, coder, second_coder)
        code(coder, targets(essay)[0], animacy="human")
        code(second_coder, targets(essay)[0], body={"flagged": True})
    assert steps(lead, project) == ["Code your essays"]


@pytest.mark.parametrize("what", ["code", "group"])
def test_a_report_is_current_until_something_changes(project, lead, what):
    phrases = [targets(essay)[0] for essay in two_essays(project)]
    for phrase in phrases:
        code(lead, phrase)
    job = Job.objects.create(project=project, kind="mupdar", title="MuPDAR")
    Run.objects.create(dataset=freeze_dataset(project, by=None), job=job, design={})

    def title():
        return lead.get(project.get_absolute_url()).context["step"].title

    assert title() == "MuPDAR is running"
    project.jobs.update(status="failed")
    assert title() == "The last run has no report"
    project.jobs.update(status="done")
    JobFile.objects.create(job=job, name="report.html", compressed=b"")
    assert title() == "Read the report"
    if what == "code":
        code(lead, phrases[0], animacy="human")
    else:
        for pk, is_reference in project.writers.values_list("pk", "is_reference"):
            set_reference_group(project.writers.filter(pk=pk), is_reference=not is_reference)
    assert title() == "Run MuPDAR again"
