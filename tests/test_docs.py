"""The manual keeps up with the product."""

import re
from pathlib import Path

import click
import pytest

from annotator.site.cli import main

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), flags=re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"


def test_the_readme_lists_every_page():
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in PAGES[0].read_text()] == []


def test_every_command_is_listed():
    context, listed = click.Context(main), (ROOT / "docs/reference.md").read_text()
    shown = [name for name in main.list_commands(context) if not main.get_command(context, name).hidden]
    assert [name for name in shown if f"`npcoder {name}" not in listed] == []


def test_every_setting_is_listed():
    source = "".join(file.read_text() for file in ROOT.glob("annotator/**/*.py"))
    settings = set(re.findall(r'"(NPCODER_[A-Z_]+)"', source))
    assert settings - set(re.findall(r"`(NPCODER_[A-Z_]+)`", (ROOT / "docs/server.md").read_text())) == set()
