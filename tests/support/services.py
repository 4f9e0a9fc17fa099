"""A PostgreSQL and a Redis of the tests' own, on free loopback ports."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
import uuid
from importlib.util import find_spec
from pathlib import Path


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.1)
    return found


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def postgresql_program(name):
    debians = sorted(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"))
    return debians[-1] if debians else shutil.which(name)


def missing_services():
    found = {
        "PostgreSQL": postgresql_program("initdb"),
        "Redis": shutil.which("redis-server"),
        "psycopg": find_spec("psycopg"),
    }
    return [name for name, there in found.items() if not there]


class PostgreSQL:
    def __init__(self, *, durable=False):
        self.port, self.durable = free_port(), durable
        self.folder = Path(tempfile.mkdtemp(prefix="npcoder-postgresql-"))
        self.account = {"cwd": self.folder, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        if os.geteuid() == 0:  # it refuses to run as root
            shutil.chown(self.folder, "nobody")
            self.account["user"] = "nobody"
        options = ["--username=admin", "--auth=trust", "--encoding=UTF8", "--locale=C.UTF-8", "--no-sync"]
        subprocess.run([postgresql_program("initdb"), "data", *options], check=True, **self.account)
        # Accounts that a test makes need their password.
        rules = "host all admin 127.0.0.1/32 trust\nhost all all 127.0.0.1/32 scram-sha-256\n"
        (self.folder / "data/pg_hba.conf").write_text(rules)
        self.start()

    def start(self):
        settings = ["listen_addresses=127.0.0.1", "unix_socket_directories=", f"fsync={self.durable}"]
        command = [postgresql_program("postgres"), "-D", "data", f"--port={self.port}"]
        self.process = subprocess.Popen([*command, *(f"--{one}" for one in settings)], **self.account)
        ready = [
            postgresql_program("pg_isready"),
            "-q",
            "-h",
            "127.0.0.1",
            "-p",
            str(self.port),
            "-U",
            "admin",
        ]
        wait_for(lambda: subprocess.run(ready).returncode == 0)

    def url(self, database="postgres"):
        return f"postgres://admin@127.0.0.1:{self.port}/{database}"

    def execute(self, statement):
        import psycopg

        with psycopg.connect(self.url(), autocommit=True) as connection:
            connection.execute(statement)

    def new_database(self):
        name = f"db_{uuid.uuid4().hex}"
        self.execute(f"CREATE DATABASE {name}")
        return self.url(name)

    def stop(self):
        self.process.send_signal(signal.SIGINT)
        self.process.wait()

    def close(self):
        self.stop()
        shutil.rmtree(self.folder)


class Redis:
    def __init__(self, command=("redis-server", "--save", "")):
        self.port, self.command = free_port(), command
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self.start()

    def start(self):
        place = ["--bind", "127.0.0.1", "--port", str(self.port)]
        self.process = subprocess.Popen([*self.command, *place], stdout=subprocess.DEVNULL)
        wait_for(lambda: is_listening(self.port))

    def close(self):
        self.process.kill()
        self.process.wait()
