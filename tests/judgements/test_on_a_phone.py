from playwright.sync_api import expect

from annotator.models.judgements import Answer
from tests.judgements.setting_up import links_for, new_study


def test_a_rater_shares_and_highlights_by_touch_and_by_keyboard(live_server, essays, lead, new_page):
    [link] = links_for(lead, new_study(lead, "l1", mode="share", asks_clues="on"), "R1")
    page = new_page(viewport={"width": 360, "height": 640}, has_touch=True, is_mobile=True)
    page.goto(live_server.url + link)
    for language in ("Chinese", "Japanese"):
        page.get_by_role("group", name=language).get_by_label("A little").tap()
    page.get_by_role("button", name="Begin").tap()

    page.get_by_role("button", name="saw").tap()
    page.keyboard.press("ArrowRight")
    page.keyboard.press("Space")
    page.get_by_label("Chinese").fill("30")
    expect(page.get_by_text("70% left.")).to_be_visible()
    page.locator("[type=range]").last.fill("70")
    assert page.evaluate("() => document.documentElement.scrollWidth") <= 360
    page.get_by_role("button", name="Save and go on").tap()
    expect(page.get_by_role("heading", name="2 of 4")).to_be_visible()
    answer = Answer.objects.get()
    assert (answer.weights, answer.clues) == ([30, 70], [3, 4])

    page.get_by_role("link", name="Back").tap()
    expect(page.get_by_role("button", pressed=True)).to_have_text(["saw", "a"])
    expect(page.get_by_label("Japanese")).to_have_value("70")
