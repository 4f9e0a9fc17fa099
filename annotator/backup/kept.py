"""The backups that one computer makes by itself, in the data folder."""

from datetime import UTC, datetime, timedelta
from pathlib import Path

from django.conf import settings
from django.db import connection
from django.utils import timezone
from filelock import FileLock

from analysis.errors import Refusal
from annotator.backup.archive import Archive, open_archive
from annotator.backup.writing import PARTIAL_SUFFIX, write_backup
from annotator.models import Project, Writer

# Counted apart, so that daily ones never push out the last before an upgrade.
MOST_KEPT = {"daily": 7, "before-upgrade": 3, "before-restore": 3}
STAMP = "%Y-%m-%dT%H%M%SZ"


def backup_folder() -> Path:
    return settings.HOME / "backups"


def keep_backup(occasion: str) -> Path:
    folder = backup_folder()
    folder.mkdir(exist_ok=True, mode=0o700)
    with FileLock(settings.HOME / "backup.lock"):
        for unfinished in folder.glob(f".{occasion}-*{PARTIAL_SUFFIX}"):  # of a process that was killed
            unfinished.unlink()
        path = folder / f"{occasion}-{timezone.now():{STAMP}}.zip"
        write_backup(path)
        for old in [other for other in _kept(occasion) if other != path][MOST_KEPT[occasion] - 1 :]:
            old.unlink()
    return path


def _kept(occasion: str) -> list[Path]:
    """Newest first. A file that someone renamed or put there is theirs to delete."""
    return sorted(backup_folder().glob(f"{occasion}-????-??-??T??????Z.zip"), reverse=True)


def keep_daily_backup() -> Path | None:
    """Make today's backup if it is due. PostgreSQL's are for its operator to arrange."""
    if connection.vendor != "sqlite" or not Project.objects.filter(is_demo=False).exists():
        return None
    times = [datetime.strptime(path.stem, f"daily-{STAMP}").replace(tzinfo=UTC) for path in _kept("daily")]
    # A little under a day, so that someone who starts npcoder each morning gets one each morning.
    if any(timedelta(0) <= timezone.now() - time < timedelta(hours=20) for time in times):
        return None
    return keep_backup("daily")


def backups_holding(subject: Project | Writer) -> list[Path]:
    """The files in the backup folder that hold a project or a writer, or cannot be read and so may."""
    files = sorted(path for path in backup_folder().glob("*") if path.is_file())
    return [path for path in files if _may_hold(path, subject)]


def _may_hold(path: Path, subject: Project | Writer) -> bool:
    try:
        with open_archive(path) as archive:
            return _holds(archive, subject)
    except Refusal, OSError:
        return True


def _holds(archive: Archive, subject: Project | Writer) -> bool:
    # Names change, and a restore hands out ids again; the moment of its making marks a project for good.
    project = subject if isinstance(subject, Project) else subject.project
    projects = archive.records("annotator.project")
    ids = {row["id"] for row in projects if datetime.fromisoformat(row["created_at"]) == project.created_at}
    if isinstance(subject, Project) or not ids:
        return bool(ids)
    return any(
        row["project_id"] in ids and (row["source"], row["given_id"]) == (subject.source, subject.given_id)
        for row in archive.records("annotator.writer")
    )
