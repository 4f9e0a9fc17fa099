"""What a lead's pages say about the coders' side."""

from annotator.models.assignments import Assignment
from annotator.models.decisions import Disclosure
from annotator.queries.hiding import opaque_title
from tests.support.study import add_essay


def test_a_lead_finds_an_essay_by_the_title_that_a_coder_quotes(project, lead, essay):
    add_essay(project, "I saw [a cat].")
    title, essays = opaque_title(essay.key), f"{project.get_absolute_url()}essays/"
    for typed in (title, title[-7:].lower()):
        found = lead.get(essays, {"q": typed})
        assert list(found.context["page"]) == [essay]
        assert title in found.text
    assert title in lead.get(f"{essays}{essay.pk}/").text


def test_an_essay_that_is_anothers_offers_the_lead_no_coding_link(project, lead, coder, essay):
    page = f"{project.get_absolute_url()}essays/{essay.pk}/"
    assert "Code it" in lead.get(page).text
    Assignment.objects.create(essay=essay, coder=coder.user, purpose="study")
    assert "Code it" not in lead.get(page).text


def test_the_preview_warns_before_someone_gets_essays_whose_codes_they_saw(project, lead, coder, essay):
    def preview():
        deal = f"{project.get_absolute_url()}team/assignments/change/deal/"
        return lead.post(deal, {"coders": [lead.user.pk]}).text

    assert "already been shown" not in preview()
    Disclosure.objects.create(essay=essay, user=lead.user)
    assert "lead has already been shown codes for 1 of the essays" in preview()
