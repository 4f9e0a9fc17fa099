"""No Docker engine is needed: what docker-compose.yml names is run as plain processes, behind nginx."""

import os
import re
import secrets
import shutil
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import pytest
import requests
import yaml

from tests.support.services import Redis, free_port, is_listening, wait_for
from tests.support.site import ROOT, Site

SETTINGS = {
    "NPCODER_URL": "https://localhost",
    "NPCODER_SECRET_KEY": secrets.token_urlsafe(50),
    "POSTGRES_PASSWORD": "needs: /escaping@ #in a URL",
}


def installed(program):
    return shutil.which(program) or pytest.skip(f"Not installed: {program}")


def compose_config(settings):
    with tempfile.NamedTemporaryFile() as empty:  # in place of this clone's own .env
        command = [installed("docker-compose"), "--env-file", empty.name, "config"]
        environment = {"PATH": os.environ["PATH"], **settings}
        return subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)


def services(settings):
    done = compose_config(settings)
    assert done.returncode == 0, done.stderr
    return yaml.safe_load(done.stdout.replace("$$", "$"))["services"]


@pytest.mark.parametrize("name", SETTINGS)
def test_nothing_starts_without_its_secrets(name):
    done = compose_config({key: value for key, value in SETTINGS.items() if key != name})
    assert done.returncode != 0 and "set it in .env" in done.stderr


def test_only_the_web_port_is_published_and_workers_share_no_disk():
    found = services(SETTINGS)
    assert [name for name, service in found.items() if "ports" in service] == ["web"]
    assert "127.0.0.1" in str(found["web"]["ports"])
    assert "volumes" not in found["worker"]
    assert re.search(r"^USER [1-9]", (ROOT / "Dockerfile").read_text(), re.MULTILINE)


def start_proxy(site, port):
    """nginx with the manual's own lines, and a certificate made for this test."""
    certificate, key = site.folder / "certificate.pem", site.folder / "key.pem"
    names = ["-subj", "/CN=localhost", "-addext", "subjectAltName=DNS:localhost"]
    request = [installed("openssl"), "req", "-x509", "-newkey", "rsa:2048", "-nodes", *names]
    subprocess.run([*request, "-out", certificate, "-keyout", key], check=True, capture_output=True)
    (server,) = re.findall(r"```nginx\n(.*?)```", (ROOT / "docs/server.md").read_text(), re.DOTALL)
    server = server.replace("listen 443", f"listen 127.0.0.1:{port}").replace(":8000", f":{site.port}")
    server = server.replace("/etc/ssl/npcoder", str(site.folder))
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    scratch = "".join(f"{kind}_temp_path {kind};" for kind in kinds)
    main = "daemon off; master_process off; pid nginx.pid; events {}"
    (site.folder / "nginx.conf").write_text(f"{main} http {{ access_log off; {scratch} {server} }}")
    site.start(installed("nginx"), "-p", site.folder, "-c", "nginx.conf", "-e", "stderr")
    wait_for(lambda: is_listening(port))
    return str(certificate)


def test_the_services_work_together_behind_tls(tmp_path, postgresql):
    tls_port = free_port()
    url = f"https://localhost:{tls_port}"
    found = services(SETTINGS | {"NPCODER_URL": url})
    user, database, password = (
        found["db"]["environment"][f"POSTGRES_{n}"] for n in ("USER", "DB", "PASSWORD")
    )
    postgresql.execute(f"CREATE USER {user} PASSWORD '{password}'")
    postgresql.execute(f"CREATE DATABASE {database} OWNER {user}")

    with closing(Redis(found["redis"]["command"])) as redis, Site(tmp_path) as site:
        # All that differs from the containers: addresses, and the folder that each has at /data.
        places = {"@db:": "@127.0.0.1:", "//redis:": "//127.0.0.1:", "0.0.0.0": "127.0.0.1"}
        places |= {"5432": str(postgresql.port), "6379": str(redis.port), "8000": str(site.port)}

        def here(text):
            return re.sub("|".join(map(re.escape, places)), lambda match: places[match[0]], text)

        def environment_of(name):
            named = found[name].get("environment", {})
            own = {
                key: here(value) if key in ("DATABASE_URL", "REDIS_URL") else value
                for key, value in named.items()
            }
            path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
            return site.environment | own | {"NPCODER_HOME": str(tmp_path / name), "PATH": path}

        def is_healthy(name):
            form, *words = map(here, found[name]["healthcheck"]["test"])
            command = ["sh", "-c", *words] if form == "CMD-SHELL" else words
            return subprocess.run(command, env=environment_of(name), capture_output=True).returncode == 0

        assert is_healthy("db") and is_healthy("redis")
        for name in ("web", "worker"):
            assert not is_healthy(name)
            site.start(*map(here, found[name]["command"]), env=environment_of(name))
            wait_for(lambda name=name: is_healthy(name))
        site.environment = environment_of("web")
        checks = site.start(sys.executable, ROOT / "manage.py", "check", "--deploy", "--fail-level=WARNING")

        assert f"{url}/link/" in site.log.read_text()
        assert requests.get(site.url, allow_redirects=False).headers["Location"] == f"{url}/"
        certificate = start_proxy(site, tls_port)
        sign_in = requests.get(url, verify=certificate)
        assert sign_in.ok and "Secure" in sign_in.headers["Set-Cookie"]
        assert "max-age" in sign_in.headers["Strict-Transport-Security"]

        lead = site.person()
        job = site.ask("start('probe', refuses='Not yet.')")
        site.job(job, status="failed")
        retry = f"{url}/api/projects/study/jobs/{job}/retry/"
        assert (
            lead.post(retry, headers={"Origin": "https://example.org"}, verify=certificate).status_code == 403
        )
        assert lead.post(retry, headers={"Origin": url}, verify=certificate).ok
        site.job(job, status="done")
        assert checks.wait() == 0
