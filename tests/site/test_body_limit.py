import socket
import threading
from contextlib import closing
from http.client import HTTPConnection

import pytest
from django.db import connections
from django.test import Client

from annotator.site.body_limit import REQUEST_BYTES, TOO_LARGE, UPLOAD_BYTES
from annotator.site.server import web_server

pytestmark = pytest.mark.django_db(transaction=True)
IMPORT = "/projects/study/import/"


def measure(environ, start_response):
    start_response("200 OK", [])
    return [b"%d" % len(environ["wsgi.input"].read())]


@pytest.fixture
def post(settings):
    def run():
        server.run()
        connections.close_all()

    def post(client, path, size, body=None, **headers):
        cookie = client.cookies.get(settings.SESSION_COOKIE_NAME)
        headers |= {"Content-Length": size} if size else {}
        headers |= {"Cookie": f"{cookie.key}={cookie.value}"} if cookie else {}
        with closing(HTTPConnection(*listener.getsockname(), timeout=20)) as connection:
            connection.request("POST", path, body, headers)
            answer = connection.getresponse()
            return answer.status, answer.read().decode()

    listener = socket.create_server(("127.0.0.1", 0))
    server = web_server(measure, listener, {})
    (thread := threading.Thread(target=run, daemon=True)).start()
    yield post
    server.trigger.pull_trigger(server.close)
    thread.join(20)


def test_a_large_request_is_refused_before_its_body_is_sent(post, lead, coder, outsider):
    for client, path, size in [
        (Client(), IMPORT, REQUEST_BYTES),
        (coder, IMPORT, REQUEST_BYTES),
        (outsider, IMPORT, REQUEST_BYTES),
        (lead, "/projects/study/settings/", REQUEST_BYTES),
        (lead, "/nowhere", REQUEST_BYTES),
        (lead, IMPORT, UPLOAD_BYTES),
    ]:
        status, text = post(client, path, size, Expect="100-continue")
        assert (status, TOO_LARGE in text) == (413, True)


def test_a_body_of_unstated_size_is_refused_at_the_limit(post):
    opening = b"%x\r\n" % (2 * REQUEST_BYTES)
    body = opening.ljust(REQUEST_BYTES, b"a")
    assert post(Client(), IMPORT, None, body, **{"Transfer-Encoding": "chunked"})[0] == 413


def test_only_a_leads_upload_may_be_large(post, lead):
    size = 2 * REQUEST_BYTES
    assert post(lead, IMPORT, size, b"a" * size) == (200, str(size))
    assert post(Client(), IMPORT, 1000, b"a" * 1000) == (200, "1000")
    lead.user.set_password("another")  # which ends the session
    lead.user.save()
    assert post(lead, IMPORT, size)[0] == 413
