from collections import Counter

from django.urls import reverse

from annotator.models import Project, Run
from tests.support.scheme import change
from tests.support.study import import_files, read_rows, write_rows

ANIMACY, NUMBER = "fields/animacy/levels/", "fields/number/levels/"


def levels(run, predictor):
    rows = read_rows(run.read_file("r1_coefficients.csv"))
    return {row["level"] for row in rows if row["predictor"] == predictor}


def test_runs_follow_the_scheme_and_earlier_datasets_keep_theirs(study, lead, post_run, tmp_path):
    analysis = reverse("analysis", args=["study"])
    first = post_run(lead, analysis, predictors=["animacy", "number"])
    before = read_rows(first.dataset.read_csv())
    change(lead, f"{ANIMACY}abstract/merge/", into="other")  # the reference level
    change(lead, f"{ANIMACY}human/", name="person")
    change(lead, f"{NUMBER}plural/split/", levels="few\nmany")
    change(lead, "add-field/", name="register", levels="plain\nformal")

    chosen = {"predictors": ["animacy", "number", "register"]}
    unfinished = post_run(lead, analysis, **chosen)
    assert unfinished.dataset.rows == Counter(row["number"] for row in before)["singular"]
    assert "nobody has coded them: register" in " ".join(unfinished.dataset.notes)

    recoded = [
        {"np_id": row["np_id"], "essay_id": row["essay_id"], "register": ("plain", "formal")[n % 2]}
        | ({"number": ("few", "few", "many")[n % 3]} if row["number"] == "plural" else {})
        for n, row in enumerate(before)
    ]
    assert import_files(Project.objects.get(), write_rows(tmp_path / "coded.csv", recoded)).error == ""
    last = post_run(lead, analysis, **chosen)
    assert last.dataset.rows == len(before)
    assert levels(last, "animacy") == levels(first, "animacy") - {"abstract", "human"} | {"other", "person"}
    assert (levels(last, "number"), levels(last, "register")) == (
        {"singular", "few", "many"},
        {"plain", "formal"},
    )

    again = post_run(lead, reverse("run-again", args=["study", 1]), predictors=["animacy", "number"])
    assert again.read_file("predictions.csv") == first.read_file("predictions.csv")
    for run in Run.objects.all():
        assert lead.get(run.get_absolute_url()).status_code == 200
