"""The data folder: database, broker and secret key."""

import os
import secrets
from pathlib import Path

import platformdirs
from filelock import FileLock

SECRET_KEY_FILE = "secret_key"


def home_folder() -> Path:
    named = os.environ.get("NPCODER_HOME")
    return Path(named).expanduser().resolve() if named else platformdirs.user_data_path("npcoder", False)


def prepare_home() -> None:
    """Make what the settings read. Call it before Django starts."""
    os.environ["DJANGO_SETTINGS_MODULE"] = "annotator.site.settings"
    home = home_folder()
    home.mkdir(parents=True, exist_ok=True, mode=0o700)
    with FileLock(home / "setup.lock"):
        # Private even inside a folder that others can read: essays are often confidential.
        for name in (SECRET_KEY_FILE, "npcoder.sqlite3"):
            if not (home / name).exists():
                (home / name).touch(mode=0o600)
        if not stored_secret_key():
            (home / SECRET_KEY_FILE).write_text(secrets.token_urlsafe(50), encoding="ascii")


def stored_secret_key() -> str:
    file = home_folder() / SECRET_KEY_FILE
    return file.read_text(encoding="ascii").strip() if file.exists() else ""
