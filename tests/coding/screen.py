from django.conf import settings
from playwright.sync_api import expect

from annotator.models import Coding


def sign_in(page, url, session_key):
    page.context.add_cookies([{"name": settings.SESSION_COOKIE_NAME, "value": session_key, "url": url}])


def own_codings(client):
    """By the head noun."""
    return {coding.phrase.lemma: coding for coding in Coding.objects.filter(coder=client.user)}


class Screen:
    """The coding page in one tab."""

    def __init__(self, page, address):
        self.page = page
        page.goto(address)
        self.wait()

    def wait(self):
        expect(self.page.locator("#save-state")).not_to_be_empty()

    def reload(self):
        self.page.reload()
        self.wait()

    def press(self, keys):
        for key in keys.split():
            self.page.keyboard.press(key)

    def click_word(self, word):
        self.page.locator("#essay").get_by_text(word, exact=True).first.click()

    def level(self, field, name):
        return self.page.locator(f"[data-field={field}] .chip").filter(
            has=self.page.get_by_role("radio", name=name, exact=True)
        )

    def expect_phrase(self, words):
        expect(self.page.locator("#phrase")).to_have_text(words)

    def expect_state(self, words):
        expect(self.page.locator("#save-state")).to_have_text(words)

    def expect_saved(self):
        self.expect_state("Saved")

    def expect_text(self, words):
        expect(self.page.locator("#remarks, #hint, #save-problems").get_by_text(words)).to_be_visible()
