import re
from functools import cache

import pytest

from annotator.actions import learning
from annotator.actions.codings import blank_coding, revise, store_revisions
from annotator.jobs.runner import run_job
from annotator.language.extraction import extract
from annotator.language.learning.features import Encoder, describe
from annotator.language.model import ensure_model
from annotator.language.parse import Parse
from annotator.language.pipeline import pipeline_for
from annotator.language.words import ARTICLES
from annotator.models import Coding, Phrase, Project, StoredParse
from annotator.queries.suggestions import offered
from tests.support.scheme import change
from tests.support.study import VALUES, add_essay, code, targets

PAGE = "/projects/study/suggestions/"
NOUNS = ("teacher", "dog", "city", "letter", "student", "horse", "school", "book")
STORY = "The teacher gave me an advice. I bought a bike in the city. The bike is red, and a saddle hurts."


@cache
def extraction(text):
    return next(extract([text]))


def parsed_essay(project, number):
    text = " ".join(f"We saw the {noun}." for noun in NOUNS) + " Well." * number
    essay, found = add_essay(project, text), extraction(text)
    StoredParse.objects.create(essay=essay, data=found.parse.to_bytes())
    Phrase.objects.bulk_create(
        Phrase(
            essay=essay,
            is_target=c.is_target,
            suggested=c.suggestions,
            lemma=c.lemma,
            head_start=c.head_start,
        )
        for c in found.candidates
    )
    return essay


def confirm(essay, coder, *, purpose="study", **levels):
    """This coder agrees with every suggestion but that teachers are human: they are a social role."""
    codings = []
    for phrase in targets(essay):
        values = VALUES | {field: level for field, (level, _) in phrase.suggested.items()}
        values |= {"animacy": "group"} if phrase.lemma == "teacher" else {}
        stored = phrase.codings.filter(coder=coder.user, purpose=purpose).first()
        codings.append(coding := stored or blank_coding(phrase, coder.user))
        coding.purpose = purpose
        revise(coding, essay.project.scheme, {"values": values | levels})
    store_revisions(codings, origin="coding", by=coder.user)


def learn(lead):
    lead.post(PAGE)
    job = Project.objects.get().jobs.latest("pk")
    run_job(job.pk)
    job.refresh_from_db()
    assert job.status == "done", job.error
    return job.result["fields"]


def suggestions(essay):
    phrases = targets(essay)
    found = offered(Project.objects.get(), phrases)
    return {phrase.lemma: found[phrase.pk] for phrase in phrases}


@pytest.fixture
def coded(project, coder):
    essays = [parsed_essay(project, number) for number in range(16)]
    for essay in essays:
        confirm(essay, coder)
    return essays


def test_suggestions_take_on_a_projects_habit_only_where_that_is_better(project, lead, coder, coded):
    new = parsed_essay(project, 16)
    cold = suggestions(new)
    fields = learn(lead)
    assert [field for field, test in fields.items() if test["in_use"]] == ["animacy"]
    assert (cold["teacher"]["animacy"][0], suggestions(new)["teacher"]["animacy"][0]) == ("human", "group")
    assert suggestions(new)["dog"]["noun_count"] == cold["dog"]["noun_count"]
    assert "Improved: animacy." in lead.get(PAGE).content.decode()
    assert coder.get(PAGE).status_code == coder.post(PAGE).status_code == 403


def test_an_essays_codes_shape_neither_its_own_suggestions_nor_a_copys(project, lead, coder, coded):
    copy, other = parsed_essay(project, 0), parsed_essay(project, 16)
    learn(lead)
    before = [suggestions(essay) for essay in (coded[0], copy, other)]
    assert before[0]["teacher"]["animacy"][0] == "group"
    confirm(coded[0], coder, animacy="ling", definiteness="misc")
    learn(lead)
    assert [suggestions(coded[0]), suggestions(copy)] == before[:2]
    assert suggestions(other) != before[2]


def test_it_learns_the_levels_that_the_scheme_has_now(project, lead, coder):
    animacy = next(field for field in project.scheme_data["fields"] if field["id"] == "animacy")
    animacy["levels"] = [*animacy["levels"][1:], {"id": "being", "key": "b"}]
    project.save()
    project = Project.objects.get()
    for number in range(12):
        confirm(parsed_essay(project, number), coder, animacy="being")
    new = parsed_essay(project, 12)
    assert "animacy" not in suggestions(new)["teacher"]
    learn(lead)
    assert suggestions(new)["teacher"]["animacy"][0] == "being"


def test_learned_suggestions_follow_changes_of_the_scheme(project, lead, coder, coded):
    def offer(field):
        return suggestions(new)["teacher"].get(field, [None])[0]

    new = parsed_essay(project, 16)
    learn(lead)
    change(lead, "fields/animacy/levels/group/merge/", into="other")
    change(lead, "fields/animacy/levels/other/", name="rest")
    assert offer("animacy") == "other"
    learn(lead)
    assert offer("animacy") == "other"

    change(lead, "fields/animacy/levels/other/split/", levels="role\nthing")
    change(lead, "add-field/", name="register", levels="plain\nformal")
    assert offer("animacy") == "human"  # the built-in suggestion
    assert learn(lead)["own_register"]["examples"] == 0
    for essay in Project.objects.get().essays.exclude(pk=new.pk):
        confirm(essay, coder, animacy="role", own_register="formal")
    learn(lead)
    assert (offer("animacy"), offer("own_register")) == ("role", "formal")


def test_what_is_learned_from_holds_no_article():
    dictionary = pipeline_for(ensure_model()).dictionary
    encoder = Encoder(dictionary)

    def features(parse):
        return encoder.encode(list(describe(parse, dictionary).values()))

    whole = extraction(STORY).parse
    swapped = extraction(re.sub(r"\ban?\b", "the", STORY.replace("The", "A"))).parse
    kept = [token for token in whole if token.lower not in ARTICLES]
    rows = [(t.start, t.end, t.tag, t.pos, t.lemma, kept.index(t.head), t.dep, t.is_sent_start) for t in kept]
    for other in (swapped, Parse(STORY, rows, "")):
        assert features(whole).shape[0] == 6 and (features(whole) != features(other)).nnz == 0


def test_learning_starts_by_itself_as_study_codes_accumulate(project, coder, monkeypatch):
    monkeypatch.setattr(learning, "LEAST_NEW_CODES", 16)
    essays = [parsed_essay(project, number) for number in range(4)]

    def jobs_after_sweep():
        for _ in range(2):
            learning.start_due_learning()
        for job in project.jobs.filter(status="waiting"):
            run_job(job.pk)
        return list(project.jobs.values_list("status", flat=True))

    confirm(essays[0], coder)
    confirm(essays[1], coder, purpose="practice")
    assert jobs_after_sweep() == []
    confirm(essays[1], coder)
    assert jobs_after_sweep() == ["done"]
    confirm(essays[2], coder)
    assert jobs_after_sweep() == ["done"]
    confirm(essays[3], coder)
    assert jobs_after_sweep() == ["done", "done"]


def test_a_project_without_codes_keeps_its_cold_start(lead, essay):
    assert not any(test["in_use"] for test in learn(lead).values())
    assert "too few codes" in lead.get(PAGE).content.decode()


def test_the_lead_sees_how_often_each_suggestion_was_kept(project, lead, coder, essay):
    dog, station, luck = targets(essay)
    code(coder, dog, animacy="human")
    code(coder, station)
    code(coder, luck, case="acc_p", verb_type="none")
    blind = add_essay(project, "[Dogs] bark.")
    blind.in_reliability_sample = True
    blind.save()
    code(coder, targets(blind)[0])
    assert Coding.objects.count() == 4
    kept = {field.id: (coded, share) for field, coded, share, _ in lead.get(PAGE).context["kept"]}
    assert (kept["animacy"], kept["definiteness"], kept["verb_type"]) == ((3, 2 / 3), (3, 1), (2, 1))
