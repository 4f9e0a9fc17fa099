from annotator.models import Coding, Essay, Phrase, Writer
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
