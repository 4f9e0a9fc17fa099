from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from annotator.models import Purpose
from annotator.queries.pace import pace_of
from tests.support.study import targets
from tests.team.work import TEAM, answer, change, essay_of, finish

FLAG = {"flagged": True, "note": "<b>Generic?</b>"}


def work_steadily(client, phrases, start, **details):
    """One NP every 30 seconds."""
    for number, phrase in enumerate(phrases):
        answer(client, phrase, at=start + timedelta(seconds=30 * number), **details)


def test_pace_leaves_out_breaks_imports_bulk_changes_and_practice(project, coder):
    phrases, start = targets(essay_of(project, 20)), timezone.now() - timedelta(days=1)
    work_steadily(coder, phrases[:7], start)
    work_steadily(coder, phrases[7:14], start + timedelta(hours=3))
    for phrase, origin in zip(phrases[14:], ["import", "bulk"] * 3, strict=True):
        answer(coder, phrase, at=start + timedelta(seconds=1), origin=origin)
    answer(coder, phrases[0], at=start + timedelta(seconds=2), purpose=Purpose.PRACTICE)
    assert pace_of(project, coder.user.pk).per_hour == pytest.approx(120)


def test_going_back_takes_time_and_adds_no_np(project, coder):
    phrases, start = targets(essay_of(project, 11)), timezone.now() - timedelta(days=1)
    work_steadily(coder, phrases, start)
    work_steadily(coder, phrases[:10], start + timedelta(seconds=330), animacy="mental")
    assert pace_of(project, coder.user.pk).per_hour == pytest.approx(60)


def test_time_left_counts_double_coding_and_what_is_nobodys(project, lead, coder, second_coder):
    shared = essay_of(project, 20)
    change(lead, "sample", coders=[coder, second_coder], amount=1)
    essay_of(project, 3, l1="Chinese")
    work_steadily(coder, targets(shared)[:13], timezone.now() - timedelta(hours=1))
    board = lead.get(TEAM).context["board"]
    assert (board.coded, board.targets, board.left) == (13, 23, 7 + 20 + 3)
    assert board.hours_left == pytest.approx(30 / 120)
    assert [(l1, group.coded, group.targets) for l1, group in board.groups] == [
        ("Japanese", 13, 20),
        ("Chinese", 0, 3),
    ]


def test_the_dashboard_takes_as_many_queries_for_many_essays_as_for_one(project, lead, coder):
    counts = []
    for essays in (1, 8):
        for _ in range(essays):
            finish(coder, essay_of(project))
        with CaptureQueriesContext(connection) as queries:
            lead.get(TEAM)
        counts.append(len(queries))
    assert counts[0] == counts[1] <= 14


def test_a_flag_is_shown_as_text_and_closed_with_a_reply(essay, lead, coder):
    coding = answer(coder, targets(essay)[0], decided=FLAG)
    assert "&lt;b&gt;Generic?" in lead.get(f"{TEAM}flags/").text
    values = coding.values
    lead.post(f"{TEAM}flags/{coding.pk}/close/", {"revision": coding.revision, "reply": "See the guidelines"})
    coding.refresh_from_db()
    assert (coding.flagged, coding.values) == (False, values)
    assert coding.note.endswith("\nlead: See the guidelines")
    assert coding.changes.order_by("revision").last().by == lead.user
    assert lead.get(TEAM).context["flags"] == 0


def test_a_flag_whose_note_changed_is_not_closed_unread(essay, lead, coder):
    seen = answer(coder, targets(essay)[0], decided=FLAG)
    answer(coder, targets(essay)[0], decided={"note": "Another question"})
    assert lead.post(f"{TEAM}flags/{seen.pk}/close/", {"revision": seen.revision}).status_code == 409


def test_a_lead_who_is_double_coding_an_essay_does_not_see_its_notes(essay, lead, coder):
    change(lead, "sample", coders=[lead, coder], amount=1)
    answer(lead, targets(essay)[0])
    answer(coder, targets(essay)[1], decided=FLAG)
    assert "Generic?" not in lead.get(f"{TEAM}flags/").text


@pytest.mark.parametrize(
    "path", ["", "flags/", "members/", "assignments/", "assignments/essays/", "practice/"]
)
def test_an_empty_projects_team_pages_open_for_leads_alone(path, lead, coder, outsider):
    assert [who.get(TEAM + path).status_code for who in (lead, coder, outsider)] == [200, 403, 404]
