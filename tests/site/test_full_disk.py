"""The data folder lies on a small file system, which only this test's processes can see."""

import shutil
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest

from tests.support.site import Site


@pytest.fixture
def site(tmp_path):
    if not (shutil.which("unshare") and shutil.which("nsenter")):
        pytest.skip("Not installed: unshare and nsenter")
    (home := tmp_path / "home").mkdir()
    mount = ["sh", "-c", 'mount -t tmpfs -o size=24m tmpfs "$0" && echo mounted && cat', home]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(["unshare", "--map-root-user", "--mount", *mount], **pipes) as holder:
        if not holder.stdout.readline():
            pytest.skip("This system does not let a test mount a file system of its own")
        enter = ["nsenter", f"--target={holder.pid}", "--user", "--mount", "--preserve-credentials"]
        with Site(tmp_path, prefix=enter) as site:
            site.filler = Path(f"/proc/{holder.pid}/root{home}/filler")
            yield site


def fill(site):
    with suppress(OSError), site.filler.open("wb", buffering=0) as filler:
        while True:
            filler.write(bytes(1 << 16))


def test_a_full_disk_gives_a_sentence_everywhere_and_damages_nothing(site):
    site.serve("--no-worker")
    lead, phrases = site.person(), site.ask("phrases(30)")
    job = site.ask("start('probe', writes=40_000_000)")
    assert site.save(lead, phrases[0]).ok
    fill(site)

    refused = site.save(lead, phrases[1])
    assert (refused.status_code, refused.json()["code"]) == (507, "disk_full")
    page = lead.post(f"{site.url}/projects/study/jobs/{job}/cancel/")
    assert page.status_code == 507 and "is full" in page.text
    assert "is full" in site.command("backup", site.home / "backup.zip", succeeds=False)
    assert [path.name for path in site.filler.parent.glob("*backup.zip*")] == []
    assert site.ask("Coding.objects.count()") == 1

    site.filler.unlink()
    assert site.save(lead, phrases[1]).ok
    site.worker()
    assert "is full" in site.job(job, status="failed")["error"]
    assert site.save(lead, phrases[2]).ok

    site.stop()
    fill(site)
    assert "is full" in site.command("serve", "--port", 0, succeeds=False)
    site.filler.unlink()
    assert site.ask("Coding.objects.count()") == 3
    assert site.ask("connection.cursor().execute('PRAGMA integrity_check').fetchall()") == [["ok"]]
