from playwright.sync_api import expect

from annotator.models import Coding, Phrase
from tests.support.study import add_essay, code, targets

SAW = 2  # the offset of a word that heads no candidate


def test_excluding_and_restoring_keep_the_codes(coder, essay):
    phrase = targets(essay)[0]
    excluded = code(coder, phrase, animacy="human", body={"is_target": False, "reason": "other"}).json()
    assert excluded["done"] and excluded["values"]["animacy"] == "human"
    assert code(coder, phrase, animacy="human").json()["reason"] == ""


def test_a_moved_boundary_is_the_coders_own(coder, second_coder, essay, read):
    code(coder, targets(essay)[0], body={"span": [6, 28]})
    code(coder, targets(essay)[0], animacy="human")
    assert read(coder, essay)["phrases"][0]["span"] == [6, 28]
    assert read(second_coder, essay)["phrases"][0]["span"] == [6, 11]


def test_an_added_phrase_is_invisible_to_other_coders(coder, second_coder, essay, read, code_word):
    before = read(second_coder, essay)
    code_word(coder, essay, SAW, span=[0, 5])
    assert read(second_coder, essay) == before
    assert code(second_coder, Phrase.objects.get(added=True)).status_code == 404
    assert second_coder.get(f"/api/projects/study/essays/{essay.key}/words/{SAW}/coding/").status_code == 404


def test_two_coders_who_add_one_head_share_a_phrase_and_cannot_tell(
    coder, second_coder, essay, read, code_word
):
    first = code_word(coder, essay, SAW, span=[0, 5])
    second = code_word(second_coder, essay, SAW + 1)
    assert (first.status_code, first.json()) == (second.status_code, second.json())
    assert Coding.objects.filter(phrase=Phrase.objects.get(added=True)).count() == 2
    assert [read(client, essay)["phrases"][0]["span"] for client in (coder, second_coder)] == [[0, 5], [2, 5]]


def test_a_head_must_be_a_word(coder, essay, code_word):
    assert {code_word(coder, essay, offset).json()["code"] for offset in (1, 900)} == {"no_word"}


def test_a_refused_addition_leaves_no_phrase(coder, essay, code_word):
    assert code_word(coder, essay, SAW, values={"animacy": "mineral"}).status_code == 400
    assert not Phrase.objects.filter(added=True).exists()


def test_added_and_restored_phrases_count_in_progress_until_taken_back(lead, coder, essay, code_word):
    def progress():
        listing = coder.get("/projects/study/code/")
        people = {person.name: person for person in lead.get("/projects/study/team/").context["board"].people}
        [(row, *_)], amount = listing.context["rows"], people["coder"].study
        assert (row.coded, row.due) == (amount.coded, amount.targets)
        return row.coded, row.due, listing.context["upcoming"]

    for phrase in essay.phrases.all():
        code(coder, phrase)
    assert progress() == (4, 4, None)
    code_word(coder, essay, SAW)
    assert progress() == (4, 5, essay)
    code_word(coder, essay, SAW, revision=1, is_target=False)
    assert progress() == (4, 4, None)


def test_the_page_shows_where_the_sample_ends_and_nothing_is_added_after_it(
    project, coder, open_essay, code_word
):
    essay = add_essay(project, "I saw [a dog] run. It had fleas.")
    project.essays.update(sampled_until=11)
    screen = open_essay(coder, essay)
    expect(screen.page.locator("#essay p").first).to_have_text("I saw a dog run.")
    expect(screen.page.locator("#essay p:first-child [data-beyond]")).to_contain_text(["run"])
    expect(screen.page.locator("#essay .sample-end + p")).to_have_text("It had fleas.")
    screen.press("+")
    screen.click_word("fleas")
    screen.expect_text("beyond the end of the sample")
    assert code_word(coder, essay, 24).json()["code"] == "beyond_sample"
    assert code_word(coder, essay, SAW).status_code == 200
