from dataclasses import replace

import pandas as pd
import pytest
from lxml import etree
from playwright.sync_api import expect

from analysis.report import (
    Chart,
    Findings,
    KeyFigure,
    KeyFigures,
    Note,
    Paragraph,
    Quotation,
    Quotations,
    Report,
    Section,
    Table,
    render,
)
from analysis.report_policy import content_security_policy

ADDRESS = "http://127.0.0.1/report.html"  # answered by the test, never by a server
COUNTS = pd.DataFrame({"form": ["DA", "IA"], "n": [3, 5]})
AWKWARD = [
    "</script><img src=x>",
    "<!--<script>",
    "a\"b'c",
    '\\"+warn(1)+"',
    "ends in \\",
    "a.b[0]",
    "{{ 7*7 }}",
    "constructor",
    "__proto__",
    "if",
]


def bars(data=COUNTS, label="form"):
    names = {"field": label, "type": "nominal"}
    encoding = {
        "y": {**names, "sort": list(data[label])},
        "x": {"field": "n", "type": "quantitative"},
        "color": {**names, "scale": {"domain": list(data[label])}},
    }
    return Chart({"mark": "bar", "encoding": encoding}, data, "Forms")


@pytest.fixture
def show(page):
    """Serves a report under its header policy, and fails on any error or further request."""
    problems = []
    page.on("pageerror", lambda error: problems.append(error))
    page.on("console", lambda message: message.type == "error" and problems.append(message.text))
    page.on("request", lambda request: request.url != ADDRESS and problems.append(request.url))

    def show(*blocks, banner=""):
        html = render(Report("Report", banner, [Section("Results", blocks)]))
        headers = {"Content-Security-Policy": content_security_policy(html), "Content-Type": "text/html"}
        page.route("**/*", lambda route: route.fulfill(body=html, headers=headers))
        page.goto(ADDRESS)

    yield show
    assert problems == []


def downloaded(page, label):
    with page.expect_download() as download:
        page.get_by_text(label, exact=True).click()
    assert download.value.suggested_filename == f"forms.{label.lower()}"
    return download.value.path().read_bytes()


def test_a_chart_has_tooltips_and_downloads(page, show):
    show(bars())
    page.locator(".mark-rect.role-mark path").last.hover()
    expect(page.locator("#tooltip")).to_contain_text("formIA")
    assert "IA" in list(etree.fromstring(downloaded(page, "SVG")).itertext())
    assert downloaded(page, "PNG").startswith(b"\x89PNG")
    assert downloaded(page, "CSV").split() == [b"form,n", b"DA,3", b"IA,5"]


def test_a_chart_is_drawn_when_scrolled_to_and_the_banner_stays_in_view(page, show):
    show(bars(), *[Paragraph("Text")] * 100, bars(), banner="Trial run")
    first, last = page.locator(".chart").all()
    expect(first).to_have_attribute("data-state", "drawn")
    expect(last.locator("svg")).to_have_count(0)
    last.scroll_into_view_if_needed()
    expect(last).to_have_attribute("data-state", "drawn")
    expect(page.get_by_text("Trial run")).to_be_in_viewport()


def test_a_chart_follows_light_and_dark(page, show):
    show(bars())
    for scheme, ink in [("dark", "rgb(230, 228, 223)"), ("light", "rgb(34, 39, 43)")]:
        page.emulate_media(color_scheme=scheme)
        expect(page.locator(".plot text").first).to_have_css("fill", ink)


def test_a_narrow_screen_does_not_scroll_sideways(page, show):
    page.set_viewport_size({"width": 360, "height": 700})
    show(bars(), Table(pd.DataFrame([range(30)]), "Wide"))
    expect(page.locator(".chart")).to_have_attribute("data-state", "drawn")
    assert page.locator("html").evaluate("html => html.scrollWidth") <= 360


def test_labels_and_column_names_stay_text_in_charts(page, show):
    show(*(bars(pd.DataFrame({name: AWKWARD, "n": 1}), name) for name in AWKWARD))
    for chart in page.locator(".chart").all():
        chart.scroll_into_view_if_needed()
        expect(chart.locator(".mark-rect.role-mark path")).to_have_count(len(AWKWARD))
        labels = chart.locator(".role-legend-label text").all_text_contents()
        assert [label.removesuffix("\N{WORD JOINER}") for label in labels] == AWKWARD
        chart.locator(".mark-rect.role-mark path").first.hover()
        expect(page.locator("#tooltip dd").last).to_have_text(AWKWARD[0])


def test_text_stays_text_in_every_block(page, show):
    text = " ".join(AWKWARD)
    show(
        Paragraph(text),
        Findings([text]),
        Note(text),
        KeyFigures([KeyFigure(text, text, text)]),
        Table(pd.DataFrame({text: [text]}), text, note=text),
        Quotations([Quotation(text, text, text, text)], text),
        Section(text, []),
        banner=text,
    )
    assert page.locator("body").text_content().count(text) == 18
    expect(page.locator("img, script")).to_have_count(0)


def test_links_lead_somewhere_only_inside_a_frame_that_names_an_address(page):
    blocks = [replace(bars(), links=["form=DA", "form=IA"]), Table(COUNTS, "Forms", links={"n": ["", "n=5"]})]
    pages = {
        ADDRESS: render(Report("Report", "", [Section("Results", blocks)]), {"tables.xlsx": b"cells"}),
        "http://127.0.0.1/": '<iframe src="report.html" data-links="/rows" width=900 height=700></iframe>',
    }
    page.route(
        "**/*", lambda route: route.fulfill(body=pages.get(route.request.url, ""), content_type="text/html")
    )
    page.goto(ADDRESS)
    expect(page.locator(".chart")).to_have_attribute("data-state", "drawn")
    expect(page.locator("td a")).to_have_count(0)
    with page.expect_download() as download:
        page.get_by_text("tables.xlsx").click()
    assert download.value.path().read_bytes() == b"cells"

    for target, query in ((".mark-rect.role-mark path", "form=IA"), ("td a", "n=5")):
        page.goto("http://127.0.0.1/")
        page.frame_locator("iframe").locator(target).last.click()
        expect(page).to_have_url(f"http://127.0.0.1/rows?{query}")
