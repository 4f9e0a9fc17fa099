from django.utils.html import escape

from annotator.models import Project

GUIDELINES, SETTINGS = "/projects/study/guidelines/", "/projects/study/settings/"


def test_the_guidelines_follow_the_scheme(project, coder):
    project.scheme_data["fields"][4]["levels"][0]["gloss"] = "People & gods"
    project.save()
    text = coder.get(GUIDELINES).text
    for field in Project.objects.get().scheme.fields:
        for words in (field.label, *field.questions, *(level.gloss for level in field.levels)):
            assert escape(words) in text


def test_a_leads_additions_reach_coders_as_text(lead, coder):
    lead.post(GUIDELINES, {"text": "Code <b>Mt Fuji</b> as natural.", "seen": ""})
    assert "Code &lt;b&gt;Mt Fuji&lt;/b&gt; as natural." in coder.get(GUIDELINES).text
    assert coder.post(GUIDELINES, {"text": "Mine"}).status_code == 403


def test_two_leads_do_not_overwrite_each_others_additions(lead):
    lead.post(GUIDELINES, {"text": "One\r\nTwo", "seen": ""})
    late = lead.post(GUIDELINES, {"text": "Typed meanwhile", "seen": ""}).text
    assert "Another lead" in late and "Typed meanwhile" in late
    lead.post(GUIDELINES, {"text": "Three", "seen": "One\r\nTwo"})
    assert Project.objects.get().guidelines == "Three"


def test_a_lead_changes_the_settings_and_the_address_stays(lead, coder):
    assert coder.post(SETTINGS, {"name": "Mine"}).status_code == 403
    lead.post(SETTINGS, {"name": "STUDY", "hide_articles": "on"})
    stored = Project.objects.values_list("name", "slug", "hide_articles", "hide_writers").get()
    assert stored == ("STUDY", "study", True, False)


def test_another_projects_name_is_refused(lead, outsider):
    assert "already a project" in lead.post(SETTINGS, {"name": "another study"}).text
