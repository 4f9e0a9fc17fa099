from base64 import b64decode

import lxml.html
import numpy as np
import pandas as pd
import pytest

from analysis.report import Report, Section, Table, format_number, render, vega
from analysis.report_policy import content_security_policy


def parsed(*blocks):
    return lxml.html.fromstring(render(Report("Report", sections=[Section("Results", blocks)])))


@pytest.mark.parametrize(
    ("value", "spec", "text"),
    [
        (np.nan, ".2f", "–"),
        (None, "p", "–"),
        (0.0004, "p", "< .001"),
        (0.0456, "p", ".046"),
        (1.0, "p", "> .999"),
        (-0.001, ".2f", "0.00"),
        (-0.123, "+.1%", "−12.3%"),
        (1200.0, ",d", "1,200"),
        (np.inf, ",d", "∞"),
    ],
)
def test_figures_are_printed_as_in_a_journal(value, spec, text):
    assert format_number(value, spec) == text


def test_a_table_shows_headings_and_rounds_but_downloads_in_full():
    data = pd.DataFrame({"level": ["=a", None], "n": [1200, 3], "p": [0.123456, np.nan]})
    page = parsed(Table(data, "Excess use", formats={"p": "p"}, headings={"level": "Level"}))

    assert page.xpath("//th/text()") == ["Level", "n", "p"]
    assert page.xpath("//td/text()") == ["=a", "1,200", ".123", "–", "3", "–"]
    [address] = page.xpath("//a[@download='excess-use.csv']/@href")
    assert b64decode(address.split(",")[1]).split() == [b"level,n,p", b"'=a,1200,0.123456", b",3,"]


def test_a_long_table_is_collapsed_and_says_what_it_leaves_to_the_download():
    page = parsed(Table(pd.DataFrame({"n": range(1500)}), "All"))
    assert len(page.xpath("//details//tbody/tr")) == 1000
    assert "The first 1,000 rows are shown" in page.text_content()


def test_the_contents_link_to_every_section():
    page = parsed(Section("Inner", []))
    assert [link[1:] for link in page.xpath("//nav//@href")] == page.xpath("//section/@id")


def test_a_report_without_charts_may_run_no_script():
    html = render(Report("Report"))
    assert "<script" not in html
    assert "script-src 'none'" in content_security_policy(html)


def test_a_page_without_a_policy_is_allowed_nothing():
    policy = content_security_policy("<script>alert(1)</script>")
    assert policy.startswith("default-src 'none'")
    assert "script-src" not in policy


def test_vega_is_bundled_once_and_kept(tmp_path, monkeypatch):
    monkeypatch.setattr(vega, "user_cache_path", lambda name: tmp_path / name)
    bundle = vega.javascript.__wrapped__()
    [stored] = (tmp_path / "npcoder").iterdir()
    assert stored.read_text(encoding="utf-8") == bundle
    stored.write_text("kept")
    assert vega.javascript.__wrapped__() == "kept"
