import pytest

from annotator.models import Project
from tests.coding.screen import Screen, sign_in


@pytest.fixture
def open_essay(live_server, transactional_db, new_page):
    """Opens the coding page as a member of the cast, in a new browser or in a given tab."""

    def open_as(client, essay, *, page=None, anchor="", **options):
        page = page or new_page(**options)
        sign_in(page, live_server.url, client.session.session_key)
        return Screen(page, f"{live_server.url}/projects/study/code/{essay.key}/{anchor}")

    return open_as


@pytest.fixture
def screen(open_essay, coder, essay):
    return open_essay(coder, essay)


@pytest.fixture
def hidden_articles(project):
    Project.objects.update(hide_articles=True)


@pytest.fixture
def read():
    """What the API sends a person for an essay."""
    return lambda client, essay: client.get(f"/api/projects/study/essays/{essay.key}/").json()


@pytest.fixture
def code_word():
    def put(client, essay, offset, **body):
        url = f"/api/projects/study/essays/{essay.key}/words/{offset}/coding/"
        sent = {"revision": 0, "is_target": True, "values": {}, **body}
        return client.put(url, sent, content_type="application/json")

    return put
