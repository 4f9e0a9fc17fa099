import pytest

from analysis.errors import Refusal
from analysis.spreadsheets import Sheet, write_table
from annotator.jobs.attempt import Attempt
from annotator.jobs.import_preview import make_preview
from annotator.models import Change, Coding, Essay, Job, Phrase
from annotator.models.decisions import DecisionChange
from annotator.queries.final_codes import final_codes
from annotator.queries.phrase_table import PhraseTable
from annotator.readers.choices import Choices
from tests.support.scheme import merge
from tests.support.study import JUDGED, VALUES, add_essay, code, import_files, read_rows, targets, write_rows

TEXT = "I read a book about the sea. Then I saw the sea."
ESSAY = {"essay_id": "007", "writer_id": "w", "l1": "Thai"}


def finals(project):
    return {
        c.phrase.np_id: (c.start, c.end, c.values.get("animacy"))
        for _, cs in final_codes(project)
        for c in cs
    }


ROWS = [
    {**ESSAY, "np_id": "n1", "phrase": "a book", "left": "I read", "animacy": "ling"},
    {**ESSAY, "np_id": "n2", "phrase": "The  sea", "left": "I saw", "animacy": "natural"},
]


@pytest.mark.parametrize("order", ["one table", "together", "texts first", "codes first"])
def test_codes_meet_their_text_in_any_order_and_keep_their_ids(project, tmp_path, order):
    texts, codes = (
        write_rows(tmp_path / "t.csv", [ESSAY | {"text": TEXT}]),
        write_rows(tmp_path / "c.csv", ROWS),
    )
    both = write_rows(tmp_path / "b.csv", [row | {"text": TEXT} for row in ROWS])
    imports = {
        "one table": [[both]],
        "together": [[codes, texts]],
        "texts first": [[texts], [codes]],
        "codes first": [[codes], [texts]],
    }[order]
    for files in imports:
        assert import_files(project, *files).error == ""
    assert finals(project) == {"n1": (7, 13, "ling"), "007#24": (20, 27, None), "n2": (40, 47, "natural")}
    assert Essay.objects.get().target_count == 3
    assert Phrase.objects.get(np_id="n2").parsed["form"] == "DA"
    for files in imports:
        assert import_files(project, *files).message.startswith("Nothing was added or changed.")


def test_offsets_that_do_not_fit_are_mended_by_the_words_or_refused(project, tmp_path):
    row = {**ESSAY, "text": TEXT, "start": 41, "end": 48, "phrase": "the moon", "animacy": "natural"}
    assert (
        "c.csv, row 2: the offsets do not fit"
        in import_files(project, write_rows(tmp_path / "c.csv", [row])).error
    )
    job = import_files(project, write_rows(tmp_path / "c.csv", [row | {"phrase": "the sea"}]))
    assert "found by its words" in job.result["warnings"][0]
    assert finals(project)["007#44"] == (40, 47, "natural")


def test_a_phrase_that_the_parser_missed_is_the_coders_addition(project, tmp_path):
    row = {**ESSAY, "text": TEXT, "np_id": "x", "phrase": "Then", "animacy": "other"}
    import_files(project, write_rows(tmp_path / "c.csv", [row]))
    assert (finals(project)["x"], Phrase.objects.get(np_id="x").added) == ((29, 33, "other"), True)


def test_a_column_about_single_phrases_is_a_note_and_repeated_ids_are_kept_apart(project, tmp_path):
    rows = [
        {"essay_id": essay, "np_id": number, "age": 20, "remark": "odd" * (number == 1), **VALUES}
        for essay in "ab"
        for number in (1, 2)
    ]
    for _ in range(2):
        import_files(project, write_rows(tmp_path / "c.csv", rows))
    assert [essay.metadata for essay in Essay.objects.all()] == [{"age": "20"}] * 2
    assert Coding.objects.filter(note="remark: odd").count() == 2
    assert len(finals(project)) == Phrase.objects.count() == 4


@pytest.fixture
def coded(project, coder, second_coder):
    """A final, a disputed and an uncoded phrase."""
    essay = add_essay(project, "I saw [a dog] near [the station] with [luck].", given_id="007")
    agreed, disputed, _ = targets(essay)
    code(coder, agreed, animacy="non_human")
    code(coder, disputed, animacy="place_time")
    code(second_coder, disputed, animacy="other")
    return essay


def exported(project, path):
    table = PhraseTable(project)
    write_table(path, Sheet("NPs", table.columns, table.export_rows(everything=True)))
    return path


@pytest.mark.parametrize("name", ["export.csv", "export.xlsx"])
def test_an_untouched_export_changes_nothing(project, coded, coder, tmp_path, name):
    path = exported(project, tmp_path / name)
    code(coder, targets(coded)[2], number="plural")
    before = Change.objects.count(), finals(project)
    job = import_files(project, path)
    assert (job.message[:29], job.result["warnings"]) == ("Nothing was added or changed.", [])
    assert (Change.objects.count(), finals(project), DecisionChange.objects.count()) == (*before, 0)


def test_edits_are_previewed_then_become_final_codes(project, coded, tmp_path):
    rows = read_rows(exported(project, tmp_path / "a.csv").read_bytes().removeprefix(b"\xef\xbb\xbf"))
    rows[2] |= {field: VALUES[field] for field in JUDGED}
    path = write_rows(tmp_path / "a.csv", [row | {"animacy": "mental", "essay_id": "7"} for row in rows])
    preview = make_preview(project, [path], Choices(), lambda *progress: None)
    assert preview.edits[0][:5] == ("a.csv, row 2", "a dog", "animacy", "non_human", "mental")
    assert not DecisionChange.objects.exists()
    assert import_files(project, path).message.startswith("Recorded edits to 3 noun phrases.")
    again = read_rows(exported(project, tmp_path / "b.csv").read_bytes())
    assert [(row["animacy"], row["status"]) for row in again] == [("mental", "final")] * 3
    assert set(DecisionChange.objects.values_list("origin", flat=True)) == {"import"}
    assert (Coding.objects.count(), Essay.objects.count()) == (3, 1)
    assert import_files(project, path).message.startswith("Nothing")


@pytest.mark.parametrize(("cell", "warnings"), [("non_human", 0), ("mental", 1)])
def test_an_old_sheet_does_not_undo_later_work(project, coded, coder, tmp_path, cell, warnings):
    row = read_rows(exported(project, tmp_path / "a.csv").read_bytes().removeprefix(b"\xef\xbb\xbf"))[0]
    code(coder, targets(coded)[0], animacy="human")
    job = import_files(project, write_rows(tmp_path / "a.csv", [row | {"animacy": cell}]))
    assert (finals(project)[row["np_id"]][2], len(job.result["warnings"])) == ("human", warnings)


def test_an_export_gives_another_project_no_codes_that_nobody_chose(project, coded, outsider, tmp_path):
    other = outsider.user.memberships.get().project
    import_files(other, exported(project, tmp_path / "a.csv"))
    assert Coding.objects.filter(phrase__essay__project=other).count() == 2
    assert list(finals(other)) == list(finals(project))


def test_an_id_and_codes_alone_find_their_phrase(project, tmp_path):
    add_essay(project, "I saw [a dog] near [the station].", given_id="007")
    rows = [{"np_id": np_id, "animacy": "other"} for np_id in ("007#8", "007#21")]
    job = import_files(project, write_rows(tmp_path / "c.csv", [*rows, {"np_id": "Total"}]))
    assert job.result["warnings"] == ["c.csv, row 4: the row has no phrase and no codes, so it is left out."]
    assert finals(project) == {"007#8": (6, 11, "other"), "007#21": (17, 28, "other")}


def test_tables_without_words_are_told_apart_by_their_outcomes(project, tmp_path):
    for name, forms in {"a": "DA IA ZA", "copy": "DA IA ZA", "b": "ZA DA DA", "b again": "ZA DA DA"}.items():
        rows = [{**ESSAY, "np_id": n, **VALUES, "form": form} for n, form in enumerate(forms.split())]
        import_files(project, write_rows(tmp_path / f"{name}.csv", rows))
    assert sorted(Essay.objects.values_list("source", "target_count")) == [("a", 3), ("b", 3)]


def test_an_export_brings_its_codes_to_a_project_that_has_only_the_essays(project, coded, outsider, tmp_path):
    other = outsider.user.memberships.get().project
    add_essay(other, "I saw [a dog] near [the station] with [luck].", given_id="007")
    path = exported(project, tmp_path / "a.xlsx")
    assert import_files(other, path).message.startswith("Stored 2 codings.")
    assert finals(other) == finals(project)
    assert import_files(other, path).message.startswith("Nothing")


def test_a_sheet_can_be_edited_again_and_keeps_later_work_on_other_cells(project, coded, coder, tmp_path):
    row = read_rows(exported(project, tmp_path / "a.csv").read_bytes())[0]
    code(coder, targets(coded)[0], animacy="human")
    for edit in ({"number": "plural"}, {"noun_type": "proper"}):
        row |= edit
        assert import_files(project, write_rows(tmp_path / "a.csv", [row])).result["warnings"] == []
    now = read_rows(exported(project, tmp_path / "b.csv").read_bytes())[0]
    assert (now["animacy"], now["number"], now["noun_type"]) == ("human", "plural", "proper")


def test_an_old_sheet_does_not_settle_a_later_dispute(project, coded, second_coder, tmp_path):
    row = read_rows(exported(project, tmp_path / "a.csv").read_bytes())[0]
    code(second_coder, targets(coded)[0], animacy="human")
    import_files(project, write_rows(tmp_path / "a.csv", [row | {"number": "plural"}]))
    now = read_rows(exported(project, tmp_path / "b.csv").read_bytes())[0]
    assert (now["animacy"], now["number"], now["status"]) == ("", "plural", "unsettled")


def test_an_edit_that_changes_a_dependent_field_says_so(project, coded, tmp_path):
    row = read_rows(exported(project, tmp_path / "a.csv").read_bytes())[0]
    job = import_files(project, write_rows(tmp_path / "a.csv", [row | {"case": "acc_p"}]))
    assert "a.csv, row 2: verb_type follows from another field, and is “none”." in job.result["warnings"]


@pytest.mark.parametrize("together", [True, False])
def test_one_coded_table_may_cover_two_corpora(project, tmp_path, together):
    texts = {"learners": ("007", "I saw a dog."), "natives": ("n1", "We like the sea.")}
    files = [
        write_rows(tmp_path / f"{name}.csv", [{"essay_id": i, "text": t}]) for name, (i, t) in texts.items()
    ]
    rows = [
        {"essay_id": i, "phrase": p, "animacy": "other"} for i, p in (("007", "a dog"), ("n1", "the sea"))
    ]
    if not together:
        import_files(project, *files)
    import_files(project, *files * together, write_rows(tmp_path / "c.csv", rows))
    assert sorted(Coding.objects.values_list("phrase__essay__source", flat=True)) == ["learners", "natives"]
    assert Essay.objects.count() == 2


def many_essays(tmp_path, name, **cells):
    rows = [{**ESSAY, "essay_id": n, "phrase": "a book", "animacy": "ling", **cells} for n in range(3)]
    return write_rows(tmp_path / name, rows)


@pytest.mark.parametrize("cells", [{"animacy": "other"}, {"text": TEXT}])
def test_a_late_failure_leaves_stored_essays_as_they_were(project, tmp_path, monkeypatch, cells):
    def fail(job):
        raise Refusal("The disk is full.", code="disk_full")

    import_files(project, many_essays(tmp_path, "c.csv"))
    before = finals(project), Change.objects.count()
    monkeypatch.setattr("annotator.jobs.intake.ROWS_PER_TRANSACTION", 1)
    monkeypatch.setattr("annotator.jobs.importing.publish_essays", fail)
    assert import_files(project, many_essays(tmp_path, "c.csv", **cells)).error == "The disk is full."
    assert (finals(project), Change.objects.count()) == before


def meanwhile(monkeypatch, happen):
    """Once the import has worked out all its changes."""
    report = Attempt.progress

    def progress(attempt, done, total, message):
        report(attempt, done, total, message)
        if message == "Storing the changes":
            happen(attempt.job)

    monkeypatch.setattr(Attempt, "progress", progress)
    monkeypatch.setattr("annotator.jobs.intake.ROWS_PER_TRANSACTION", 1)


def test_changes_that_waited_on_disk_are_all_made(project, tmp_path, monkeypatch):
    import_files(project, many_essays(tmp_path, "c.csv"))
    stored_early = []
    meanwhile(monkeypatch, lambda job: stored_early.extend(Change.objects.filter(revision=2)))
    job = import_files(project, many_essays(tmp_path, "c.csv", animacy="other"))
    assert (job.message[:8], stored_early) == ("Stored 3", [])
    assert [animacy for *_, animacy in finals(project).values()] == ["other"] * 3


MISHAPS = {
    "cancelled": lambda job: Job.objects.filter(pk=job.pk).update(status=Job.Status.CANCELLED),
    "changed elsewhere": lambda job: Coding.objects.filter(phrase__essay__given_id="2").update(revision=2),
    "changed the scheme": lambda job: merge(job.project, "animacy", "other", into="mental"),
}


@pytest.mark.parametrize("mishap", MISHAPS)
def test_an_import_that_is_overtaken_changes_no_coding(project, tmp_path, monkeypatch, mishap):
    import_files(project, many_essays(tmp_path, "c.csv"))
    meanwhile(monkeypatch, MISHAPS[mishap])
    job = import_files(project, many_essays(tmp_path, "c.csv", animacy="other"))
    assert mishap in (job.error or job.status)
    assert ([animacy for *_, animacy in finals(project).values()], Change.objects.count()) == (
        ["ling"] * 3,
        3,
    )


@pytest.mark.parametrize("order", [[[0, 1]], [[0], [1]], [[1], [0]]])
def test_codes_whose_zeros_excel_dropped_still_meet_their_text(project, tmp_path, order):
    row = {**ROWS[0], "np_id": "007#9", "essay_id": "7", "writer_id": "1", "start": 7, "end": 13}
    files = [
        write_rows(tmp_path / "t.csv", [ESSAY | {"writer_id": "01", "text": TEXT}]),
        write_rows(tmp_path / "c.csv", [row]),
    ]
    for numbers in order:
        assert import_files(project, *(files[number] for number in numbers)).error == ""
    assert (Essay.objects.get().given_id, finals(project)["007#9"]) == ("007", (7, 13, "ling"))


def test_a_csv_export_saved_as_a_workbook_is_recognised_despite_its_apostrophes(project, coder, tmp_path):
    code(coder, targets(add_essay(project, "I saw [a dog].", given_id="-5"))[0], animacy="human")
    [row] = read_rows(exported(project, tmp_path / "a.csv").read_bytes())
    assert row["essay_id"] == "'-5"
    write_table(tmp_path / "a.xlsx", Sheet("a", list(row), [(row | {"animacy": "other"}).values()]))
    assert import_files(project, tmp_path / "a.xlsx").message.startswith("Recorded edits to 1")
