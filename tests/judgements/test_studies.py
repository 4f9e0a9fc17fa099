import json
import re
import zlib
from collections import Counter

import pytest
from django.test import Client
from python_calamine import CalamineWorkbook

from annotator.models import Dataset, Job, JobFile, Phrase, Run
from annotator.models.judgements import Answer, Study
from annotator.queries.identification import PREDICTIONS_FILE
from tests.judgements.setting_up import STUDIES, draw, links_for, new_study
from tests.support.study import add_essay, read_rows


def begin(link, knowledge="native"):
    rater = Client()
    return rater, rater.post(link, {"language0": knowledge, "language1": "none"}).url


def answer_all(link, knowledge="native", **answer):
    """Returns the pages that were shown."""
    rater, url = begin(link, knowledge)
    pages = []
    while url != link:
        pages.append(rater.get(url))
        url = rater.post(url, answer).url
    return pages


def finished_job(project, kind, name, content):
    job = Job.objects.create(project=project, kind=kind, status=Job.Status.DONE)
    JobFile.objects.create(job=job, name=name, compressed=zlib.compress(content.encode()))
    return job


@pytest.fixture
def run(project, essays):
    """A run in which R1 always expects “the”."""
    rows = "".join(f"{phrase.np_id},corpus,0.7,0.1,0.2\n" for phrase in Phrase.objects.all())
    job = finished_job(project, "mupdar", "predictions.csv", f"np_id,source,p_DA,p_IA,p_ZA\n{rows}")
    blank = {"fields": [], "notes": [], "with_suggestions": False, "rows": 24, "number": 1}
    dataset = Dataset.objects.create(
        project=project, scheme_data=project.scheme_data, essay_ids=[e.pk for e in essays], **blank
    )
    return Run.objects.create(dataset=dataset, job=job, design={})


def test_texts_are_drawn_evenly_and_by_the_seed(essays, lead):
    studies = [new_study(lead, "l1", seed=seed) for seed in (1, 1, 2)]
    drawn = [list(study.items.order_by("number").values_list("essay", "truth")) for study in studies]
    assert drawn[0] == drawn[1] != drawn[2]
    assert Counter(l1 for _, l1 in drawn[0]) == {"Japanese": 2, "Chinese": 2}


@pytest.mark.parametrize(
    ("kind", "choices", "message"),
    [
        ("l1", {"per_l1": 4}, "by only 3 writers"),
        ("l1", {"l1s": ["Japanese"]}, "Tick 2 to"),
        ("l1", {"per_l1": 300}, "up to 400 texts"),
        ("article", {"count": 25}, "Only 24 of"),
    ],
)
def test_an_impossible_study_gets_a_sentence(kind, choices, message, essays, lead):
    assert message in draw(lead, kind, **choices).text
    assert not Study.objects.exists()


def test_raters_get_every_item_in_an_order_of_their_own(essays, lead):
    links = links_for(lead, new_study(lead, "l1", per_l1=3), "R1", "R2")
    first, second = ([page.context["text"] for page in answer_all(link, choice=0)] for link in links)
    assert first != second
    assert sorted(first) == sorted(second) == sorted(set(first))
    assert len(first) == 6


def test_pages_differ_in_nothing_but_the_text_and_the_position(essays, lead):
    [link] = links_for(lead, new_study(lead, "l1", per_l1=3), "R1")
    pages = answer_all(link, choice=0)[1:]  # the first has no way back
    frames = {re.sub(r'value="\w{64}"|\d', "", page.text.replace(page.context["text"], "")) for page in pages}
    assert len(frames) == 1
    assert not re.search("secret|Osaka|corpus|projects/", "".join(page.text for page in pages))


def test_no_slots_answer_shows_in_another_item(essays, lead):
    [link] = links_for(lead, new_study(lead, "article", count=24), "R1")
    shown = " ".join(
        f"{p.context['text']} {p.context['after_slot']}" for p in answer_all(link, choice=[0, 2])
    )
    assert not {"the", "a", "an"} & set(shown.lower().split())


def test_slots_are_spread_over_learners_essays_only(project, essays, lead):
    add_essay(project, "I saw [a native].", l1="English")
    assert {item.essay for item in new_study(lead, "article", count=6).items.all()} == set(essays)


def test_a_rater_stops_goes_on_elsewhere_and_changes_an_answer(essays, lead):
    [link] = links_for(lead, new_study(lead, "l1"), "R1")
    assert Client().get(f"{link}1/").url == link  # languages come first
    rater, first = begin(link)
    second = rater.post(first, {"choice": 0}).url
    assert f'href="{second}">Go on (1 of 4' in Client().get(link).text
    assert rater.post(first, {"choice": 1}).url == second
    assert Answer.objects.get().weights == [0, 1]


def test_an_erased_essay_takes_its_answers_and_shifts_no_other(essays, lead):
    study = new_study(lead, "l1")
    [link] = links_for(lead, study, "R1")
    rater, first = begin(link)
    second = rater.post(first, {"choice": 0}).url
    on_screen = rater.get(second).context["text"]
    Answer.objects.get().item.essay.delete()
    rater.post(second, {"choice": 0})
    assert Answer.objects.get().item.text == on_screen


@pytest.mark.parametrize(
    ("kind", "choices", "sent", "message"),
    [
        ("l1", {}, {"choice": 7}, "valid choice"),
        ("l1", {"mode": "share"}, {"share0": 60, "share1": 30}, "add up to 90%"),
        ("l1", {"mode": "share"}, {"share0": 120, "share1": -20}, "less than or equal"),
        ("l1", {"asks_clues": "on"}, {"choice": 0, "clues": "999"}, "do not belong"),
        ("article", {}, {"choice": [0, -1]}, "cannot go with"),
        ("article", {}, {"comment": ""}, "Mark at least one"),
    ],
)
def test_a_faulty_answer_gets_a_sentence_and_is_not_stored(kind, choices, sent, message, essays, lead):
    rater, url = begin(*links_for(lead, new_study(lead, kind, **choices), "R1"))
    assert message in rater.post(url, sent).text
    assert not Answer.objects.exists()


def test_links_can_be_revoked_renewed_and_closed(essays, lead, client):
    study = new_study(lead, "l1")
    [link] = links_for(lead, study, "R1")
    answer_all(link, choice=0)
    change = f"{study.get_absolute_url()}raters/{study.raters.get().pk}/"
    assert link not in lead.get(study.get_absolute_url()).text
    lead.post(change, {"do": "revoke"})
    assert [client.get(url).status_code for url in (link, f"{link}1/")] == [400, 400]
    [(_, renewed)] = lead.post(change, {"do": "renew"}).context["links"]
    assert "answered all 4" in client.get(renewed).text
    lead.post(f"{study.get_absolute_url()}change/", {"do": "close"})
    assert "study is closed" in client.post(f"{renewed}1/", {"choice": 1}).text


def test_only_the_projects_leads_reach_a_study(essays, lead, coder, outsider):
    url = new_study(lead, "l1").get_absolute_url()
    for page in ("", "items/", "report/", "export.csv"):
        assert [who.get(url + page).status_code for who in (coder, outsider)] == [403, 404]
    assert outsider.get(url.replace("/study/", "/another-study/")).status_code == 404


def test_the_l1_report_has_the_classifier_and_the_clues_as_text(project, essays, lead):
    finished_job(project, "identification", PREDICTIONS_FILE, json.dumps({e.pk: e.writer.l1 for e in essays}))
    study = new_study(lead, "l1", asks_clues="on")
    for link in links_for(lead, study, "<b>R1</b>", "=R2"):
        answer_all(link, choice=0, clues="2,3", comment="<i>Odd</i>")
    report = lead.get(f"{study.get_absolute_url()}report/").text
    assert "the classifier was right on 100% and the raters on 50%" in report
    assert all(text in report for text in ("i saw", "&lt;b&gt;R1", "&lt;i&gt;Odd"))
    rows = read_rows(lead.get(f"{study.get_absolute_url()}export.csv").getvalue())
    assert [(row["rater"], row["answer_Chinese"], row["clues"]) for row in rows[4:]] == [
        ("'=R2", "1", "I saw")
    ] * 4


def test_a_second_round_takes_the_hardest_texts(essays, lead):
    study = new_study(lead, "l1")
    answer_all(*links_for(lead, study, "R1"), choice=0)  # always Chinese
    lead.post(f"{study.get_absolute_url()}change/", {"do": "follow-up", "count": 2})
    second = Study.objects.latest("pk")
    assert (second.mode, [item.truth for item in second.items.all()]) == ("share", ["Japanese"] * 2)
    answer_all(*links_for(lead, second, "R1"), share0=30, share1=70)
    assert "Brier score" in lead.get(f"{second.get_absolute_url()}report/").text


def test_natives_marks_are_compared_with_r1(run, lead, tmp_path):
    study = new_study(lead, "article", count=12, run=run.pk, half_departing="on")
    native, other = links_for(lead, study, "Native", "Other")
    answer_all(native, choice=[0])
    answer_all(other, "well", choice=[1, 2])
    report = lead.get(f"{study.get_absolute_url()}report/").text
    assert "Of the 6 slots where R1 and the learner differ, only R1’s form fits 6" in report
    assert "1 rater are not counted" in report
    (path := tmp_path / "study.xlsx").write_bytes(
        lead.get(f"{study.get_absolute_url()}export.xlsx").getvalue()
    )
    workbook = CalamineWorkbook.from_path(path)
    assert [
        len(workbook.get_sheet_by_name(name, load_merged_cells=False).to_python())
        for name in ("answers", "slots")
    ] == [25, 13]


def test_a_study_without_answers_exports_and_one_with_them_needs_a_word_to_delete(essays, lead):
    study = new_study(lead, "l1")
    url = study.get_absolute_url()
    assert [lead.get(url + page).status_code for page in ("export.xlsx", "items/", "results/")] == [
        200,
        200,
        302,
    ]
    answer_all(*links_for(lead, study, "R1"), choice=0)
    assert lead.post(f"{url}change/", {"do": "delete"}).status_code == 400
    assert lead.post(f"{url}change/", {"do": "delete", "confirmation": "Delete"}).url == STUDIES
    assert not Answer.objects.exists()


def test_a_project_without_essays_is_sent_to_import_some(lead):
    page = lead.get("/projects/study/studies/new/l1/").text
    assert "No essays yet" in page and "Draw the items" not in page
