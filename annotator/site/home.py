"""The data folder: database, broker, backups and secret key."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import platformdirs
from filelock import FileLock, Timeout

from analysis.errors import Refusal

DATABASE_FILE = "npcoder.sqlite3"
SECRET_KEY_FILE = "secret_key"


def home_folder() -> Path:
    named = os.environ.get("NPCODER_HOME")
    return Path(named).expanduser().resolve() if named else platformdirs.user_data_path("npcoder", False)


def prepare_home() -> None:
    """Make what the settings read. Call it before Django starts."""
    os.environ["DJANGO_SETTINGS_MODULE"] = "annotator.site.settings"
    home = home_folder()
    home.mkdir(parents=True, exist_ok=True, mode=0o700)
    with setup_lock():
        # Private even inside a folder that others can read: essays are often confidential.
        for name in (SECRET_KEY_FILE, DATABASE_FILE):
            if not (home / name).exists():
                (home / name).touch(mode=0o600)
        if not stored_secret_key():
            (home / SECRET_KEY_FILE).write_text(secrets.token_urlsafe(50), encoding="ascii")


def setup_lock() -> FileLock:
    return FileLock(home_folder() / "setup.lock")


def stored_secret_key() -> str:
    file = home_folder() / SECRET_KEY_FILE
    return file.read_text(encoding="ascii").strip() if file.exists() else ""


def public_url() -> str:
    """The address that people type, if a proxy stands in front."""
    url = os.environ.get("NPCODER_URL", "").strip().rstrip("/").lower()
    parts = urlsplit(url)
    if url and (parts.scheme not in ("http", "https") or not parts.hostname or parts.path):
        raise Refusal(f"NPCODER_URL is “{url}”. Give it like https://npcoder.example.org, with no path.")
    return url


@contextmanager
def sole_use(advice: str) -> Iterator[None]:
    """Keep any server, or any other server, off the data folder."""
    lock = FileLock(home_folder() / "serve.lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise Refusal(
            f"npcoder is already serving {home_folder()}. {advice}", code="already_serving"
        ) from None
    try:
        yield
    finally:
        lock.release()
