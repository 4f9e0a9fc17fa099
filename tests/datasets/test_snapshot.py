"""Commands and snapshots need a database that other connections and processes can reach."""

import subprocess
import sys
import textwrap

import pytest

from tests.support.server import environment, npcoder
from tests.support.study import VALUES, read_rows, write_rows

SAVE_DURING_FREEZE = """
    from concurrent.futures import ThreadPoolExecutor
    from annotator.site.boot import boot
    boot()
    from annotator.actions.datasets import freeze_dataset
    from annotator.models import Coding, Project
    from annotator.queries import final_codes

    def exclude_everything():
        return Coding.objects.update(is_target=False)

    def settle_and_save(*arguments, settle=final_codes.settle):
        assert ThreadPoolExecutor().submit(exclude_everything).result(20) == 3
        return settle(*arguments)

    final_codes.TARGETS_PER_QUERY, final_codes.settle = 1, settle_and_save
    print(freeze_dataset(Project.objects.get(), by=None).rows)
"""


@pytest.mark.parametrize("database", ["sqlite", "postgresql"])
def test_freezing_sees_one_moment_and_keeps_no_coder_waiting(tmp_path, request, database):
    extra = {"DATABASE_URL": request.getfixturevalue(database).new_database()} if database != "sqlite" else {}
    ids = [{"np_id": f"n{n}", "essay_id": n, "writer_id": n, "l1": "Japanese"} for n in range(3)]
    npcoder(
        tmp_path, "import", "Study", write_rows(tmp_path / "in.csv", [row | VALUES for row in ids]), **extra
    )
    script = [sys.executable, "-c", textwrap.dedent(SAVE_DURING_FREEZE)]
    done = subprocess.run(script, env=environment(tmp_path, **extra), capture_output=True, text=True)
    assert done.stdout == "3\n", done.stderr

    out = tmp_path / "out.csv"
    npcoder(tmp_path, "export", "Study", "-o", out, "--dataset", 1, **extra)
    assert [row["np_id"] for row in read_rows(out.read_bytes())] == ["n0", "n1", "n2"]
    if database == "sqlite":
        assert "It has: 1." in npcoder(tmp_path, "export", "Study", "-o", out, "--dataset", 2, succeeds=False)
