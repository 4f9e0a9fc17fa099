"""Spoils one value at a time in the links and forms that the pages themselves offer."""

from urllib.parse import parse_qs, quote, urljoin, urlsplit

import lxml.html
from django.urls import Resolver404, resolve

from tests.access.addresses import Address
from tests.access.world import MARKUP

TEXTS = ["", " ", "0", "-1", "9" * 18, "9" * 30, "9" * 5000, "1e999", "nan", "²", "a\0b", "a\r\nb: c", MARKUP]
TEXTS += ["İ😀%_\\", ["1", "1", "2"], [str(number) for number in range(1, 990)], ["1"] * 1001]
JSON = [
    None,
    True,
    -1,
    2**31,
    2**63,
    10**400,
    1.5,
    float("nan"),
    "",
    "\0",
    "\ud800",
    "9" * 5000,
    MARKUP,
    "1:2",
]
JSON += [
    [],
    [None],
    [[]],
    [10**30, 10**31],
    {},
    {"a": None},
    {"animacy": []},
    {"\ud800": "\ud800"},
    {"1": 10**30},
]
PARTS = ["0", "9" * 18, "9" * 30, "a\0b", "a\r\nb", "²", MARKUP]


def offered_by(page, url):
    """The requests that a page's links and forms make."""
    document = lxml.html.fromstring(page.content)
    for link in document.xpath("//a/@href[contains(., '?')]"):
        yield from _request(urljoin(url, link), "GET", {})
    for form in document.forms:
        values = {}
        for name, value in form.form_values():
            values.setdefault(name, []).append(value)
        for control in form.xpath(".//*[@name]"):
            name = control.get("name")
            if control.get("required") is not None and values.get(name, [""]) == [""]:
                values[name] = ["7"]
            if control.get("type") == "checkbox" and name not in values:
                values[name] = form.xpath(".//*[@name = $name]/@value", name=name)[:2]
            values.setdefault(name, [])
        values.pop("csrfmiddlewaretoken", None)
        yield from _request(urljoin(url, form.action or ""), form.method, values)


def _request(url, method, values):
    parts = urlsplit(url)
    try:
        found = resolve(parts.path)
    except Resolver404:
        return
    query, body = (
        parse_qs(parts.query) | (values if method == "GET" else {}),
        values if method != "GET" else {},
    )
    given = dict(found.captured_kwargs)
    if "slug" in found.kwargs:
        given["slug"] = found.kwargs["slug"]
    yield Address(found.view_name, None, method, given, query, body)


def spoilt(address):
    """For each place that takes a value, its name and the (URL, body) pairs with something odd there."""
    is_api = address.url().startswith("/api/")
    for name in address.parts.keys() - {"app_label"}:
        template = address.url(**{name: 123456789})
        yield f"<{name}>", [(template.replace("123456789", quote(odd)), address.body) for odd in PARTS]
    for name in {*address.query, *["page"] * (address.method == "GET")}:
        urls = [Address(**vars(address) | {"query": address.query | {name: odd}}).url() for odd in TEXTS]
        yield f"?{name}", [(url, address.body) for url in urls]
    for name in address.body:
        yield name, [(address.url(), address.body | {name: odd}) for odd in (JSON if is_api else TEXTS)]
    if address.method != "GET":
        yield "body", [(address.url(), odd) for odd in (JSON if is_api else [{}, {"": ""}])]
