import atexit
import os
import shutil
import tempfile

from tests.support.services import PostgreSQL, Redis

# The tests must never see the data of the person who runs them.
os.environ["NPCODER_HOME"] = tempfile.mkdtemp(prefix="npcoder-tests-")
atexit.register(shutil.rmtree, os.environ["NPCODER_HOME"], ignore_errors=True)
for name in ("DATABASE_URL", "REDIS_URL", "NPCODER_URL", "NPCODER_TRUSTED_PROXY"):
    os.environ.pop(name, None)
if os.environ.get("NPCODER_TEST_DATABASE") == "postgresql":
    atexit.register((postgresql := PostgreSQL()).close)
    atexit.register((redis := Redis()).close)
    os.environ |= {"DATABASE_URL": postgresql.url(), "REDIS_URL": redis.url}
# Playwright keeps an event loop in the main thread, which Django mistakes for async code.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "true"

from annotator.site.settings import *  # noqa: E402, F403

SECRET_KEY = "only-for-tests"
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
