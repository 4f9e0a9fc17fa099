import signal
import socket
import stat
import subprocess
import sys
from urllib.request import urlopen

import pytest
from playwright.sync_api import expect

from tests.support.server import environment, npcoder, serving, wait_for
from tests.support.site import children, is_running


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_stops_the_server_and_its_worker(tmp_path, how):
    with serving(tmp_path) as server:
        assert urlopen(f"{server.url}/healthz").status == 200
        (worker,) = wait_for(lambda: children(server.process.pid))
        assert server.stop(how) == 0
        assert not is_running(worker)
    for private in ("secret_key", "npcoder.sqlite3"):
        assert stat.S_IMODE((tmp_path / private).stat().st_mode) == 0o600


def test_a_second_server_on_one_folder_is_refused(tmp_path):
    with serving(tmp_path):
        assert "already serving" in npcoder(tmp_path, "serve", "--port", 0, succeeds=False)


def test_a_port_in_use_gives_a_sentence(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "is in use" in npcoder(tmp_path, "serve", "--port", taken.getsockname()[1], succeeds=False)


def test_without_a_network_the_server_starts_and_an_import_says_why_it_cannot(tmp_path):
    (essays := tmp_path / "essays.csv").write_text("essay_id,l1,text\n1,Thai,I saw a dog.\n")
    with socket.socket() as deaf:  # as the proxy for everything, it refuses every connection
        deaf.bind(("127.0.0.1", 0))
        proxy = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        offline = {"https_proxy": proxy, "HTTPS_PROXY": proxy, "no_proxy": "", "NO_PROXY": ""}
        offline |= {"NPCODER_CACHE": str(tmp_path / "cache"), "NPCODER_MODEL": ""}
        with serving(tmp_path, **offline) as server:
            assert "could not be downloaded" in server.output
            assert urlopen(f"{server.url}/healthz").status == 200
        assert "could not be downloaded" in npcoder(
            tmp_path, "import", "A", essays, succeeds=False, **offline
        )


def test_the_web_process_loads_no_heavy_library(tmp_path):
    script = (
        "import sys, annotator.site.wsgi, annotator.site.server, annotator.site.urls; print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script], env=environment(tmp_path), text=True)
    assert not {"spacy", "pandas", "scipy", "sklearn"} & set(loaded.split())


def test_every_tab_of_the_demo_has_something_to_show(tmp_path, page):
    with serving(tmp_path, "--demo") as server:
        page.goto(server.links[0])
        page.get_by_role("button", name="Continue as Demo lead").click()
        page.get_by_role("link", name="Sample study").click()
        tabs = page.get_by_role("navigation", name="Project").get_by_role("link")
        expect(tabs.first).to_be_visible()
        for address in [tab.get_attribute("href") for tab in tabs.all()]:
            assert page.goto(server.url + address).ok
            expect(page.get_by_text("model-written samples").first).to_be_visible()
            assert page.locator(".empty:visible").count() == 0, address
