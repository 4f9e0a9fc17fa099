import io
from zipfile import ZipFile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotator.jobs.runner import run_job
from annotator.models import Essay, EssayText, Job, Upload, UploadChunk, Writer
from annotator.models.decisions import Disclosure
from tests.support.study import add_essay, code, targets

TABLE = b"Pupil,Home,Words\n1,jp,I saw a dog.\n2,ko,I saw a cat.\n"
ESSAYS = b"essay_id,l1,text\n1,Thai,I saw a dog.\n2,Korean,I saw a cat.\n3,Thai,\n"


def worked(client, response):
    run_job(Job.objects.latest("pk").pk)
    return client.get(response.url)


def upload(client, **files):
    sent = [SimpleUploadedFile(name.replace("_", "."), content) for name, content in files.items()]
    return worked(client, client.post("/projects/study/import/", {"uploads": sent}))


def submit(client, page, **data):
    return worked(client, client.post(page.request["PATH_INFO"], {"seed": 1, **data}))


def test_a_preview_stores_nothing_and_one_click_imports_once(lead):
    page = upload(lead, spring_csv=ESSAYS)
    assert "2 essays will be added" in page.text
    assert "spring.csv, row 4: the text is empty" in page.text
    assert not Essay.objects.exists()
    for _ in range(2):
        done = submit(lead, page, source="Class 5", **{"import": ""})
    assert "Added 2 essays" in done.text
    assert set(Essay.objects.values_list("source", flat=True)) == {"Class 5"}
    assert (Job.objects.count(), UploadChunk.objects.count()) == (2, 0)


def test_columns_can_be_mapped_after_a_refusal(lead):
    page = upload(lead, a_csv=TABLE)
    assert "there is no “text” column" in page.text
    page = submit(lead, page, column_0="writer_id", column_1="l1", column_2="text")
    submit(lead, page, source="a", **{"import": ""})
    assert set(Writer.objects.values_list("given_id", "l1")) == {("1", "Japanese"), ("2", "Korean")}


def test_changed_choices_are_previewed_before_they_are_imported(lead):
    page = submit(lead, upload(lead, a_csv=ESSAYS), keep_0="1", **{"import": ""})
    assert "The filters leave out 1 essay." in page.text
    assert not Essay.objects.exists()
    assert "Added 1 essay with 1 target noun phrase." in submit(lead, page, keep_0="1", **{"import": ""}).text
    assert Writer.objects.get().l1 == "Thai"


def test_a_zip_and_its_table_are_read_together_and_can_be_discarded(lead):
    archive = io.BytesIO()
    with ZipFile(archive, "w") as package:
        package.writestr("class/ann.txt", "I saw a dog.")
    page = upload(lead, class_zip=archive.getvalue(), about_csv=b"file,nationality\nann.txt,Japan\n")
    assert 'Japanese <span class="tag">from nationality' in page.text
    lead.post(page.request["PATH_INFO"], {"discard": ""})
    assert not Upload.objects.exists()


def test_essays_are_found_by_their_words_and_filters(project, lead):
    dog, cat = add_essay(project, "I saw [a dog]."), add_essay(project, "I saw [a cat].", l1="English")
    for query, found in {"q=DOG": [dog], "l1=English": [cat], "group=learners": [dog], "q=%25": []}.items():
        assert list(lead.get(f"/projects/study/essays/?{query}").context["page"]) == found


def test_an_essay_shows_its_corrections_as_text(project, lead):
    essay = add_essay(project, "I saw [dog] in [the <b>park].")
    EssayText.objects.update(corrected="I saw a dog in the <b>park.")
    page = lead.get(f"/projects/study/essays/{essay.pk}/").text
    assert "I saw <ins>a</ins>dog in the &lt;b&gt;park." in page


def test_writers_join_the_reference_group_singly_and_by_language(project, lead):
    first, _, _ = (add_essay(project, "[A dog].", l1=l1) for l1 in ("Dutch", "Dutch", "Thai"))
    natives = Writer.objects.filter(is_reference=True).values_list("l1", flat=True)
    lead.post("/projects/study/essays/groups/", {"l1": "Dutch", "group": "reference"})
    assert list(natives.all()) == ["Dutch", "Dutch"]
    lead.post(f"/projects/study/essays/{first.pk}/group/", {"group": "learners"})
    assert natives.count() == 1
    assert lead.get("/projects/study/essays/groups/").context["languages"][0]["reference"] == 1


@pytest.mark.parametrize("address", ["import/", "import/{job}/", "essays/{essay}/group/", "essays/groups/"])
def test_only_the_lead_imports_and_regroups(lead, coder, outsider, essay, address):
    upload(lead, a_csv=ESSAYS)
    url = "/projects/study/" + address.format(job=Job.objects.get().pk, essay=essay.pk)
    data = {"l1": "Japanese", "group": "reference", "import": ""}
    assert (coder.post(url, data).status_code, outsider.post(url, data).status_code) == (403, 404)


def test_the_preview_of_an_edited_export_lists_its_changes(project, lead, coder, essay):
    phrase = targets(essay)[0]
    code(coder, phrase, animacy="human")
    sheet = f"np_id,essay_id,source,status,animacy\n{phrase.np_id},e1,corpus,final,mental\n"
    page = upload(lead, export_csv=sheet.encode())
    assert "<td>animacy</td><td>human</td><td><strong>mental" in page.text
    assert Disclosure.objects.get().user == lead.user
    assert "Recorded edits to 1 noun phrase." in submit(lead, page, source="corpus", **{"import": ""}).text
