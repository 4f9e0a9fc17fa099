"""What the concordance must keep from whom."""

import re

import pytest

from annotator.models import Coding, Phrase, Project
from annotator.models.assignments import Assignment
from annotator.models.decisions import Disclosure
from annotator.models.detections import Detection
from tests.support.concordance import PAGE, confirm, exported, found, preview, rows
from tests.support.study import add_essay, code, targets


def everything_sent(client, query=""):
    pages = [client.get(f"{PAGE}{page}?{query}").content.decode() for page in ("", "nouns/")]
    return " ".join(
        [*pages, preview(client, "animacy=human", query).content.decode(), str(exported(client, query))]
    )


def test_a_coder_sees_only_their_own_codes(coder, second_coder, outsider, essays):
    code(second_coder, targets(essays[0])[0], animacy="human")
    assert found(second_coder, "animacy=human") == ["a dog"]
    assert found(coder, "animacy=human") == found(coder, "status=done") == []
    assert coder.get(f"{PAGE}?view=final").status_code == 403
    assert coder.get(f"{PAGE}lines.csv?view=final").status_code == 403
    assert preview(coder, "animacy=human", "view=final").status_code == 403
    assert outsider.get(PAGE).status_code == 404


def test_a_coder_sees_only_the_essays_given_to_them(coder, second_coder, essays):
    assert len(found(coder)) == 7
    Assignment.objects.create(essay=essays[1], coder=coder.user)
    assert found(coder) == ["Advice", "the dog", "an advice"]
    assert found(coder, f"essay={essays[0].key}") == found(second_coder) == []
    confirm(coder, preview(coder, "animacy=human", lines=targets(essays[0])))
    assert not Coding.objects.exists()


def test_hidden_writers_cannot_be_seen_or_asked_for(coder, project, essays):
    assert not re.search("JPN|ENS|Japanese|Leeds|home town", everything_sent(coder, "show=l1"))
    for query in ("l1=Japanese", "sort=l1", "sort=essay_id", "np_id=x", "group=natives", "meta.x=y"):
        assert coder.get(f"{PAGE}?{query}").status_code == 400
    Project.objects.update(hide_writers=False)
    assert len(found(coder, "l1=Japanese")) == 4


def test_hidden_articles_cannot_be_seen_searched_or_sorted(coder, project):
    filler = "and then we all went home very slowly"
    for marked in ("[The dog] saw [the two cats]", "[A dog] saw [a cats]", "[Dog] saw [cats]"):
        add_essay(project, f"{marked} {filler} with [friends].")
    assert len(found(coder, "q=the")) == 2
    Project.objects.update(hide_articles=True)

    lines = [(row.left, row.words, row.right) for row in rows(coder)]
    assert lines[:3] == lines[3:6] == lines[6:]
    assert found(coder, "q=the&in=near") == found(coder, "q=a&in=near") == found(coder, "q=two") == []
    assert len(found(coder, "q=saw cats&in=near")) == len(found(coder, "q=saw cats&in=near&sort=left")) > 0
    for sort in ("left", "phrase", "right"):
        order = [row.essay for row in rows(coder, f"noun=cats&sort={sort}")]
        assert order == sorted(order)
    assert not re.search(r"\b(DA|IA|ZA)\b", everything_sent(coder, "show=form"))
    assert coder.get(f"{PAGE}?form=DA").status_code == coder.get(f"{PAGE}?sort=form").status_code == 400
    assert preview(coder, "form=DA").status_code == 400


def test_uncoded_lines_offer_nothing_that_an_empty_start_withholds(coder, essays):
    [first, *_] = exported(coder)
    assert (first["form"], first["case"], first["premod_a"], first["animacy"]) == ("IA", "", "", "")
    assert found(coder, "case=nom") == found(coder, "animacy=abstract") == []


def test_repairs_show_only_to_whoever_made_them(lead, coder, second_coder, essays):
    missed = Phrase.objects.create(
        essay=essays[0],
        np_id="new",
        start=2,
        end=5,
        head_start=2,
        head_end=5,
        words="saw",
        is_target=False,
        added=True,
    )
    dog, station, *_ = targets(essays[0])
    Coding.objects.create(phrase=missed, coder=coder.user, start=2, end=5, values={"animacy": "other"})
    Coding.objects.create(phrase=dog, coder=coder.user, start=dog.start, end=station.end)
    code(coder, station, body={"is_target": False, "reason": "other"})
    assert found(coder)[:3] == ["saw", "a dog near the station", "luck"]
    assert found(coder, "noun=saw") == ["saw"]
    assert found(second_coder)[:3] == ["a dog", "the station", "luck"]


def test_a_second_pass_hides_the_first_and_practice_stays_out(coder, essays):
    code(coder, targets(essays[0])[0], animacy="human")
    assert found(coder, "animacy=human") == ["a dog"]
    Assignment.objects.create(essay=essays[0], coder=coder.user, purpose="recode")
    Assignment.objects.create(essay=essays[1], coder=coder.user, purpose="practice")
    assert found(coder, "animacy=human") == [] and len(found(coder)) == 4
    confirm(coder, preview(coder, "animacy=group", "noun=dog"))
    assert {c.purpose: c.values["animacy"] for c in Coding.objects.all()} == {
        "study": "human",
        "recode": "group",
    }


def test_a_lead_is_not_shown_final_codes_of_an_essay_they_have_to_code(lead, coder, essays):
    for essay in essays:
        code(coder, targets(essay)[0], animacy="human")
    essays[0].in_reliability_sample = True
    essays[0].save()
    Assignment.objects.create(essay=essays[0], coder=lead.user)
    code(lead, targets(essays[0])[1])

    assert lead.get(PAGE).context["view"].name == "own"
    assert not Disclosure.objects.exists()
    assert found(lead, "view=final&animacy=human") == ["Advice"]
    assert "station" not in everything_sent(lead, "view=final")
    assert list(Disclosure.objects.values_list("essay", flat=True)) == [essays[1].pk]
    for phrase in targets(essays[0]):
        code(lead, phrase, animacy="human")
    assert "a dog" in found(lead, "view=final&animacy=human")


@pytest.mark.parametrize("how", ["begun", "assigned"])
def test_likely_errors_are_for_leads_who_are_not_coding_the_essay(lead, coder, essays, how):
    dog, _, luck, _ = targets(essays[0])
    for phrase, score in ((dog, 0.61), (luck, 0.2), (targets(essays[1])[2], 0.93)):
        Detection.objects.create(phrase=phrase, expected="ZA", score=score, flagged=score > 0.5)
    assert [(row.words, row.expected) for row in rows(lead, "flagged=yes")] == [
        ("an advice", "ZA"),
        ("a dog", "ZA"),
    ]
    Detection.objects.update(flagged=True)
    assert found(lead, "flagged=yes") == ["an advice", "a dog", "luck"]
    assert "0.61" not in everything_sent(coder) + everything_sent(lead, "view=own")
    assert found(coder, "flagged=yes") == []

    if how == "begun":
        code(lead, luck)
    else:
        Assignment.objects.create(essay=essays[0], coder=lead.user)
    assert found(lead, "flagged=yes") == ["an advice"]
    assert "0.61" not in everything_sent(lead, "view=final")
    for phrase in targets(essays[0]):
        code(lead, phrase)
    assert len(found(lead, "flagged=yes")) == 3
