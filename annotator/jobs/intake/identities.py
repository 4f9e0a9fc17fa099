"""Which essays, writers and phrases are one and the same, within the files and in the project."""

from dataclasses import replace

from analysis.errors import Refusal
from annotator.jobs.intake.spool import Spool
from annotator.models import Phrase, Project
from annotator.readers.records import EssayRecord, Warn


def merged(first: EssayRecord, second: EssayRecord) -> EssayRecord:
    """Two descriptions of one essay, each filling what the other leaves empty."""
    writers = [essay.writer_id for essay in (first, second) if essay.writer_id != essay.essay_id]
    if not (first.text and second.text) and len({writer.lstrip("0") for writer in writers}) == 1:
        writers = [max(writers, key=len)]  # Excel saves the 01 of a coded table as 1
    for name, values in {
        "text": (first.text, second.text),
        "L1": (first.l1, second.l1),
        "level": (first.proficiency, second.proficiency),
        "writer": writers,
    }.items():
        if len(set(values) - {""}) > 1:
            raise Refusal(
                f"{second.place}: essay {second.essay_id} is also in {first.place}, with another {name}. "
                "Correct it or, if these are two essays, give each its own id.",
                code="id_taken",
            )
    with_text = first if first.text else second
    return replace(
        with_text,
        writer_id=writers[0] if writers else first.essay_id,
        l1=first.l1 or second.l1,
        proficiency=first.proficiency or second.proficiency,
        topic=first.topic or second.topic,
        is_reference=(first if first.l1 or not second.l1 else second).is_reference,
        metadata=second.metadata | first.metadata,
        place=first.place,
    )


def merge_repeats(spool: Spool) -> None:
    spool.execute(
        "CREATE TABLE repeats AS SELECT n AS later, first FROM essays JOIN "
        "(SELECT id, source, min(n) AS first FROM essays GROUP BY id, source HAVING count(*) > 1) "
        "USING (id, source) WHERE n > first ORDER BY n"
    )
    for later, first in spool.execute("SELECT later, first FROM repeats"):
        kept, again = spool.essay(first), spool.essay(later)
        spool.revise_essay(first, merged(kept, again))
        spool.execute("UPDATE rows SET essay = ? WHERE essay = ?", (first, later))
        spool.execute("DELETE FROM essays WHERE n = ?", (later,))
        if kept.text and again.text:
            message = f"essay {again.essay_id} is also in {kept.place}, and is imported once."
            spool.remark(first, "repeat", again.place, message)


def meet_project(spool: Spool, warn: Warn) -> None:
    spool.execute(
        "UPDATE essays SET (pk, targets, state) = (SELECT pk, targets, CASE WHEN is_staged THEN 'staged' "
        "  WHEN stored.digest = '' AND essays.digest != '' THEN 'gains_text' ELSE 'present' END "
        "  FROM stored WHERE stored.id = essays.id AND stored.source = essays.source ORDER BY is_staged) "
        "WHERE EXISTS (SELECT 1 FROM stored WHERE stored.id = essays.id AND stored.source = essays.source)"
    )
    both = "SELECT e.place, e.source, e.id FROM essays e JOIN stored s USING (pk) WHERE "
    for place, source, essay_id in spool.execute(
        both + "e.digest != s.digest AND '' NOT IN (e.digest, s.digest)"
    ):
        raise Refusal(
            f"{place}: the corpus “{source}” already has an essay {essay_id} with another text. "
            "Change the id, or import the file under another corpus name.",
            code="id_taken",
        )
    differs = "(e.l1 NOT IN ('', s.l1) OR e.level NOT IN ('', s.level)) AND state = 'present'"
    for place, _, essay_id in spool.execute(both + differs):
        warn(place, f"the project has essay {essay_id} with another L1 or level, which stays as it is.")


def check_writers(spool: Spool) -> None:
    spool.execute(
        "CREATE TABLE writers AS SELECT source, writer, l1, 0 AS n FROM stored WHERE l1 != '' UNION ALL "
        "SELECT source, writer, l1, n FROM essays WHERE l1 != '' AND state = 'new'"
    )
    spool.execute("CREATE INDEX writers_by_id ON writers (source, writer, n)")
    known = (
        "(SELECT l1 FROM writers w WHERE w.source = e.source AND w.writer = e.writer ORDER BY w.n LIMIT 1)"
    )
    query = f"SELECT n, {known} AS known FROM essays e WHERE state = 'new' AND known != l1"
    for number, l1 in spool.execute(query).fetchall():
        essay = spool.essay(number)
        if essay.l1:
            raise Refusal(
                f"{essay.place}: writer {essay.writer_id} has the L1 “{essay.l1}” here and “{l1}” "
                f"elsewhere in the corpus “{essay.source}”. Correct the L1 or the id.",
                code="writer_has_two_l1s",
            )
        first = spool.value(
            "SELECT min(n) FROM writers WHERE source = ? AND writer = ?", essay.source, essay.writer_id
        )
        spool.revise_essay(
            number, replace(essay, l1=l1, is_reference=bool(first) and spool.essay(first).is_reference)
        )


def report_shared_writers(spool: Spool, warn: Warn) -> None:
    """Two files of one corpus get two names unless a person says otherwise. Needs `check_writers`."""
    for writer, first, last in spool.execute(
        "SELECT writer, min(source), max(source) FROM writers "
        "WHERE writer IN (SELECT writer FROM essays WHERE state = 'new' AND writer != id) "
        "GROUP BY writer, l1 HAVING min(source) != max(source) AND max(n) > 0 LIMIT 1"
    ):
        warn(
            f"Writer {writer}",
            f"the corpora “{first}” and “{last}” both have this id, so it stands for two people. "
            "If the files are one corpus, import them under one corpus name (--source).",
        )


def remark_on_equal_texts(spool: Spool) -> None:
    spool.execute("CREATE INDEX essays_by_text ON essays (digest)")
    spool.execute("CREATE INDEX stored_by_text ON stored (digest)")
    twins = spool.execute(
        "SELECT n, place, id, coalesce("
        "  (SELECT id || ' of the corpus “' || source || '”' FROM stored "
        "   WHERE digest = e.digest AND NOT is_staged),"
        "  (SELECT id || ' (' || place || ')' FROM essays WHERE digest = e.digest AND n < e.n)) AS twin "
        "FROM essays e WHERE digest != '' AND state != 'present' AND twin NOTNULL ORDER BY n"
    )
    for number, place, essay_id, twin in twins:
        spool.remark(number, "equal", place, f"essay {essay_id} has the same text as {twin}. Both are kept.")


def load_phrase_ids(spool: Spool, project: Project) -> None:
    spool.execute("CREATE TABLE owners (np_id, pk)")
    if project.pk:
        phrases = Phrase.objects.filter(essay__project=project).values_list("np_id", "essay_id")
        spool.executemany("INSERT INTO owners VALUES (?, ?)", phrases.iterator(5000))
    spool.execute("CREATE INDEX owners_by_id ON owners (np_id)")
    # A CSV export that is saved as a workbook keeps the apostrophe in front of an id such as -5#11.
    spool.execute(
        "UPDATE rows SET np_id = substr(np_id, 2) WHERE np_id LIKE '''%' "
        "AND substr(np_id, 2) IN (SELECT np_id FROM owners) AND np_id NOT IN (SELECT np_id FROM owners)"
    )
    # An np_id names its essay also where Excel has saved the essay id 007 as 7, or that column is gone.
    original = (
        "SELECT s.id FROM rows JOIN owners USING (np_id) JOIN stored s USING (pk) "
        "WHERE essay = essays.n AND s.source = coalesce(essays.source, s.source) AND s.id != essays.id "
        "AND (ltrim(s.id, '0') = ltrim(essays.id, '0') OR instr(np_id, s.id || '#'))"
    )
    spool.execute(f"UPDATE essays SET id = ({original}) WHERE digest = '' AND EXISTS ({original})")


def make_phrase_ids_unique(spool: Spool) -> None:
    """Tables number their rows from 1, in each essay or in each file."""
    spool.execute("CREATE INDEX rows_by_id ON rows (np_id)")
    spool.execute(
        "CREATE TABLE shared AS SELECT r.rowid AS row, e.source || '/' || e.id || '#' || r.np_id AS np_id "
        "FROM rows r JOIN essays e ON e.n = r.essay "
        "WHERE NOT EXISTS (SELECT 1 FROM owners o WHERE o.np_id = r.np_id AND o.pk = e.pk) "
        "AND (EXISTS (SELECT 1 FROM owners o WHERE o.np_id = r.np_id) "
        "  OR EXISTS (SELECT 1 FROM rows other WHERE other.np_id = r.np_id AND other.essay != r.essay))"
    )
    spool.executemany(
        "UPDATE rows SET np_id = ? WHERE rowid = ?", spool.execute("SELECT np_id, row FROM shared")
    )
