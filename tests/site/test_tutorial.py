"""The tutorial's commands, as a shell runs them."""

import re
import shlex
import shutil
import subprocess
from pathlib import Path

from annotator.demo.build import sample_essays
from annotator.jobs.process import NPCODER
from tests.support.server import environment
from tests.support.study import read_rows

ROOT = Path(__file__).parents[2]
TUTORIAL = (ROOT / "docs/first-study.md").read_text(encoding="utf-8")
SAMPLE = "docs/model-written-essays.csv"


def test_the_commands_lead_from_essays_to_a_restored_backup(tmp_path):
    (tmp_path / "docs").mkdir()
    shutil.copy(ROOT / SAMPLE, tmp_path / SAMPLE)
    commands = "".join(re.findall(r"```sh\n(.*?)```", TUTORIAL, re.DOTALL))
    done = subprocess.run(
        ["bash", "-ec", f'npcoder() {{ {shlex.join(NPCODER)} "$@"; }}\n{commands}'],
        cwd=tmp_path,
        env=environment(tmp_path / "home", PYTHONPATH=str(ROOT)),
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    assert "Nothing was stored" in done.stdout
    assert "Trial run" in (tmp_path / "trial/report.html").read_text(encoding="utf-8")
    assert (tmp_path / "codes.xlsx").exists()
    assert "Projects: First study." in done.stdout


def test_the_labels_that_it_names_are_on_the_pages():
    sources = [*ROOT.glob("templates/**/*.html"), *ROOT.glob("annotator/pages/*.py")]
    pages = "".join(source.read_text(encoding="utf-8") for source in sources)
    labels = [" ".join(label.split()) for label in re.findall(r"\*\*([^*]+)\*\*", TUTORIAL)]
    assert labels
    assert [label for label in labels if label not in pages] == []


def test_its_table_holds_the_sample_projects_essays():
    rows = read_rows((ROOT / SAMPLE).read_bytes())
    assert rows == [{column: essay[column].strip() for column in rows[0]} for essay in sample_essays()]
