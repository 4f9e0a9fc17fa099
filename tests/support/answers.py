"""Coding and adjudicating, for the tests of agreement, adjudication and datasets."""

from annotator.actions.codings import blank_coding, revise, store_revisions
from annotator.models import Change, Coding, Project, Purpose
from annotator.models.assignments import Assignment
from annotator.queries.final_codes import final_codes
from annotator.scheme.rules import with_dependencies
from tests.support.study import VALUES, read_rows, targets


def answer(client, phrase, *, purpose=Purpose.STUDY, origin=Change.Origin.CODING, state=None, **values):
    """Store a complete coding as the coding page would, whatever the person may open."""
    scheme = Project.objects.get(essays=phrase.essay).scheme
    coding = Coding.objects.filter(phrase=phrase, coder=client.user, purpose=purpose).first()
    coding = coding or blank_coding(phrase, client.user)
    coding.purpose = purpose
    values = with_dependencies(scheme, VALUES | phrase.parsed | coding.values | values)
    if revise(coding, scheme, {"is_target": True, "values": values, **(state or {})}):
        store_revisions([coding], origin=origin, by=client.user)


def answer_all(client, essay, levels=(), **options):
    """Code each target, with these levels of animacy."""
    for position, phrase in enumerate(targets(essay)):
        answer(client, phrase, **options, **({"animacy": levels[position]} if levels else {}))


def assign(client, essay, purpose=Purpose.STUDY):
    Assignment.objects.create(essay=essay, coder=client.user, purpose=purpose)


def final(phrase):
    project = Project.objects.get(essays=phrase.essay)
    [(_, codes)] = final_codes(project, [phrase.essay], with_excluded=True)
    return next(each for each in codes if each.phrase.pk == phrase.pk)


def disputes(client, essay, query=""):
    return client.get(f"/api/projects/study/essays/{essay.key}/disputes/{query}")


def item(client, phrase):
    return next(each for each in disputes(client, phrase.essay).json()["phrases"] if each["id"] == phrase.key)


def decide(client, phrase, *, as_seen=None, **amendment):
    seen = as_seen or item(client, phrase)
    body = {"revision": seen["revision"], "seen": seen["seen"], **amendment}
    return client.post(f"/api/projects/study/phrases/{phrase.key}/decision/", body, "application/json")


def undo(client, phrase):
    body = {"revision": item(client, phrase)["revision"]}
    return client.post(f"/api/projects/study/phrases/{phrase.key}/decision/undo/", body, "application/json")


def downloaded(client, path):
    response = client.get(f"/projects/study/{path}")
    assert response.status_code == 200
    return response.getvalue()


def csv_rows(client, path):
    return read_rows(downloaded(client, path))


def change_field(project, field_id, change):
    """Give the project a scheme in which `change` has altered one field's data."""
    project.refresh_from_db()
    change(next(field for field in project.scheme_data["fields"] if field["id"] == field_id))
    project.save()
    vars(project).pop("scheme", None)


def merge(project, field_id, old, new):
    def retire(field):
        field["levels"] = [level for level in field["levels"] if level["id"] != old]
        field["retired"] = [[old, new]]

    change_field(project, field_id, retire)
    for coding in Coding.objects.filter(**{f"values__{field_id}": old}):
        revise(coding, project.scheme, {"values": coding.values | {field_id: new}})
        store_revisions([coding], origin=Change.Origin.SCHEME, by=None)


def group_animals(project):
    def group(field):
        for level in field["levels"]:
            level["group"] = "animate" if level["id"] in ("human", "non_human") else ""

    change_field(project, "animacy", group)
