import hashlib
import json
import random
import stat
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from analysis.errors import Refusal
from annotator.backup.archive import open_archive
from annotator.backup.restoring import check_archive
from tests.support.site import Site


def rewritten(original, path, *, manifest=lambda data: None, table=None, rows=None):
    """A copy with a changed manifest, or with a table's rows changed and its checksum made to fit."""
    with zipfile.ZipFile(original) as old, zipfile.ZipFile(path, "w") as new:
        members = {name: old.read(name) for name in old.namelist()}
        data = json.loads(members["manifest.json"])
        if table:
            name, entry = f"tables/{table}.jsonl", data["tables"][table]
            records = [
                dict(zip(entry["columns"], json.loads(x), strict=True)) for x in members[name].splitlines()
            ]
            lines = [json.dumps(list(record.values())) + "\n" for record in rows(records)]
            members[name] = "".join(lines).encode()
            entry |= {"rows": len(lines), "sha256": hashlib.sha256(members[name]).hexdigest()}
        manifest(data)
        for name, content in (members | {"manifest.json": json.dumps(data)}).items():
            new.writestr(name, content)
    return path


def test_a_project_moves_from_sqlite_to_postgresql_and_back_unchanged(tmp_path, sample_backup, postgresql):
    with Site(sample_backup.parent) as laptop:
        original = laptop.ask("checksums()")
    with Site(tmp_path / "server", DATABASE_URL=postgresql.new_database()) as server:
        server.command("restore", sample_backup)
        assert server.ask("checksums()") == original
        server.command("backup", tmp_path / "server.zip")
        assert "is using the database" in server.command(
            "restore", sample_backup, "--replace", succeeds=False
        )
        assert server.ask("len(phrases(2))") == 2  # new rows get ids that are free
        server.stop()

        null = rewritten(
            sample_backup,
            tmp_path / "null.zip",
            table="annotator.essay",
            rows=lambda rows: [row | {"topic": "a\0b", "metadata": json.dumps({"k": "\0"})} for row in rows],
        )
        server.command("restore", null, "--replace")
        assert server.ask("Essay.objects.values_list('topic', 'metadata').last()") == ["a�b", {"k": "�"}]
    with Site(tmp_path / "laptop") as laptop:
        laptop.command("restore", tmp_path / "server.zip")
        assert laptop.ask("checksums()") == original


@pytest.mark.parametrize("on_postgresql", [False, True])
def test_a_backup_made_while_people_code_shows_one_moment(tmp_path, request, on_postgresql):
    database = {"DATABASE_URL": request.getfixturevalue("postgresql").new_database()} if on_postgresql else {}
    with Site(tmp_path, **database) as site, ThreadPoolExecutor() as pool:
        site.serve("--no-worker")
        coder, phrases, finished = site.person(), iter(site.ask("phrases(3000)")), threading.Event()

        def code():
            while not finished.is_set():
                assert site.save(coder, next(phrases)).ok

        coding = [pool.submit(code) for _ in range(2)]
        try:
            site.command("backup", tmp_path / "backup.zip")
        finally:
            finished.set()
        assert [saves.exception() for saves in coding] == [None, None]
        with open_archive(tmp_path / "backup.zip") as archive:
            assert "sessions.session" not in archive.tables
            rows = [archive.tables[f"annotator.{name}"].rows for name in ("coding", "change")]
        assert 0 < rows[0] == rows[1] < site.ask("Coding.objects.count()")
    assert stat.S_IMODE((tmp_path / "backup.zip").stat().st_mode) == 0o600


def test_nothing_is_overwritten_unasked_or_by_a_bad_backup(tmp_path, sample_backup):
    with Site(tmp_path) as site:
        site.ask("phrases(1)")
        assert "exists" in site.command("backup", sample_backup, succeeds=False)
        assert "is using the database" in site.command("restore", sample_backup, "--replace", succeeds=False)
        site.serve("--no-worker")
        assert "already serving" in site.command("restore", sample_backup, "--replace", succeeds=False)
        site.stop()
        assert "--replace" in site.command("restore", sample_backup, succeeds=False)
        for change in (lambda rows: rows[1:], lambda rows: [row | {"word_count": "many"} for row in rows]):
            bad = rewritten(sample_backup, tmp_path / "bad.zip", table="annotator.essay", rows=change)
            assert "is damaged" in site.command("restore", bad, "--replace", succeeds=False)
        assert site.ask("[project().name, Phrase.objects.count()]") == ["Study", 1]
        site.stop()
        assert "before-restore" in site.command("restore", sample_backup, "--replace")
        assert site.ask("[Project.objects.count(), Essay.objects.count()]") == [1, 30]


def test_a_damaged_database_is_named_and_can_be_replaced(tmp_path, sample_backup):
    with Site(tmp_path) as site:
        site.home.mkdir()
        (site.home / "npcoder.sqlite3").write_bytes(b"not a database" * 1000)
        assert "file is damaged" in site.command("serve", "--port", 0, succeeds=False)
        assert "Sample study" in site.command("restore", sample_backup, "--replace")
    assert len(list(site.home.glob("backups/unreadable-*.sqlite3"))) == 1


def test_an_upgrade_backs_up_first_and_that_older_backup_is_restored_by_migrating(tmp_path):
    with Site(tmp_path / "old") as site:
        site.ask("phrases(2)")
        site.ask("call_command('migrate', 'admin', 'zero', verbosity=0)")  # an older version lacked a table
        site.stop()
        assert site.ask("bool(session('lead'))")
        (older,) = site.home.glob("backups/before-upgrade-*.zip")

        site.ask("MigrationRecorder(connection).record_applied('annotator', '0999_future')")
        assert "newer npcoder" in site.command("serve", "--port", 0, succeeds=False)
    with Site(tmp_path / "new") as site:
        site.command("restore", older)
        assert site.ask("Phrase.objects.count()") == 2
        assert "django_admin_log" in site.ask("connection.introspection.table_names()")
        assert not (site.home / "backups").exists()


def check(path):
    with open_archive(path) as archive:
        check_archive(archive)


@pytest.mark.parametrize(
    ("change", "sentence"),
    [
        (lambda data: data.update(format=99), "newer npcoder"),
        (lambda data: data["migrations"].append(["annotator", "0999_future"]), "newer npcoder"),
        (lambda data: data.update(migrations=[]), "gaps"),
        (lambda data: data.update(tables=7), "damaged"),
        (lambda data: data["tables"].pop("annotator.coding"), "tables are not"),
        (lambda data: data["tables"].update({"../../file": data["tables"]["auth.user"]}), "damaged"),
        (lambda data: data["tables"]["auth.user"]["columns"].append("id); DROP TABLE a"), "tables are not"),
        (lambda data: data["tables"]["auth.user"].update(sha256="0"), "checksum"),
    ],
)
def test_a_wrong_manifest_is_refused(tmp_path, sample_backup, change, sentence):
    with pytest.raises(Refusal, match=sentence):
        check(rewritten(sample_backup, tmp_path / "changed.zip", manifest=change))


def test_a_file_that_was_cut_short_or_overwritten_is_refused(tmp_path, sample_backup):
    whole, chance = sample_backup.read_bytes(), random.Random(1)
    for place in [0, len(whole) - 30, *chance.sample(range(len(whole) - 5000), 8)]:
        for content in (whole[:place], whole[:place] + chance.randbytes(200) + whole[place + 200 :]):
            (tmp_path / "damaged.zip").write_bytes(content)
            with pytest.raises(Refusal, match="damaged"):
                check(tmp_path / "damaged.zip")
