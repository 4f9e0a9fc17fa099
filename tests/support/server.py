"""The real command, in processes of its own."""

import os
import re
import signal
import subprocess
from contextlib import contextmanager

from annotator.jobs.process import NPCODER
from tests.support.services import wait_for

ONLY_FOR_THIS_PROCESS = ("DATABASE_URL", "REDIS_URL", "DJANGO_ALLOW_ASYNC_UNSAFE")


def environment(home, **extra):
    inherited = {name: value for name, value in os.environ.items() if name not in ONLY_FOR_THIS_PROCESS}
    return inherited | {"NPCODER_HOME": str(home), **extra}


def npcoder(home, *arguments, succeeds=True, **extra_environment):
    done = subprocess.run(
        [*NPCODER, *map(str, arguments)],
        env=environment(home, **extra_environment),
        capture_output=True,
        text=True,
    )
    assert "Traceback" not in done.stderr, done.stderr
    assert (done.returncode == 0) == succeeds, done.stderr
    return done.stdout + done.stderr


class Server:
    def __init__(self, home, *options, **extra_environment):
        home.mkdir(exist_ok=True)
        self.log = home / "server.log"
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                [*NPCODER, "serve", "--port", "0", *options],
                env=environment(home, **extra_environment),
                stdout=log,
                stderr=subprocess.STDOUT,
            )
        self.url = wait_for(self._address)

    def _address(self):
        assert self.process.poll() is None, self.output
        found = re.search(r"running at (\S+)/ ", self.output)
        return found and found[1]

    @property
    def output(self):
        return self.log.read_text()

    @property
    def links(self):
        return re.findall(r"http\S+/link/\S+", self.output)

    def stop(self, how=signal.SIGTERM):
        self.process.send_signal(how)
        return self.process.wait(30)


@contextmanager
def serving(home, *options, **extra_environment):
    server = Server(home, *options, **extra_environment)
    try:
        yield server
    finally:
        server.stop()
    assert "Traceback" not in server.output, server.output
