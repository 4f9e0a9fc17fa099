"""Every later version must open the backups in stored/, which scripts/store-backup makes."""

from pathlib import Path

import pytest

from annotator.backup.archive import FORMAT, open_archive
from tests.support.site import Site
from tests.support.study import read_rows


@pytest.mark.parametrize("number", range(1, FORMAT + 1))
def test_a_stored_backup_of_each_format_is_restored(tmp_path, number):
    stored = Path(__file__).parent / "stored" / f"format-{number}.zip"
    with open_archive(stored) as archive:
        counts = [
            archive.tables[f"annotator.{name}"].rows for name in ("essay", "phrase", "coding", "change")
        ]
    with Site(tmp_path) as site:
        assert "Sample study" in site.command("restore", stored)
        assert site.ask("[model.objects.count() for model in (Essay, Phrase, Coding, Change)]") == counts
        assert site.ask("b'<html' in Run.objects.first().job.files.get(name='report.html').read()")
        site.command("export", site.ask("project().slug"), "-o", tmp_path / "codes.csv")
    assert len(read_rows((tmp_path / "codes.csv").read_bytes())) > 500
