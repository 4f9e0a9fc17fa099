"""The index must always equal one made from nothing."""

import random

from annotator.actions import concordance_index, indexing
from annotator.actions.concordance_index import forget_indexes
from annotator.actions.decisions import Origin, record_decisions
from annotator.jobs.runner import run_job
from annotator.models import Change, Coding, Writer
from annotator.models.concordance import IndexPart, StoredIndex
from tests.support.concordance import exported, found
from tests.support.study import add_essay, code, targets


def test_an_updated_index_equals_a_new_one(lead, coder, second_coder, project, monkeypatch):
    monkeypatch.setattr(concordance_index, "ESSAYS_BEFORE_STORING", 3)
    chance, phrases = random.Random(4), []

    def tables():
        return [exported(client, f"sort={sort}") for client, sort in ((lead, "left"), (coder, "phrase"))]

    for step in range(30):
        animacy = chance.choice(["human", "group"])
        if step % 5 == 0:
            words = ["".join(chance.choices("abcxyz", k=3)) for _ in range(4)]
            phrases += targets(add_essay(project, "{} [the {}] {} [{}].".format(*words)))
        elif step % 7 == 0:
            decided = {chance.choice(phrases).pk: {"values": {"animacy": animacy}}}
            record_decisions(project, decided, origin=Origin.ADJUDICATION, by=None)
        else:
            body = {"is_target": False, "reason": "other"} if step % 4 == 0 else {}
            code(chance.choice([coder, second_coder]), chance.choice(phrases), animacy=animacy, body=body)
        if step % 4 == 0:
            forget_indexes()  # as after a restart
        updated = tables()
        if step % 10 == 9:
            StoredIndex.objects.all().delete()
            assert updated == tables()


def test_a_save_that_commits_after_a_later_one_is_not_missed(coder, essays):
    """On PostgreSQL the history's keys are handed out before the commit."""
    slow, quick = targets(essays[0])[0], targets(essays[1])[0]
    found(coder)
    code(coder, slow, animacy="human")
    code(coder, quick, animacy="human")
    coding, change = Coding.objects.get(phrase=slow), Change.objects.get(coding__phrase=slow)
    Coding.objects.filter(pk=coding.pk).delete()
    assert found(coder, "animacy=human") == ["Advice"]
    coding.save()
    change.save()
    assert found(coder, "animacy=human") == ["a dog", "Advice"]


def test_edited_writers_and_schemes_show_at_once(lead, coder, project, essays):
    code(coder, targets(essays[0])[0], animacy="human")
    assert len(found(lead, "l1=Japanese")) == 4
    Writer.objects.update(l1="Japanese")
    assert len(found(lead, "l1=Japanese")) == 7
    animacy = next(field for field in project.scheme_data["fields"] if field["id"] == "animacy")
    animacy["levels"] = animacy["levels"][::-1]
    project.save()
    assert found(lead, "animacy=human") == ["a dog"]


def test_an_erased_essay_leaves_no_word_behind(lead, essays):
    assert found(lead, "q=station") == ["the station"]
    essays[0].delete()
    assert not StoredIndex.objects.exists()
    assert len(found(lead)) == 3
    stored = b"".join(IndexPart.objects.values_list("data", flat=True))
    assert b"advice" in stored and b"station" not in stored


def test_a_worker_indexes_large_projects_ahead_of_the_first_visit(lead, coder, project, essays, monkeypatch):
    indexing.start_due_indexing()
    assert not project.jobs.exists()
    monkeypatch.setattr(indexing, "LEAST_PHRASES", 5)
    indexing.start_due_indexing()
    run_job(project.jobs.get().pk)
    indexing.start_due_indexing()
    assert project.jobs.get().status == "done"
    tokens = set(StoredIndex.objects.values_list("token", flat=True))
    assert len(found(lead)) == len(found(coder)) == 7
    assert len(tokens) == 3 and tokens == set(StoredIndex.objects.values_list("token", flat=True))
    add_essay(project, "[Dogs] bark.")
    indexing.start_due_indexing()
    assert project.jobs.get().status == "waiting"
