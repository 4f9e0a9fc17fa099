import os
import signal
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import requests

from tests.support.services import wait_for
from tests.support.site import Site, is_running, side_processes


@pytest.fixture
def site(tmp_path):
    with Site(tmp_path) as site:
        site.web = site.serve("--no-worker")
        site.lead, site.project = site.person(), f"{site.url}/projects/study"
        site.keys = site.ask("phrases(3)")
        yield site


def test_heavy_pages_work_without_pandas_in_the_web_process(site):
    for person in (site.lead, site.person("second", "ADJUDICATOR")):
        assert site.save(person, site.keys[0]).ok
    assert site.lead.get(f"{site.project}/agreement/").ok
    assert site.lead.post(f"{site.project}/datasets/").ok
    assert site.lead.get(f"{site.project}/datasets/1.csv").text.count("a dog") >= 1
    assert "pandas" not in Path(f"/proc/{site.web.pid}/maps").read_text()

    download = f"{site.project}/codes.csv"
    assert site.person("third", "CODER").get(download).status_code == 403
    assert requests.get(download, allow_redirects=False).status_code == 302


def test_a_side_process_that_dies_costs_one_page(site):
    download = f"{site.project}/codes.csv"
    assert site.lead.get(f"{site.project}/").ok
    (side,) = wait_for(lambda: side_processes(site.web.pid))
    os.kill(side, signal.SIGSTOP)
    scratch = Path(Path(f"/proc/{side}/cmdline").read_text().split("\0")[-2])
    with ThreadPoolExecutor() as pool:
        asked = pool.submit(site.lead.get, download)
        wait_for((scratch / "request").exists)
        assert site.save(site.person("coder", "CODER"), site.keys[0]).ok
        os.kill(side, signal.SIGKILL)
    assert asked.result().status_code == 503 and "cut off" in asked.result().text
    assert not scratch.exists()
    assert site.lead.get(download).ok


def test_side_processes_die_with_the_server(site):
    assert site.lead.get(f"{site.project}/codes.csv").ok
    (side,) = side_processes(site.web.pid)
    site.web.kill()
    assert wait_for(lambda: not is_running(side))
