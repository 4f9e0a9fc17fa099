"""The coding page in Chromium."""

import re

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from annotator.models import Coding, Essay, Phrase, Purpose
from annotator.models.assignments import Assignment
from tests.coding.screen import own_codings
from tests.support.study import JUDGED, add_essay, code, targets


def test_an_essay_is_coded_by_keys(screen, project, coder):
    following = add_essay(project, "[Bees] hum.")
    screen.press("a n 1 Enter")
    screen.expect_phrase("the station")
    screen.press("c p v a")
    screen.expect_text("Verb type is none exactly when Case is acc_p or neither.")
    screen.press("Enter m u Enter")
    screen.expect_text("Every phrase in this essay is coded.")
    screen.press("Enter")
    screen.page.wait_for_url(f"**/code/{following.key}/*")
    dog, station, luck = (own_codings(coder)[noun] for noun in ("dog", "station", "luck"))
    assert (dog.values["animacy"], dog.values["premod_a"], dog.values["form"]) == ("non_human", "yes", "IA")
    assert set(dog.values) - set(dog.accepted) == {"animacy", "premod_a"}
    assert (station.values["verb_type"], luck.values["noun_count"]) == ("none", "uncountable")
    assert dog.done and station.done and luck.done


def test_moving_flagging_and_undoing(screen, coder):
    screen.press("j q")
    screen.page.keyboard.type("ask x")
    screen.press("Enter k Enter Enter")
    screen.expect_phrase("luck")
    screen.press("u")
    screen.expect_phrase("the station")
    screen.press("g")
    screen.expect_phrase("luck")
    expect(screen.page.locator("#essay .flagged")).to_have_text("station")
    expect(screen.page.locator("#essay .done")).to_have_text("dog")
    screen.expect_saved()
    station = own_codings(coder)["station"]
    assert (station.flagged, station.note, station.values) == (True, "ask x", {})


def test_suggestions_doubts_choices_and_mentions_look_different(open_essay, project, coder):
    essay = add_essay(project, "{My dog} saw [a cat]. [The dog] ran to [a dog].")
    Phrase.objects.update(suggested={"animacy": ["human", 0.3], "noun_count": ["countable", 0.9]})
    screen = open_essay(coder, essay, anchor=f"#phrase-{targets(essay)[1].key}")
    screen.expect_phrase("The dog")
    expect(screen.page.locator("#essay .mention")).to_have_count(1)
    expect(screen.level("animacy", "human")).to_have_class(re.compile("offered doubtful"))
    expect(screen.level("noun_count", "countable")).to_have_class(re.compile(r"offered\s*$"))
    expect(screen.page.locator("#spoken")).to_contain_text("Animacy: human, doubtful.")
    screen.press("a n d")
    expect(screen.level("animacy", "non_human")).to_have_class(re.compile("chosen"))
    for words in ("Is it referential at all?", "A kind, or its members in general", "make honey"):
        expect(screen.page.locator("#chooser").get_by_text(words)).to_be_visible()


def test_one_field_at_a_time(screen, coder):
    screen.press(". a g h Backspace p Enter")
    screen.expect_text("That was the last phrase for Animacy.")
    screen.expect_saved()
    assert {noun: coding.values for noun, coding in own_codings(coder).items()} == {
        "dog": {"animacy": "group"},
        "station": {"animacy": "place_time"},
        "luck": {"animacy": "abstract"},
    }


def test_the_mouse_does_everything(screen, coder):
    def click(name):
        screen.page.get_by_role("button", name=name).click()

    screen.level("animacy", "human").click()
    screen.page.get_by_role("checkbox", name="Noun before").click()
    screen.press("Enter")  # the click left the keys working
    click("Not a target")
    click("Another reason")
    screen.click_word("bus")
    screen.expect_text("After a possessive")
    click("Restore")
    click("Accept")
    click("Add a phrase")
    screen.click_word("brought")
    screen.click_word("luck")
    click("Finish")
    screen.expect_saved()
    screen.reload()
    screen.click_word("brought")
    screen.expect_phrase("brought luck")
    codings = own_codings(coder)
    assert (codings["dog"].values["animacy"], codings["dog"].values["premod_n"]) == ("human", "yes")
    assert (codings["station"].is_target, codings["station"].reason) == (False, "other")
    assert codings["bus"].is_target and codings["bus"].done


def test_offsets_hold_with_emoji_and_crlf(open_essay, project, coder):
    essay = add_essay(project, "👩‍👩‍👧 Hi 𝒳!\r\n\r\n😀 I saw [a dog] 🎉 near cafe\u0301s.\r\n[Luck] came.")
    screen = open_essay(coder, essay)
    assert "".join(screen.page.locator("#essay .current").all_text_contents()) == "a dog"
    screen.press("z ArrowDown ArrowDown ArrowLeft Enter + ArrowRight ArrowRight Enter Enter")
    screen.expect_saved()
    spans = {essay.body.text[coding.start : coding.end] for coding in own_codings(coder).values()}
    assert spans == {"saw a dog 🎉 near", "cafe\u0301s"}
    screen.press("u")
    screen.expect_saved()
    assert not Coding.objects.get(phrase__added=True).is_target


def test_a_double_spaced_sentence_is_one_paragraph(open_essay, project, coder):
    screen = open_essay(coder, add_essay(project, "I saw [a\n\ndog] run.\n\nit was [fun]."))
    expect(screen.page.locator("#essay p")).to_have_text(["I saw a dog run.", "it was fun."])


def test_keys_work_on_other_layouts_and_not_during_composition(screen, coder):
    def key(character, code, **more):
        screen.page.dispatch_event("#panel", "keydown", {"key": character, "code": code, **more})

    key("ф", "KeyA")  # Russian
    key("р", "KeyH")
    key("é", "Digit2")  # French
    key("M", "Semicolon")  # French, with Caps Lock
    key("u", "KeyU")
    key("Enter", "Enter", isComposing=True)
    key("Enter", "Enter", repeat=True)
    key("1", "Digit1", ctrlKey=True)
    screen.expect_saved()
    assert Coding.objects.get().values == {"animacy": "human", "premod_n": "yes", "noun_count": "uncountable"}
    key("?", "Minus", shiftKey=True)  # German
    expect(screen.page.get_by_role("dialog", name="Keys and marks")).to_be_visible()


def test_practice_starts_empty_and_shows_the_key(open_essay, lead, coder, essay):
    for phrase in targets(essay):
        code(lead, phrase, animacy="non_human")
    Essay.objects.update(is_answer_key=True)
    Assignment.objects.create(essay=essay, coder=coder.user, purpose=Purpose.PRACTICE)
    screen = open_essay(coder, essay)
    screen.press("Enter c h a s s Enter")
    screen.expect_text("The answer key has Animacy: non_human.")
    screen.press("Enter")
    screen.expect_phrase("the station")
    screen.reload()
    screen.click_word("dog")
    screen.expect_text("The answer key has Animacy: non_human.")
    coding = own_codings(coder)["dog"]
    assert (coding.purpose, coding.done, set(coding.accepted) & set(JUDGED)) == ("practice", True, set())


def test_hidden_articles_leave_the_same_slot(open_essay, hidden_articles, coder, essay):
    screen = open_essay(coder, essay)
    for noun in ("dog", "station", "luck"):
        screen.expect_phrase(f"▢ {noun}")
        screen.press("Enter")
    expect(screen.page.locator("[data-field=form]")).to_have_count(0)
    screen.expect_saved()
    forms = {noun: (c.values["form"], c.done) for noun, c in own_codings(coder).items()}
    assert forms == {"dog": ("IA", True), "station": ("DA", True), "luck": ("ZA", True)}


def test_a_new_field_brings_a_coded_phrase_up_again(open_essay, project, coder, essay):
    code(coder, targets(essay)[0], animacy="human")
    levels = [{"id": f"l{key}", "key": key} for key in "abcdefghijklmnopqrstuvwx"]
    new = {"id": "sense", "label": "Sense", "fill": "judged", "key": "7", "reference": "la", "levels": levels}
    project.scheme_data["fields"] += (
        new | {"name": "sense", "levels": [v | {"name": v["id"]} for v in levels]},
    )
    project.save()
    screen = open_essay(coder, essay)
    screen.expect_phrase("a dog")
    assert screen.page.locator(".coding-scroll").evaluate("box => box.scrollHeight <= box.clientHeight")
    screen.press("7 x")
    expect(screen.level("sense", "lx")).to_be_visible()
    screen.expect_saved()
    coding = Coding.objects.get()
    assert (coding.values["sense"], coding.values["animacy"], coding.done) == ("lx", "human", True)


def test_the_fields_fit_a_laptop_and_axe_finds_nothing_serious(open_essay, lead, essay, live_server):
    def serious():
        found = (
            Axe().run(page, options={"preload": False, "resultTypes": ["violations"]}).response["violations"]
        )
        return [(v["id"], v["nodes"][0]["html"]) for v in found if v["impact"] in ("serious", "critical")]

    # 650 is what a browser's own bars leave of 768.
    screen = open_essay(lead, essay, viewport={"width": 1366, "height": 650})
    page = screen.page
    assert page.locator(".coding-scroll").evaluate("box => box.scrollHeight <= box.clientHeight")
    screen.press("Enter a h")
    assert serious() == []
    page.emulate_media(color_scheme="dark")
    assert serious() == []
    for keys in (". d", "?"):
        screen.press(keys)
        assert serious() == []
    screen.expect_saved()
    for path in ("code", "guidelines", "settings"):
        page.goto(f"{live_server.url}/projects/study/{path}/")
        assert serious() == []
