import zlib

from annotator.actions.datasets import freeze_dataset
from annotator.actions.runs import start_run
from tests.support.answers import answer_all, assign


def test_a_runs_files_are_withheld_from_a_lead_who_still_has_to_code(project, essay, lead, coder):
    answer_all(coder, essay)
    job = start_run(freeze_dataset(project, by=None), by=None, in_command=True).job
    job.files.create(name="report.html", compressed=zlib.compress(b"<p>Codes</p>"))
    addresses = [f"{job.get_absolute_url()}{end}" for end in ("report/", "files/report.html")]
    assert [lead.get(address).status_code for address in addresses] == [200, 200]
    assign(lead, essay)
    assert all("still have to code" in lead.get(address).text for address in addresses)
