import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotator.language.masking import MaskedText
from annotator.models import Coding, Phrase, Project, Role
from annotator.queries.hiding import shown_context
from annotator.queries.seats import Seat
from tests.support.answers import disputes
from tests.support.cast import person
from tests.support.concordance import found, rows
from tests.support.study import add_essay, code, targets


def pages(client, essay):
    paths = ["/projects/study/code/", f"/projects/study/code/{essay.key}/"]
    return "".join(client.get(path).text for path in [*paths, f"/api/projects/study/essays/{essay.key}/"])


@pytest.mark.parametrize("who", ["coder", "lead"])
def test_whoever_codes_is_not_told_the_writer(request, project, who):
    client = request.getfixturevalue(who)
    essay = add_essay(project, "I saw [a dog].", given_id="WE_JPN_017", proficiency="B1_2")
    clues = ["WE_JPN_017", "Japanese", "B1_2"]
    assert [clue for clue in clues if clue in pages(client, essay)] == []
    Project.objects.update(hide_writers=False)
    assert [clue for clue in clues if clue in pages(client, essay)] == clues


@pytest.mark.usefixtures("hidden_articles")
def test_essays_that_differ_only_in_articles_are_sent_alike(project, coder, read):
    def sent(marked, review):
        essay = add_essay(project, marked)
        essay.phrases.update(review=review)
        answers = [code(coder, phrase, form="IA").json() for phrase in targets(essay)]
        sheet = read(coder, essay)
        phrases = [phrase | {"id": 0, "receipt": len(phrase["receipt"])} for phrase in sheet["phrases"]]
        return answers, sheet | {"id": 0, "phrases": phrases}

    written = sent(
        '[The dogs] ate [an apple] in [the next two towns]. The rich like [the "old" cars].', "few_little"
    )
    assert written == sent('[Dogs] ate [a apple] in [next towns]. Rich like "[old" cars].', "")
    assert written == sent('[a dogs] ate [apple] in [the next towns]. Rich like ["old" cars].', "")
    assert "form" not in str(written)


@pytest.mark.parametrize(
    ("opening", "left"),
    [
        ("the boy's", ""),
        ("a women’s private", "private "),
        ("the old boys' long", "long "),
        ("the most", ""),
        ("the twenty-five", ""),
        ("a few more", ""),
        ("the most useful", "most useful "),
        ("a 'serious'", "'serious' "),
        ("a two-way", "two-way "),
    ],
)
def test_words_that_only_an_article_lets_into_a_target_are_cut(opening, left):
    text = f"See {opening} thing"
    assert MaskedText(text, [(4, text.index("thing"))]).text == f"See {left}thing"


def test_a_possessor_that_is_a_target_stays():
    assert MaskedText("See the boy's dog", [(4, 8), (4, 14)]).text == "See boy's dog"


@pytest.mark.usefixtures("hidden_articles")
def test_no_other_page_tells_what_the_coding_page_hides(project, coder, second_coder, code_word):
    judge = person("judge", project, Role.ADJUDICATOR)

    def sent(the, two, reason):
        marked = f"We saw {the}big and {the}small ones by [{the}{two}towns] and [{the}{two}old farms]"
        essay = add_essay(
            project, f"{marked} where {the}rich, {the}poor and {{my dogs}} all go on living well."
        )
        essay.phrases.filter(is_target=False).update(reason=reason)
        towns, farms = targets(essay)
        text = "We saw big and small ones by towns and old farms where rich, poor and my dogs"
        code(coder, towns, body={"is_target": False, "reason": "not_a_noun"})
        code(coder, farms, body={"span": [text.index("farms"), text.index(" where")]})
        code(second_coder, farms)
        for word in ("rich", "dogs"):
            code_word(coder, essay, text.index(word))
        histories = [
            judge.get(f"/projects/study/phrases/{phrase.key}/history/").context
            for phrase in essay.phrases.order_by("head_start")
        ]
        return (
            [(row.left, row.words, row.right) for row in rows(coder, f"essay={essay.key}")],
            found(coder, "q=two&in=near"),
            [phrase | {"id": ""} for phrase in disputes(judge, essay).json()["phrases"]],
            [(page["context"], [event["steps"] for event in page["events"]]) for page in histories],
        )

    written = sent("the ", "two ", "possessive")
    assert written == sent("", "", "noun_modifier")
    assert [len(part) for part in written] == [3, 0, 4, 4]


@pytest.mark.usefixtures("hidden_articles")
def test_excluded_candidates_are_withheld_and_can_still_be_restored(coder, essay, read, code_word):
    sheet = read(coder, essay)
    text = "".join(segment["text"] for segment in sheet["segments"])
    assert (text, len(sheet["phrases"])) == ("I saw dog near station. My bus brought luck.", 3)
    code_word(coder, essay, text.index("bus"))
    assert (Coding.objects.get().phrase.words, Phrase.objects.count()) == ("My bus", 4)
    assert "possessive" not in str(read(coder, essay))


@pytest.mark.usefixtures("hidden_articles")
def test_the_server_keeps_the_form(project, coder, code_word):
    essay = add_essay(project, "I saw [the dog] and an old running.")
    code(coder, targets(essay)[0], form="ZA", body={"span": [6, 13]})
    assert Coding.objects.values_list("start", "end", "values__form").get() == (6, 17, "DA")
    code_word(coder, essay, 18, span=[18, 25])
    added = Coding.objects.filter(phrase__added=True).values_list("start", "end", "values__form")
    assert added.get() == (25, 32, "ZA")
    code_word(coder, essay, 18, span=[14, 25], revision=1)
    assert added.get() == (18, 32, "IA")


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("Take vitamin A daily at 9 a.m. then.", "Take vitamin A daily at 9 a.m. then."),
        ("A cat, another theme, THE END", "Cat, another theme, END"),
        ("It fell.\r\nThe ßeta is an\nowl", "It fell.\r\nSeta is owl"),
        ("out-of-the-way; well--the rest...a bit", "out-of-the-way; well--rest...bit"),
        ("It rained.The end came,the day died", "It rained.End came,day died"),
    ],
)
def test_only_articles_are_cut(text, shown):
    assert MaskedText(text).text == shown


@given(st.lists(st.sampled_from(["the", "The", "a", "An", "dog", "😀", "İ", ".", '"', "\r\n"]), max_size=12))
def test_each_shown_character_maps_to_its_original(pieces):
    text = " ".join(pieces)
    masked = MaskedText(text)
    for at, character in enumerate(masked.text):
        assert text[masked.after_cut(at)].upper() == character.upper()
        assert masked.shown(masked.after_cut(at)) == masked.shown(masked.before_cut(at)) == at


def test_a_concordance_line_shows_one_slot_for_every_form():
    seat = Seat(Project(hide_articles=True), None, Role.CODER)
    lines = {shown_context(seat, "It was a day.", words, "ran to the") for words in ("The dogs", "Dogs")}
    assert lines == {("It was day. ", "▢ Dogs", "ran to ")}
