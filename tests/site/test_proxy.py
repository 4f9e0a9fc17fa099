import threading
from contextlib import contextmanager

import pytest
import requests
import waitress

from analysis.errors import Refusal
from annotator.site.server import proxy_options

FORWARDED = {"X-Forwarded-For": "198.51.100.1, 192.0.2.7", "X-Forwarded-Proto": "https"}


def echo(environ, start_response):
    start_response("200 OK", [])
    return [f"{environ['wsgi.url_scheme']} {environ['REMOTE_ADDR']}".encode()]


@contextmanager
def echoing():
    server = waitress.create_server(echo, host="127.0.0.1", port=0, threads=1, **proxy_options())
    threading.Thread(target=server.run, daemon=True).start()
    yield f"http://127.0.0.1:{server.effective_port}"
    server.trigger.pull_trigger(server.close)


@pytest.mark.parametrize(
    ("proxy", "seen"),
    [("127.0.0.1", "https 192.0.2.7"), ("127.0.0.2", "http 127.0.0.1"), ("", "http 127.0.0.1")],
)
def test_only_the_trusted_proxy_says_who_the_client_is(monkeypatch, proxy, seen):
    monkeypatch.setenv("NPCODER_TRUSTED_PROXY", proxy)
    with echoing() as url:
        assert requests.get(url, headers=FORWARDED).text == seen


@pytest.mark.parametrize("url", ["https://lab.example.org", "lab.example.org", "http://example.org/npcoder"])
def test_an_address_that_cannot_work_is_refused_at_the_start(monkeypatch, url):
    monkeypatch.setenv("NPCODER_URL", url)
    with pytest.raises(Refusal, match="NPCODER_URL"):
        proxy_options()
