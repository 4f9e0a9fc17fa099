from collections import Counter

from django.core.files import File

from annotator.actions.imports import follow_preview, start_import
from annotator.actions.staging import PHRASE_COLUMNS
from annotator.jobs.import_preview import make_preview
from annotator.jobs.runner import run_job
from annotator.models import Coding, Essay, Phrase, Writer
from annotator.readers.choices import Choices
from tests.support.study import VALUES, import_files, write_rows


def row(essay_id, text="I read a book about the sea.", **more):
    return {"essay_id": essay_id, "writer_id": "1", "l1": "Korean", "text": text, **more}


def test_essays_are_stored_with_their_parse_and_phrases(project, tmp_path):
    import_files(project, write_rows(tmp_path / "a.csv", [row("007", grade="88")]))
    essay = project.essays.get()
    assert (essay.given_id, essay.source, essay.metadata) == ("007", "a", {"grade": "88"})
    assert essay.parse.model_name
    assert [(p.words, p.parsed["form"]) for p in essay.phrases.order_by("head_start")] == [
        ("a book about the sea", "IA"),
        ("the sea", "DA"),
    ]


def test_importing_a_file_twice_adds_nothing_even_under_another_name(project, tmp_path):
    for name in ("a.csv", "a.csv", "a (1).csv"):
        job = import_files(project, write_rows(tmp_path / name, [row("1")]))
    assert (job.status, Essay.objects.count(), Phrase.objects.count()) == ("done", 1, 2)


def test_two_corpora_with_the_same_ids_do_not_merge(project, tmp_path):
    import_files(project, write_rows(tmp_path / "a.csv", [row("1")]))
    import_files(project, write_rows(tmp_path / "b.csv", [row("1", "I read a note about the sky.")]))
    assert Writer.objects.count() == 2
    assert len(set(Phrase.objects.values_list("np_id", flat=True))) == 4


def test_a_late_failure_stores_nothing(project, tmp_path):
    rows = [row(str(number)) for number in range(45)] + [row("last", l1="Thai")]
    job = import_files(project, write_rows(tmp_path / "a.csv", rows))
    assert job.status == "failed"
    assert "a.csv, row 47" in job.error
    assert (Essay.objects.count(), Writer.objects.count()) == (0, 0)


def test_a_coded_table_is_one_named_coders_work(project, tmp_path):
    rows = [{"np_id": number, "essay_id": "e", "writer_id": "w", "l1": "Thai", **VALUES} for number in (1, 2)]
    for _ in range(2):
        import_files(project, write_rows(tmp_path / "codes.csv", rows), coder="First pass")
    assert [(c.coder.first_name, c.done, c.revision) for c in Coding.objects.all()] == [
        ("First pass", True, 1)
    ] * 2


def test_two_corpora_whose_files_share_a_name_do_not_merge(project, tmp_path):
    for text in ("I saw a dog.", "I saw a cat.", "I saw a cat."):
        import_files(project, write_rows(tmp_path / "essays.csv", [row("1", text)]))
    assert sorted(Writer.objects.values_list("source", flat=True)) == ["essays", "essays (2)"]


def test_a_changed_text_is_refused_and_not_doubled(project, tmp_path):
    for text in ("I saw a dog.", "I saw a cat."):
        job = import_files(project, write_rows(tmp_path / "a.csv", [row("1"), row("2", text)]))
    assert "row 3: the corpus “a” already has an essay 2 with another text" in job.error


def test_copies_and_other_languages_are_pointed_out(project, tmp_path):
    rows = [row("1"), row("1"), row("2"), row("3", "私は毎朝八時に起きます。")]
    job = import_files(project, write_rows(tmp_path / "a.csv", rows))
    assert job.result["warnings"] == [
        "a.csv, row 5: essay 3 does not look like English.",
        "a.csv, row 3: essay 1 is also in a.csv, row 2, and is imported once.",
        "a.csv, row 4: essay 2 has the same text as 1 (a.csv, row 2). Both are kept.",
    ]
    assert Essay.objects.count() == 3


def test_filters_ignore_spelling_and_a_misspelt_one_is_refused(project, tmp_path):
    rows = [row("1", draft=1), row("2", draft=2), row("3", "A dog.", draft=1), row("4", l1="th", draft=1)]
    path = write_rows(tmp_path / "a.csv", rows)
    assert (
        "No essay has “Koraen” as its l1"
        in import_files(project, path, keep={"l1": ["Thai", "Koraen"]}).error
    )
    import_files(project, path, keep={"l1": ["KOR"], "draft": ["1"]}, min_words=3)
    assert Essay.objects.get().given_id == "1"


def test_a_sample_is_balanced_capped_previewed_and_repeatable(project, tmp_path):
    rows = [
        row(f"{l1}{number}", "I saw a dog. " * length + "!" * number, l1=l1, writer_id="")
        for l1, length in (("English", 10), ("Korean", 2))
        for number in range(12)
    ]
    choices = {"sample": 12, "cap": 4, "seed": 3}
    path = write_rows(tmp_path / "a.csv", rows)
    drawn = make_preview(project, [path], Choices(**choices), lambda *progress: None).groups
    assert [(g["l1"], g["essays"], g["phrases"]) for g in drawn] == [("Korean", 6, 12), ("English", 3, 12)]
    import_files(project, path, **choices)
    assert Counter(Phrase.objects.values_list("essay__writer__l1", flat=True)) == {
        "English": 12,
        "Korean": 12,
    }
    assert set(Essay.objects.values_list("sampled_until", flat=True)) == {None, 50}
    write_rows(path, rows[::-1])
    assert import_files(project, path, **choices).message.startswith("Nothing")
    assert import_files(project, path, **choices | {"seed": 4}).message.startswith("Added")


def test_a_writer_in_two_files_is_one_person_under_one_corpus_name(project, tmp_path):
    files = [
        write_rows(
            tmp_path / f"{n}.csv", [{"essay_id": n, "writer_id": "w", "l1": "Thai", "text": f"I saw {n}."}]
        )
        for n in ("spring", "autumn", "winter")
    ]
    assert import_files(project, *files[:2], source="spring").result["warnings"] == []
    assert project.writers.count() == 1
    assert "stands for two people" in import_files(project, files[2]).result["warnings"][0]


def test_nothing_is_said_of_essays_that_the_filters_or_the_sample_leave_out(project, tmp_path):
    rows = [row(str(n), writer_id="", l1=l1) for n, l1 in enumerate(["Thai"] + ["Korean"] * 3)]
    path = write_rows(tmp_path / "a.csv", [*rows, rows[-1], *rows[1:3]])
    filtered = make_preview(project, [path], Choices(keep={"l1": ["Thai"]}), lambda *progress: None)
    assert filtered.problems == []
    choices = {"keep": {"l1": ["Korean"]}, "sample": 2}
    sampled = make_preview(project, [path], Choices(**choices), lambda *progress: None)
    assert import_files(project, path, **choices).result["warnings"] == sampled.problems
    [problem] = sampled.problems
    assert f"essay {Essay.objects.get().given_id} is also in" in problem


def test_an_import_takes_over_the_sample_that_its_preview_parsed(
    project, lead, outsider, tmp_path, monkeypatch
):
    def stored(project):
        phrases = Phrase.objects.filter(essay__project=project).order_by("np_id")
        return list(phrases.values_list(*PHRASE_COLUMNS, "essay__sampled_until", "essay__parse__model_name"))

    def unusable(texts, processes):
        raise AssertionError("parsed again")
        yield

    path = write_rows(tmp_path / "a.csv", [row(str(n), "I saw a dog. " * n) for n in range(1, 9)])
    other, choices = outsider.user.memberships.get().project, {"sample": 7, "cap": 3}
    import_files(other, path, **choices)
    with path.open("rb") as file:
        preview = start_import(project, [File(file)], by=lead.user, preview=True, **choices)
    run_job(preview.pk)
    monkeypatch.setattr("annotator.jobs.intake.sampling.extract", unusable)
    job = follow_preview(preview, Choices(**choices), by=lead.user, preview_again=False)
    run_job(job.pk)
    assert stored(project) == stored(other) != []
    assert (job.title, project.uploads.count()) == ("Import of a.csv", 0)
