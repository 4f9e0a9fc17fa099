from annotator.actions.bulk_changes import apply_change
from annotator.models import Change, Coding
from annotator.models.decisions import Decision
from annotator.queries.concordance import preview as previewing
from tests.support.concordance import PAGE, confirm, found, preview, undo
from tests.support.scheme import merge
from tests.support.study import code, targets


def values(client, phrase):
    return Coding.objects.get(phrase=phrase, coder=client.user).values


def test_a_preview_changes_nothing_and_the_change_only_ones_own_codes(coder, second_coder, essays):
    dog, other_dog = targets(essays[0])[0], targets(essays[1])[1]
    code(coder, dog)
    code(second_coder, dog, animacy="human")

    previewed = preview(coder, "animacy=non_human", "noun=dog")
    assert sorted(previewed.context["formerly"]) == [("abstract", 1), ("no value", 1)]
    assert found(coder, "animacy=non_human") == []
    assert "Animacy set to non_human in 2 noun phrases" in confirm(coder, previewed).content.decode()
    assert found(coder, "animacy=non_human") == ["a dog", "the dog"]
    assert values(coder, other_dog) == {"animacy": "non_human"}
    assert values(second_coder, dog)["animacy"] == "human"
    assert "animacy" not in Coding.objects.get(phrase=dog, coder=coder.user).accepted
    confirm(coder, previewed)  # sent twice
    assert Change.objects.filter(origin="bulk").count() == 2

    assert "Undone in 2 noun phrases." in undo(coder).content.decode()
    assert (values(coder, dog)["animacy"], values(coder, other_dog)) == ("abstract", {})
    assert "animacy" in Coding.objects.get(phrase=dog, coder=coder.user).accepted
    assert found(coder, "noun=dog&status=uncoded") == ["the dog"]
    assert coder.get(PAGE).context["last_change"] is None


def test_what_changed_after_the_preview_is_left(coder, essays):
    dog, station, *_ = targets(essays[0])
    previewed = preview(coder, "animacy=other", lines=[dog, station])
    code(coder, dog, animacy="human")
    assert "1 of 2 had changed since the preview" in confirm(coder, previewed).content.decode()
    assert found(coder, "animacy=other") == ["the station"]


def test_undo_keeps_later_work(coder, essays):
    recoded, edited, returned, finished = targets(essays[0])
    for phrase in (recoded, edited, returned):
        code(coder, phrase, animacy="human")
    confirm(coder, preview(coder, "animacy=other", f"essay={essays[0].key}"))
    code(coder, recoded, animacy="group")
    code(coder, edited, animacy="other", definiteness="generic")
    code(coder, returned, animacy="group")
    code(coder, returned, animacy="other")
    code(coder, finished, animacy="other")

    assert "Undone in 1 noun phrase. 3 had been worked on since" in undo(coder).content.decode()
    assert [values(coder, p)["animacy"] for p in targets(essays[0])] == ["group", "human", "other", "other"]
    assert values(coder, edited)["definiteness"] == "generic"


def test_only_its_maker_undoes_a_change_and_only_once(coder, second_coder, essays):
    change = confirm(coder, preview(coder, "animacy=other")).context["last_change"]
    address = f"{PAGE}changes/{change.pk}/undo/"
    assert [c.post(address).status_code for c in (second_coder, coder, coder)] == [400, 302, 400]


def test_dependent_fields_follow_and_come_back(coder, essays):
    dog = targets(essays[0])[0]
    code(coder, dog, case="acc_v", verb_type="activity")
    previewed = preview(coder, "case=acc_p", lines=[dog])
    assert previewed.context["side_effects"] == [("Verb type", "none", 1)]
    confirm(coder, previewed)
    assert values(coder, dog)["verb_type"] == "none"
    assert preview(coder, "verb_type=stative", lines=[dog]).context["planned"].overruled == 1
    undo(coder)
    assert (values(coder, dog)["case"], values(coder, dog)["verb_type"]) == ("acc_v", "activity")


def test_unusable_changes_are_refused(coder, essays, monkeypatch):
    for setting in ("animacy=ghost", "ghost=human", "verb_type=none", ""):
        assert preview(coder, setting).status_code == 400
    monkeypatch.setattr(previewing, "MOST_PHRASES", 6)
    assert "at most 6 noun phrases" in preview(coder, "animacy=human").content.decode()


def test_among_final_codes_a_change_is_a_decision(lead, coder, essays):
    dog, other_dog = targets(essays[0])[0], targets(essays[1])[1]
    code(coder, dog, animacy="human")
    code(coder, other_dog, animacy="non_human")
    confirm(lead, preview(lead, "animacy=non_human", "view=final&noun=dog"))
    assert found(lead, "view=final&animacy=non_human&status=final") == ["a dog", "the dog"]
    assert list(Decision.objects.values_list("phrase", "values")) == [(dog.pk, {"animacy": "non_human"})]
    assert values(coder, dog)["animacy"] == "human"
    undo(lead, "view=final")
    assert found(lead, "view=final&animacy=human") == ["a dog"]


def test_a_level_that_is_merged_away_during_a_change_is_not_stored(project, coder, essays, monkeypatch):
    def overtaken(view, *arguments):
        merge(project, "animacy", "other", into="mental")
        return apply_change(view, *arguments)

    previewed = preview(coder, "animacy=other")
    monkeypatch.setattr("annotator.pages.concordance.changes.apply_change", overtaken)
    assert confirm(coder, previewed).status_code == 409
    assert not Coding.objects.exists()
