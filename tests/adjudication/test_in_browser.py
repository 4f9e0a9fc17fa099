import pytest
from axe_playwright_python.sync_playwright import Axe
from django.conf import settings
from playwright.sync_api import expect

from tests.support.answers import answer, answer_all, decide, final
from tests.support.study import add_essay, targets


@pytest.fixture
def visit(live_server, transactional_db, page, lead):
    cookie = {"name": settings.SESSION_COOKIE_NAME, "value": lead.session.session_key, "url": live_server.url}
    page.context.add_cookies([cookie])
    return lambda path: page.goto(f"{live_server.url}/projects/study/{path}")


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def test_a_queue_is_settled_by_keys_across_essays_with_undo(visit, page, project, essay, coder, second_coder):
    later = add_essay(project, "😀 <b>[Bees]</b> hum.")
    (dog, station, luck), [bees] = targets(essay), targets(later)
    for client, level in [(coder, "human"), (second_coder, "non_human")]:
        answer_all(client, essay, [level, "place_time", "abstract"])
        answer_all(client, later, [level])
    answer(second_coder, dog, noun_count="uncountable", state={"note": "<i>Meat?</i>"})
    answer(second_coder, luck, state={"is_target": False, "reason": "other"})
    visit(f"adjudication/?essay={essay.key}")  # the queue’s own order is shuffled
    expect(page.locator("#left")).to_contain_text("3 to settle")
    expect(page.locator("#notes")).to_contain_text("<i>Meat?</i>")
    assert Axe().run(page, options={"preload": False}).response["violations"] == []
    press(page, "1 2 2")  # typed ahead of the saves
    expect(page.locator("#text .current")).to_have_text("Bees")
    assert (final(dog).values["noun_count"], final(dog).values["animacy"]) == ("countable", "non_human")
    assert not final(luck).is_target
    press(page, "Backspace")
    expect(page.locator("#words")).to_have_text("luck")
    expect(page.locator("#settled")).to_be_hidden()
    press(page, "1 o")
    expect(page.get_by_role("link", name="See the next step")).to_be_visible()
    expect(page.locator("#left")).to_have_text("Everything is settled · 3 decided")
    assert (final(luck).is_target, final(bees).values["animacy"], final(station).decision) == (
        True,
        "other",
        None,
    )


def test_a_changed_code_is_looked_at_again(visit, page, essay, lead, coder, second_coder):
    dog = targets(essay)[0]
    answer(coder, dog, animacy="human")
    answer(second_coder, dog, animacy="non_human")
    decide(lead, dog, values={"animacy": "human"})
    answer(coder, dog, animacy="group")
    visit("adjudication/")
    expect(page.locator("#look")).to_contain_text("coder changed Animacy after this was decided.")
    answer(coder, dog, animacy="other")  # while the page is open
    press(page, "Enter")
    expect(page.locator("#problem")).to_contain_text("A coder has just changed this phrase")
    expect(page.locator("#answers .changed")).to_have_text("other")
    press(page, "/")
    expect(page.locator("#note")).to_be_focused()
    page.keyboard.type("1 pet")
    press(page, "Enter Enter")
    expect(page.locator("#left")).to_contain_text("Everything is settled")
    dog.refresh_from_db()
    assert (dog.decision.values, dog.decision.note) == ({"animacy": "human"}, "1 pet")


def test_the_chart_of_agreement_over_time_is_drawn(visit, page, project, essay, coder, second_coder):
    for each in (essay, add_essay(project, "[Men], [pans] and [pots].")):
        answer_all(coder, each, ["human", "other", "other"])
        answer_all(second_coder, each, ["human", "human", "other"])
    visit("agreement/time/")
    expect(page.frame_locator("iframe").locator("figure.chart").first).to_have_attribute(
        "data-state", "drawn"
    )
