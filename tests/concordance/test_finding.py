import zlib

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from analysis.mupdar.variables import UNKNOWN
from annotator.actions.datasets import freeze_dataset
from annotator.models import Job, JobFile, Run
from annotator.queries.concordance import history
from tests.support.concordance import PAGE, exported, found, rows
from tests.support.study import add_essay, code, import_files, targets, write_rows

EVERYTHING = ["a dog", "the station", "luck", "the morning", "Advice", "the dog", "an advice"]


def test_every_target_is_a_line_with_its_context_and_a_link(coder, essays):
    assert found(coder) == EVERYTHING
    station = rows(coder)[1]
    assert (station.left, station.right) == ("I saw a dog near", ". My bus brought luck in the morning.")
    assert f"/code/{essays[0].key}/#phrase-{station.phrase}" in coder.get(PAGE).content.decode()


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("q=DOG", ["a dog", "the dog"]),
        ("q=do", []),
        ("q=*ion", ["the station"]),
        ("q=in the", ["the morning"]),
        ("q=the *", ["the station", "the morning", "the dog"]),
        ("q=brought&in=left", ["luck", "the morning"]),
        ("q=helps&in=right", ["Advice"]),
        ("q=morning&in=near", ["luck", "the morning"]),
        ("q=morning advice&in=near", []),
        ("q=adv*&in=noun", ["Advice", "an advice"]),
        ("q=%25[?", []),
        ("noun=dog&noun=luck", ["a dog", "luck", "the dog"]),
        ("form=IA", ["a dog", "an advice"]),
        ("form=the&form=ZA&q=*o*", ["the station", "the morning", "the dog"]),
        ("animacy=-&l1=english", EVERYTHING[4:]),
        ("proficiency=B1&form=ZA", ["luck"]),
        ("group=natives", EVERYTHING[4:]),
        ("meta.home town=Leeds", EVERYTHING[4:]),
        ("np_id=WE_JPN_2%238&np_id=WE_ENS_10%230&np_id=nothing", ["a dog", "Advice"]),
        ("sort=noun", ["Advice", "an advice", "a dog", "the dog", "luck", "the morning", "the station"]),
        ("sort=phrase", ["a dog", "Advice", "an advice", "luck", "the dog", "the morning", "the station"]),
        ("sort=left", ["Advice", "luck", "an advice", "the morning", "the station", "a dog", "the dog"]),
        ("sort=-right&form=DA", ["the station", "the dog", "the morning"]),
        ("sort=-form", ["a dog", "an advice", "the station", "the morning", "the dog", "luck", "Advice"]),
        ("sort=l1", EVERYTHING[4:] + EVERYTHING[:4]),
        ("sort=-meta.home town&page=99", EVERYTHING[4:] + EVERYTHING[:4]),
    ],
)
def test_searches_filters_and_orders(lead, essays, query, expected):
    assert found(lead, f"view=final&{query}") == expected


@pytest.mark.parametrize(
    "query", ["form=XX", "essay=x!", "sort=nothing", "status=odd", "view=x", "mismatch=1", "q=" + "a " * 13]
)
def test_a_bad_address_gets_a_sentence(lead, essays, query):
    assert lead.get(f"{PAGE}?{query}").status_code == 400


def test_an_empty_project_says_what_will_appear(lead, coder):
    for client, page in ((lead, "?q=x&sort=left&flagged=yes"), (coder, ""), (coder, "nouns/")):
        assert "No noun phrases yet" in client.get(PAGE + page).content.decode()


def test_final_codes_show_agreement_and_disputes(lead, coder, second_coder, essays):
    dog, station, *_ = targets(essays[0])
    for client, animacy in ((coder, "human"), (second_coder, "non_human")):
        code(client, dog, animacy=animacy)
        code(client, station, animacy="place_time")
    assert found(lead, "animacy=place_time&status=final") == ["the station"]
    assert found(lead, "animacy=?") == found(lead, "status=unsettled") == ["a dog"]
    assert found(lead, "animacy=human") == []
    assert found(lead, "sort=-animacy")[:2] == ["a dog", "the station"]


def test_inconsistent_nouns_lead_to_their_lines(coder, essays):
    for essay, count in zip(essays, ("countable", "uncountable"), strict=True):
        for phrase in targets(essay):
            code(coder, phrase, noun_count=count)
    [(noun, _, levels)] = coder.get(f"{PAGE}nouns/").context["nouns"]
    assert (noun.noun, noun.total) == ("dog", 2)
    assert [found(coder, link[1:]) for _, _, link in levels] == [["a dog"], ["the dog"]]
    assert coder.get(f"{PAGE}nouns/?field=animacy").context["nouns"] == []


def test_the_export_is_the_whole_selection_in_its_order(lead, coder, project):
    essay = add_essay(project, " ".join(f"={n} [dog{n:03}]" for n in range(120)))
    code(coder, targets(essay)[-1], animacy="human")
    table = exported(lead, "q=dog0*&sort=-noun&page=2")
    assert [row["phrase"] for row in table] == [f"dog{n:03}" for n in range(99, -1, -1)]
    assert (table[-1]["left"], table[-1]["l1"], table[-1]["status"]) == ("'=0", "Japanese", "unfinished")
    assert "form" in table[0]["parser_filled"]
    [coded] = exported(lead, "status=final")
    assert (coded["animacy"], coded["parser_filled"]) == ("human", "")
    assert b"".join(lead.get(f"{PAGE}lines.xlsx").streaming_content).startswith(b"PK")


def test_a_table_without_texts_appears(lead, coder, second_coder, project, tmp_path):
    common = {"essay_id": "t1", "writer_id": "w", "l1": "Chinese", "coder": "coder", "form": "DA"}
    table = [
        common | {"np_id": "1", "left": "We know", "phrase": "the price of bread", "right": "now."},
        common | {"np_id": "2", "left": "It ran to", "phrase": "the <b>hill", "right": ""},
    ]
    assert import_files(project, write_rows(tmp_path / "codes.csv", table)).status == "done"
    assert found(lead, "noun=price") == found(coder, "q=know&in=near") == ["the price of bread"]
    assert found(lead, "q=now&in=left") == found(second_coder) == []
    page = lead.get(PAGE).content.decode()
    assert "&lt;b&gt;hill" in page and "#phrase-" not in page


def test_a_run_shows_its_predictions_beside_the_codes_it_was_given(lead, coder, outsider, project, essays):
    for phrase in (*targets(essays[0]), *targets(essays[1])):
        code(coder, phrase, animacy="human")
    job = Job.objects.create(project=project, kind="mupdar", status="done")
    run = Run.objects.create(dataset=freeze_dataset(project, by=None), job=job, design={})
    predicted = zip(targets(essays[0]), ("IA", "ZA", "DA", "DA"), (0, 0.2, 0.4, 0), strict=True)
    table = "np_id,predicted,deviation\n" + "".join(f"{p.np_id},{form},{d}\n" for p, form, d in predicted)
    JobFile.objects.create(job=job, name="predictions.csv", compressed=zlib.compress(table.encode()))
    code(coder, targets(essays[0])[2], animacy="abstract")

    assert found(lead, f"run={run.pk}") == EVERYTHING
    assert found(lead, f"run={run.pk}&predicted=DA&animacy=human&l1=Japanese") == ["luck", "the morning"]
    mismatches = rows(lead, f"run={run.pk}&mismatch=1&sort=-score")
    assert [(row.words, row.expected) for row in mismatches] == [("luck", "DA"), ("the station", "ZA")]
    assert coder.get(f"{PAGE}?run={run.pk}").status_code == 403
    assert outsider.get(f"/projects/another-study/concordance/?run={run.pk}").status_code == 404


@pytest.mark.parametrize(("view", "most"), [("own", 10), ("final", 17)])
def test_the_number_of_queries_does_not_grow(lead, project, view, most, monkeypatch):
    monkeypatch.setattr(history, "GAP_SECONDS", 0)  # on PostgreSQL, earlier tests leave gaps among the keys

    def queries():
        found(lead, f"view={view}")
        with CaptureQueriesContext(connection) as made:
            found(lead, f"view={view}&q=dog&form=IA&sort=left")
        return len(made)

    code(lead, targets(add_essay(project, "I saw [a dog]."))[0])
    few = queries()
    for _ in range(12):
        code(lead, targets(add_essay(project, "I saw [a dog]. " * 5))[0])
    assert few == queries() == most


def test_a_reports_link_for_an_unknown_l1_finds_the_essays_without_one(project, lead):
    add_essay(project, "[a mystery]", l1="")
    add_essay(project, "[a certainty]")
    page = lead.get(f"/projects/study/concordance/?view=final&l1={UNKNOWN}").text
    assert "mystery" in page and "certainty" not in page
