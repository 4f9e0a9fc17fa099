from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.coding.screen import sign_in
from tests.support.concordance import PAGE
from tests.support.study import code, targets


def serious_faults(page):
    found = Axe().run(page, options={"preload": False, "resultTypes": ["violations"]}).response["violations"]
    return [(v["id"], v["nodes"][0]["html"]) for v in found if v["impact"] in ("serious", "critical")]


def test_a_coder_filters_changes_undoes_and_opens_a_line(live_server, transactional_db, page, coder, essays):
    code(coder, targets(essays[0])[0], animacy="human")
    sign_in(page, live_server.url, coder.session.session_key)
    page.goto(live_server.url + PAGE)
    page.get_by_text("Filters and columns").click()
    assert serious_faults(page) == []
    page.locator("select[name=form]").select_option("DA")
    page.get_by_role("button", name="Apply").click()
    expect(page).to_have_url(f"{live_server.url}{PAGE}?view=own&form=DA")
    page.get_by_role("link", name="Noun phrase", exact=True).click()
    expect(page.locator("tbody .phrase")).to_have_text(["the dog", "the morning", "the station"])
    expect(page.locator("tbody .phrase b")).to_have_text(["dog", "morning", "station"])

    expect(page.get_by_role("button", name="Preview")).to_be_disabled()
    page.get_by_label("Select the dog").click()
    page.get_by_label("Select the station").click(modifiers=["Shift"])
    page.get_by_label("Select the dog").click()
    expect(page.locator("[data-count]")).to_have_text("2 selected")
    page.get_by_label("The value to give them").select_option("animacy=place_time")
    page.get_by_role("button", name="Preview").click()
    page.get_by_role("button", name="Change 2").click()
    expect(page.locator("tbody tr", has_text="place_time")).to_have_count(2)
    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_text("Undone in 2 noun phrases")).to_be_visible()
    expect(page.locator("tbody tr", has_text="place_time")).to_have_count(0)

    page.get_by_role("link", name="the morning").click()
    page.wait_for_url(f"**/code/{essays[0].key}/#phrase-{targets(essays[0])[3].key}")
