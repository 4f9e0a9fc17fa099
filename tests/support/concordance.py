"""Uses the concordance as a person does, through its pages."""

import re
from html import unescape

from tests.support.study import read_rows

PAGE = "/projects/study/concordance/"


def rows(client, query=""):
    response = client.get(f"{PAGE}?{query}")
    assert response.status_code == 200, response.content.decode()[-600:]
    return [row for row, *_ in response.context["lines"]]


def found(client, query=""):
    return [row.words for row in rows(client, query)]


def exported(client, query=""):
    return read_rows(b"".join(client.get(f"{PAGE}lines.csv?{query}").streaming_content))


def preview(client, setting, query="", lines=None):
    chosen = {"line": [phrase.key for phrase in lines]} if lines else {"all": "on"}
    return client.post(f"{PAGE}preview/?{query}", {"setting": setting, **chosen})


def confirm(client, previewed):
    html = previewed.content.decode()
    action = unescape(re.search(r'action="([^"]*/change/[^"]*)"', html)[1])
    return client.post(action, dict(re.findall(r'name="(setting|seen)" value="([^"]*)"', html)), follow=True)


def undo(client, query=""):
    html = client.get(f"{PAGE}?{query}").content.decode()
    return client.post(unescape(re.search(r'action="([^"]*/undo/[^"]*)"', html)[1]), follow=True)
