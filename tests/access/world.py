"""One project with something behind every address, and markup in every text that people can give it."""

import io
from types import SimpleNamespace

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from analysis.spreadsheets import write_csv
from annotator.actions.datasets import freeze_dataset
from annotator.actions.imports import start_import
from annotator.actions.jobs import cancel_job, create_job
from annotator.actions.links import invitation_link
from annotator.actions.members import remove_member
from annotator.actions.projects import create_project
from annotator.actions.runs import start_run
from annotator.actions.tokens import create_token
from annotator.actions.tools import start_tool
from annotator.jobs.runner import run_job
from annotator.models import Role
from tests.judgements.setting_up import links_for, new_study
from tests.support import concordance
from tests.support.answers import answer, assign, decide
from tests.support.cast import person
from tests.support.study import add_essay, targets

# Starts a formula, leaves an attribute, and opens an element.
MARKUP = "=\"' planted=1 ><planted>"
NOUNS = ("dog", "house", "book", "garden", "teacher", "ticket")


def hushed(what):
    """A text that coders must never be sent."""
    return f"{MARKUP}hush{what}"


L1S = [hushed("one"), hushed("two")]


def _essay_file():
    columns = ["essay_id", "writer_id", "l1", "proficiency", "topic", hushed("column"), "text"]
    rows = []
    for group, l1 in enumerate([*L1S, "English"]):
        for number, noun in enumerate(NOUNS):
            article = "" if group == 0 and number % 2 else "a "
            text = f"I have {article}{noun}. We like music and cats. She went to the station. "
            text = text * (3 if l1 == "English" else 1) + MARKUP
            about = [hushed(f"essay{group}{number}"), hushed(f"writer{group}{number}"), l1]
            rows.append([*about, hushed("level"), hushed("topic"), hushed("cell"), text])
    write_csv(content := io.BytesIO(), columns, rows)
    return SimpleUploadedFile(f"{hushed('file')}.csv", content.getvalue())


def _done(job):
    run_job(job.pk)
    job.refresh_from_db()
    assert job.status == "done", job.error
    return job


def _project():
    project = create_project("Study", lead=None)
    project.name, project.guidelines = f"{MARKUP} study", MARKUP
    field = next(field for field in project.scheme_data["fields"] if field["id"] == "animacy")
    field |= {"label": MARKUP, "gloss": MARKUP, "questions": [MARKUP]}
    for level in field["levels"]:
        level |= {"name": MARKUP + level["name"], "gloss": MARKUP, "example": f"*{MARKUP}* {MARKUP}"}
    project.save()
    vars(project).pop("scheme", None)
    return project


def _people(project, other):
    def named(name, *place, **details):
        return person(name, *place, first_name=MARKUP + name, **details)

    people = {
        "anonymous": Client(),
        "outsider": named("outsider"),
        "other coder": named("other-coder", other),
        "other lead": named("other-lead", other, Role.LEAD, is_staff=True),
        "removed": named("removed", project, Role.LEAD),
        "coder": named("coder", project),
        "colleague": named("colleague", project),
        "adjudicator": named("adjudicator", project, Role.ADJUDICATOR),
        "lead": named("lead", project, Role.LEAD),
        "staff lead": named("staff-lead", project, Role.LEAD, is_staff=True),
        "administrator": named("administrator", is_staff=True, is_superuser=True),
    }
    remove_member(project.memberships.get(user=people["removed"].user))
    return people


def _code(world, essays):
    """The coder shares the first two essays with a colleague, who has all the others."""
    coder, colleague = world.people["coder"], world.people["colleague"]
    for essay in essays:
        assign(colleague, essay)
        for phrase in targets(essay):
            answer(colleague, phrase, animacy=("human", "non_human")[phrase.pk % 2])
    for essay in essays[:2]:
        assign(coder, essay)
        for phrase in targets(essay):
            answer(coder, phrase, animacy="human")
    answer(colleague, world.phrase, animacy="non_human", state={"flagged": True, "note": hushed("note")})
    answer(coder, world.phrase, state={"flagged": True, "note": MARKUP})
    decided = decide(world.people["adjudicator"], world.phrase, note=hushed("ruling"))
    assert decided.status_code == 200, decided.text
    for client in (coder, world.people["lead"]):
        lines = [targets(essays[1])[0]]
        concordance.confirm(client, concordance.preview(client, "animacy=mental", lines=lines))


def _judge(world):
    lead, rater = world.people["lead"], Client()
    l1s = sorted(set(world.project.writers.values_list("l1", flat=True)))
    world.study = new_study(lead, "l1", l1s=l1s, title=MARKUP, instructions=MARKUP, asks_clues="on")
    [world.rater_link] = links_for(lead, world.study, hushed("rater"))
    languages = {f"language{place}": "none" for place in range(len(l1s))}
    world.item_link = rater.post(world.rater_link, languages | {"others": MARKUP}).url
    assert rater.post(world.item_link, {"choice": 0, "clues": "0", "comment": MARKUP}).status_code == 302


def build_world():
    project, other = _project(), create_project("Other", lead=None)
    world = SimpleNamespace(project=project, other=other, people=_people(project, other))
    add_essay(other, "I saw [a cat].")
    lead = world.people["lead"].user
    world.imported = _done(start_import(project, [_essay_file()], by=lead))
    world.preview = _done(start_import(project, [_essay_file()], by=lead, preview=True, source="again"))
    world.essays = list(project.essays.order_by("pk"))
    world.phrase = targets(world.essays[0])[0]
    _code(world, world.essays)
    world.dataset = freeze_dataset(project, by=lead)
    world.runs = [start_run(world.dataset, by=lead) for _ in range(2)]
    l1s = list(project.writers.filter(is_reference=False).values_list("l1", flat=True).distinct())
    tools = {"profile": {}, "identification": {"l1s": l1s, "tags": True}, "detection": {}}
    jobs = [start_tool(project, kind, by=lead, **options) for kind, options in tools.items()]
    world.jobs_with_files = [_done(job) for job in (*jobs, *(run.job for run in world.runs))][:-1]
    world.waiting, world.cancelled = (
        create_job(project, "indexing", title=MARKUP, by=lead) for _ in range(2)
    )
    cancel_job(world.cancelled)
    _judge(world)
    world.invitation = invitation_link(project, Role.CODER, by=lead, label=hushed("guest"))
    world.tokens = {
        name: create_token(client.user, MARKUP)
        for name, client in world.people.items()
        if name != "anonymous"
    }
    return world
