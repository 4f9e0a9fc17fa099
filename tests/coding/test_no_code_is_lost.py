"""Saves in Chromium, when things go wrong."""

import sqlite3
import subprocess
import sys
from contextlib import closing

from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from annotator.models import Change, Coding
from tests.coding.screen import Screen, own_codings, sign_in
from tests.support.server import environment, serving
from tests.support.study import targets

SAVES = "**/coding/"
SEED = """
from annotator.site.boot import boot; boot()
from tests.support.cast import add_essay, create_project, person
project = create_project("Study", lead=None)
add_essay(project, "I saw [a dog] near [the station] with [luck].")
print(person("coder", project).session.session_key)
"""


def cut_off(page):
    page.context.route(SAVES, lambda route: route.abort())


def reconnect(page):
    page.context.unroute(SAVES)


def sign_in_by_form(context, address, client):
    client.user.set_password("a long password")
    client.user.save()
    tab = context.new_page()
    tab.goto(f"{address}/projects/study/guidelines/")
    tab.locator("[name=username]").fill(client.user.username)
    tab.locator("[name=password]").fill("a long password")
    tab.keyboard.press("Enter")
    tab.wait_for_url("**/projects/study/guidelines/")
    return tab


def test_the_next_phrase_does_not_wait_and_saved_waits_for_the_server(screen):
    held = []
    screen.page.route(SAVES, lambda route: held.append(route))
    with screen.page.expect_request(SAVES):
        screen.press("Enter")
    screen.expect_phrase("the station")
    screen.expect_state("Saving…")
    assert not Coding.objects.exists()
    held[0].continue_()
    screen.expect_saved()
    assert Coding.objects.get().done


def test_saves_survive_a_dropped_connection(screen, coder):
    screen.page.context.set_offline(True)
    screen.press("Enter Enter")
    screen.expect_state("No connection: 2 saves kept here")
    screen.page.context.set_offline(False)
    screen.expect_saved()
    assert set(own_codings(coder)) == {"dog", "station"}


def test_saves_and_repairs_survive_a_reload(screen, coder):
    cut_off(screen.page)
    screen.press("a h Enter + ArrowLeft ArrowLeft Enter ArrowLeft Enter a p")
    screen.reload()
    screen.click_word("near")
    screen.expect_phrase("dog near")
    screen.press("m u")
    screen.expect_state("No connection: 2 saves kept here")
    reconnect(screen.page)
    screen.expect_saved()
    codings = own_codings(coder)
    assert codings["dog"].values["animacy"] == "human"
    assert codings["near"].values == {"animacy": "place_time", "noun_count": "uncountable"}


def test_a_closed_tabs_saves_are_sent_from_the_list(screen, live_server):
    cut_off(screen.page)
    screen.press("Enter")
    tab = screen.page.context.new_page()
    screen.page.close()
    reconnect(tab)
    tab.goto(f"{live_server.url}/projects/study/code/")
    expect(tab.get_by_text("1 of 3")).to_be_visible()


def test_a_lost_answer_is_neither_stored_twice_nor_a_conflict(screen):
    def lose_answer(route):
        route.fetch()
        route.abort()

    screen.page.context.route(SAVES, lose_answer)
    screen.press("a h")
    screen.expect_state("No connection: 1 save kept here")
    screen.page.wait_for_event("requestfailed")
    assert Change.objects.count() == 1
    screen.press("a o")
    screen.page.wait_for_event("requestfailed")
    reconnect(screen.page)
    screen.expect_saved()
    assert [c.state["values"]["animacy"] for c in Change.objects.order_by("pk")] == ["human", "other"]


def test_saves_survive_an_expired_sign_in(screen, coder, live_server):
    Session.objects.all().delete()
    screen.press("Enter")
    screen.expect_text("You are no longer signed in.")
    sign_in_by_form(screen.page.context, live_server.url, coder)
    screen.expect_saved()
    assert set(own_codings(coder)) == {"dog"}


def test_the_next_person_neither_sends_nor_sees_them(screen, second_coder, essay, live_server):
    Session.objects.all().delete()
    screen.press("a h Enter")
    screen.expect_text("You are no longer signed in.")
    tab = sign_in_by_form(screen.page.context, live_server.url, second_coder)
    screen.page.wait_for_event("response", lambda response: "signed-in" in response.url and response.ok)
    screen.expect_state("Signed out: 1 save kept here")
    screen.page.close()
    other = Screen(tab, f"{live_server.url}/projects/study/code/{essay.key}/")
    other.expect_phrase("a dog")
    other.expect_saved()
    assert not Coding.objects.exists()
    assert "human" in tab.evaluate("JSON.stringify(localStorage)")  # still there for its owner


def test_a_second_tabs_stale_save_is_a_conflict_that_blocks_nothing(screen, open_essay, coder, essay):
    second = open_essay(coder, essay, page=screen.page.context.new_page())
    screen.press("a h Enter Enter")
    screen.expect_saved()
    second.press("a o Enter a p Enter Enter")
    second.expect_text("Animacy: other here, human there.")
    second.expect_state("2 saves refused")
    second.page.wait_for_function("() => localStorage.length === 2")
    assert (own_codings(coder)["dog"].values["animacy"], own_codings(coder)["luck"].done) == ("human", True)
    second.page.locator(".notice", has_text="a dog").get_by_text("Keep this version").click()
    second.expect_state("1 save refused")
    with second.page.expect_navigation():
        second.page.get_by_role("button", name="Keep the other version").click()
    second.expect_saved()
    animacy = {noun: coding.values["animacy"] for noun, coding in own_codings(coder).items()}
    assert animacy == {"dog": "other", "station": "abstract", "luck": "abstract"}


def test_a_value_outside_the_scheme_is_refused_and_blocks_nothing(screen, project, coder):
    animacy = next(field for field in project.scheme_data["fields"] if field["id"] == "animacy")
    animacy["levels"] = [level for level in animacy["levels"] if level["id"] != "ling"]
    project.save()
    screen.press("a l Enter Enter")
    screen.expect_text("“ling” is not a level of animacy.")
    screen.page.wait_for_function("() => localStorage.length === 1")
    assert set(own_codings(coder)) == {"station"}
    screen.reload()
    screen.click_word("dog")
    screen.press("a h")
    screen.expect_saved()
    assert own_codings(coder)["dog"].done


def test_a_server_error_on_one_save_blocks_no_other(screen, coder, essay):
    broken = f"**/phrases/{targets(essay)[0].key}/coding/"
    screen.page.route(broken, lambda route: route.fulfill(status=500, body="<h1>Error</h1>"))
    screen.press("Enter Enter")
    screen.expect_state("No connection: 1 save kept here")
    screen.page.wait_for_function("() => localStorage.length === 1")
    assert set(own_codings(coder)) == {"station"}


def test_saves_survive_a_server_restart(tmp_path, page):
    settings = environment(tmp_path, DJANGO_SETTINGS_MODULE="annotator.site.settings")
    session = subprocess.check_output([sys.executable, "-c", SEED], env=settings, text=True).strip()
    with serving(tmp_path) as server:
        sign_in(page, server.url, session)
        screen = Screen(page, f"{server.url}/projects/study/code/0/next/")
        screen.press("Enter")
        screen.expect_saved()
    screen.press("Enter Enter")
    screen.expect_state("No connection: 2 saves kept here")
    with serving(tmp_path, "--port", server.url.rpartition(":")[2]):
        screen.expect_saved()
    with closing(sqlite3.connect(tmp_path / "npcoder.sqlite3")) as database:
        assert database.execute("SELECT count(*) FROM annotator_coding WHERE done").fetchone() == (3,)
