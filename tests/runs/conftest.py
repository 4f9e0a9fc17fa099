import gzip
from pathlib import Path

import pytest

from annotator.jobs.runner import run_job
from annotator.models import Run
from tests.support.study import import_files

SIMULATED = Path(__file__).parents[1] / "mupdar" / "reference" / "thesis_size.csv.gz"


@pytest.fixture
def study(project, tmp_path):
    """The project, with a quarter of the simulated table as its final codes."""
    header, *rows = gzip.decompress(SIMULATED.read_bytes()).splitlines(keepends=True)
    (tmp_path / "coded.csv").write_bytes(b"".join([header, *rows[::4]]))
    assert import_files(project, tmp_path / "coded.csv").status == "done"
    return project


@pytest.fixture
def post_run():
    """Posts a run form, and does the worker's part."""

    def post(client, url, **data):
        response = client.post(url, data)
        assert response.status_code == 302, response.context["form"].errors
        run_job(Run.objects.first().job_id)
        run = Run.objects.first()
        assert run.job.status == "done", run.job.error
        return run

    return post
