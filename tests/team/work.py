"""Puts coded work into a project quickly."""

import re

from annotator.actions.codings import revise, store_revisions
from annotator.models import Change, Coding, Purpose, Role
from annotator.models.assignments import Assignment
from annotator.queries.seats import find_seat
from annotator.queries.workload import essays_to_code
from tests.support.study import VALUES, add_essay, targets

TEAM = "/projects/study/team/"


def seat_of(client):
    return find_seat(client.user, "study", at_least=Role.CODER)


def essay_of(project, size=2, **details):
    return add_essay(project, "[a dog] and " * size, **details)


def answer(client, phrase, *, purpose=Purpose.STUDY, at=None, origin="coding", decided=None, **values):
    own = {"phrase": phrase, "coder": client.user, "purpose": purpose}
    coding = Coding.objects.filter(**own).first() or Coding(**own, start=phrase.start, end=phrase.end)
    revise(coding, phrase.essay.project.scheme, {"values": VALUES | values, **(decided or {})})
    store_revisions([coding], origin=origin, by=client.user)
    if at:
        Change.objects.filter(coding=coding, revision=coding.revision).update(at=at)
    return coding


def finish(client, essay, **details):
    for phrase in targets(essay):
        answer(client, phrase, **details)


def preview(lead, kind, **choices):
    people = {name: [c.user.pk for c in choices[name]] for name in choices.keys() & {"coders"}}
    people |= {name: choices[name].user.pk for name in choices.keys() & {"coder", "giver"}}
    draw = {"unit": "essays", "seed": 1}
    return lead.post(f"{TEAM}assignments/change/{kind}/", draw | choices | people)


def change(lead, kind, **choices):
    """Preview a change and confirm it, as a lead does."""
    shown = preview(lead, kind, **choices)
    fingerprint = re.search(r'name="fingerprint" value="(\w+)"', shown.text)
    assert fingerprint, shown.context["form"].errors or "It would change nothing."
    assert preview(lead, kind, **choices, fingerprint=fingerprint[1]).status_code == 302


def holders(essay, purpose=Purpose.STUDY):
    return set(
        Assignment.objects.filter(essay=essay, purpose=purpose).values_list("coder__username", flat=True)
    )


def open_to(client):
    return list(essays_to_code(seat_of(client)).order_by("pk"))
