import atexit
import os
import shutil
import tempfile

# The tests must never see the data folder of the person who runs them.
os.environ["NPCODER_HOME"] = tempfile.mkdtemp(prefix="npcoder-tests-")
atexit.register(shutil.rmtree, os.environ["NPCODER_HOME"], ignore_errors=True)
# Playwright keeps an event loop in the main thread, which Django mistakes for async code.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "true"

from annotator.site.settings import *  # noqa: E402, F403

SECRET_KEY = "only-for-tests"
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
