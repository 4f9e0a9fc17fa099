import signal
import socket
import stat
from pathlib import Path
from urllib.request import urlopen

import pytest
from playwright.sync_api import expect

from tests.support.server import npcoder, serving, wait_for


def children(process):
    threads = Path(f"/proc/{process.pid}/task")
    return [Path("/proc", pid) for file in threads.glob("*/children") for pid in file.read_text().split()]


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_stops_the_server_and_its_worker(tmp_path, how):
    with serving(tmp_path) as server:
        assert urlopen(f"{server.url}/healthz").status == 200
        (worker,) = wait_for(lambda: children(server.process))
        assert server.stop(how) == 0
        assert not worker.exists()
    for private in ("secret_key", "npcoder.sqlite3"):
        assert stat.S_IMODE((tmp_path / private).stat().st_mode) == 0o600


def test_a_second_server_on_one_folder_is_refused(tmp_path):
    with serving(tmp_path):
        assert "already serving" in npcoder(tmp_path, "serve", "--port", 0, succeeds=False)


def test_a_port_in_use_gives_a_sentence(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "is in use" in npcoder(tmp_path, "serve", "--port", taken.getsockname()[1], succeeds=False)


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
            assert page.locator(".empty").count() == 0, address
