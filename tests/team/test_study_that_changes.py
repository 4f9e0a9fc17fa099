"""One team's study, in which the scheme, the team and the corpus all change along the way."""

import random

import pytest
from sklearn.metrics import cohen_kappa_score

from annotator.actions.datasets import freeze_dataset
from annotator.actions.deleting import erase_writer
from annotator.actions.members import remove_member
from annotator.actions.scheme_changes import change_scheme
from annotator.models import Coding, Membership, Phrase, Project, Purpose
from annotator.queries.losses import traces_of
from annotator.scheme import edits
from tests.support.answers import assign, csv_rows, decide, disputes
from tests.support.concordance import confirm, found, preview
from tests.support.study import VALUES, add_essay, code, read_rows, targets

TEXT = "I saw [a dog] near [the station]. {My bus} brought [luck] and [a cat] to [town]."


def edit_scheme(edit, field_id, *levels, **named):
    project = Project.objects.get()
    field = project.scheme.by_id[field_id]
    by_id = {level.id: level for level in field.levels}
    named = {name: by_id[level] for name, level in named.items()}
    change_scheme(project, edit(project.scheme, field, *map(by_id.get, levels), **named), by=None)
    return Project.objects.get().scheme.by_id[field_id]


def kappas(lead):
    rows = csv_rows(lead, "agreement.csv")
    return {r["field"]: float(r["cohen_kappa"]) for r in rows if r["basis"] == "people" and r["cohen_kappa"]}


@pytest.fixture
def essays(project, coder, second_coder):
    essays = [add_essay(project, TEXT) for _ in range(3)]
    for essay in essays:
        assign(coder, essay)
        assign(second_coder, essay)
    return essays


def test_agreement_and_datasets_follow_each_change(project, essays, lead, coder, second_coder):
    chance, pair = random.Random(0), (coder, second_coder)
    phrases = [phrase for essay in essays for phrase in targets(essay)]
    animacy = [[chance.choice(["human", "group", "other"]) for _ in phrases] for _ in pair]
    for client, levels in zip(pair, animacy, strict=True):
        for phrase, level in zip(phrases, levels, strict=True):
            code(client, phrase, animacy=level, definiteness="generic")
    assert kappas(lead)["animacy"] == pytest.approx(cohen_kappa_score(*animacy))

    edit_scheme(edits.merge_level, "animacy", "human", into="group")
    animacy = [[level.replace("human", "group") for level in levels] for levels in animacy]
    field = edit_scheme(edits.use_fine_levels, "definiteness")
    assert {row["definiteness"] for row in csv_rows(lead, "codes.csv")} == {""}
    choices = [level.id for level in field.levels if level.group in ("generic", "bas_anaph")]
    fine = [[chance.choice(choices) for _ in phrases] for _ in pair]
    for client, levels, finer in zip(pair, animacy, fine, strict=True):
        for phrase, level, definiteness in zip(phrases, levels, finer, strict=True):
            assert code(client, phrase, animacy=level, definiteness=definiteness).json()["done"]
    expected = {
        "animacy": cohen_kappa_score(*animacy),
        "definiteness": cohen_kappa_score(*([field.coarse_names[f] for f in finer] for finer in fine)),
        "definiteness_fine": cohen_kappa_score(*fine),
    }
    assert kappas(lead) == pytest.approx(expected)

    remove_member(Membership.objects.get(user=second_coder.user))
    for phrase, level, definiteness in zip(phrases, animacy[1], fine[1], strict=True):
        decide(lead, phrase, values={"animacy": level, "definiteness": definiteness})
    assign(coder, essays[0], Purpose.RECODE)
    assert code(coder, phrases[0], animacy="mental", definiteness=choices[0], body={"revision": 0}).json()
    assert kappas(lead) == pytest.approx(expected)
    frozen = read_rows(freeze_dataset(Project.objects.get(), by=None).read_csv())
    assert [(row["animacy"], row["definiteness"]) for row in frozen] == [
        (level, field.coarse_names[finer]) for level, finer in zip(animacy[1], fine[1], strict=True)
    ]

    confirm(lead, preview(lead, "animacy=natural", "view=final&noun=dog"))
    erase_writer(traces_of(Project.objects.get(), "corpus", "w-e1"), by=lead.user)
    assert found(lead, "view=final&animacy=natural") == ["a dog"] * 2
    assert not Coding.objects.filter(purpose=Purpose.RECODE).exists()
    assert read_rows(project.datasets.get().read_csv()) == frozen[5:]
    assert kappas(lead)["animacy"] == pytest.approx(cohen_kappa_score(*(levels[5:] for levels in animacy)))


def test_one_coders_repairs_reach_the_dataset_only_by_adjudication(essays, lead, coder, second_coder):
    essay = essays[0]
    dog, bus = targets(essay)[0], essay.phrases.get(is_target=False)
    for phrase in targets(essay):
        code(coder, phrase)
        code(second_coder, phrase)
    code(coder, dog, body={"span": [6, 28]})
    code(coder, bus)
    added = {"revision": 0, "is_target": True, "values": VALUES}
    coder.put(f"/api/projects/study/essays/{essay.key}/words/2/coding/", added, "application/json")

    def frozen():
        rows = read_rows(freeze_dataset(Project.objects.get(), by=None).read_csv())
        return [row["phrase"] for row in rows]

    agreed = ["the station", "luck", "a cat", "town"]
    assert frozen() == agreed
    asked = [each["questions"] for each in disputes(lead, essay).json()["phrases"] if each["questions"]]
    assert asked == [["target"], ["boundaries"], ["target"]]
    decide(lead, Phrase.objects.get(added=True), is_target=True)
    decide(lead, bus, is_target=True)
    decide(lead, dog, boundaries=str(coder.user.pk))
    assert frozen() == ["saw", "a dog near the station", agreed[0], "My bus", *agreed[1:]]
