from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from annotator.actions.projects import create_project
from annotator.backup.kept import backup_folder, backups_holding, keep_backup, keep_daily_backup
from tests.support.study import add_essay

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture(autouse=True)
def home(settings, tmp_path):
    settings.HOME = tmp_path


def test_one_computer_keeps_a_week_of_daily_backups(project, monkeypatch):
    if connection.vendor == "postgresql":
        assert keep_daily_backup() is None
        return
    kept = [keep_backup("before-upgrade"), backup_folder() / "daily-my-own.zip"]
    kept[1].touch()
    (backup_folder() / ".daily-killed.partial").touch()
    today, made = timezone.now(), []
    for day in range(9):
        monkeypatch.setattr(timezone, "now", lambda day=day: today + timedelta(days=day))
        made.append(keep_daily_backup())
        assert keep_daily_backup() is None
    assert set(backup_folder().iterdir()) == {*kept, *made[2:]}


def test_the_backups_that_hold_a_writer_or_a_project_are_listed(project):
    early = add_essay(project, "I saw [a dog].").writer
    first = keep_backup("daily")
    late = add_essay(project, "I saw [a cat].").writer
    second = keep_backup("before-upgrade")
    other = create_project("Other", lead=None)
    namesake = add_essay(other, "I saw [a cow].", given_id="e1").writer
    assert backups_holding(early) == backups_holding(project) == [second, first]
    assert backups_holding(late) == [second]
    assert backups_holding(namesake) == backups_holding(other) == []
    first.write_bytes(b"damaged")
    assert backups_holding(other) == [first]
