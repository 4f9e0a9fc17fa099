"""Two more coders code every phrase. The stages after this one have three coders' work."""

from benchmarks.corpus import coded, write_rows
from benchmarks.study import CODERS, Study

API = "/api/projects/study/"
FROM_PYTHON = """
import sys, pandas
from analysis.agreement import agreement_table
codes = pandas.read_csv(sys.argv[1], dtype=str, keep_default_na=False)
agreement_table(codes, list(codes)[3:])
"""
PLACE = ("start", "end", "head_start", "head_end", "phrase")


def run(study: Study) -> None:
    for coder in CODERS[1:]:
        study.command("", "import", "study", study.coded_table(coder))
    study.settle()
    rows = [row for coder in CODERS for row in coded(study.targets, coder)]
    codes = write_rows(study.folder / "codes.csv", [{k: r[k] for k in r if k not in PLACE} for r in rows])
    what = "Agreement of three coders"
    with study.request(what):
        study.lead.get("agreement/")
    study.command(what, "agreement", codes, "-o", study.folder / "agreement.csv")
    study.python(what, FROM_PYTHON, codes)
    study.page("Agreement by pair", "agreement/pairs/")
    study.page("A field’s confusions", "agreement/field/?field=animacy")
    study.page("The phrases behind them", "agreement/cases/?field=animacy")
    study.page("Agreement over time", "agreement/time/report/")
    study.page("Agreement for Word", "agreement.docx")
    _adjudicate(study)


def _adjudicate(study: Study) -> None:
    study.page("The adjudication queue", f"{API}adjudication/")
    disputes = f"{API}essays/{study.lead.get(f'{API}adjudication/').json()['essays'][0]['id']}/disputes/"
    study.page("Open an essay’s disputes", disputes)
    phrases = iter(study.lead.get(disputes).json()["phrases"])

    def decide() -> None:
        phrase = next(phrases)
        body = {"revision": phrase["revision"], "seen": phrase["seen"], "values": {"animacy": "human"}}
        study.lead.send("POST", f"{API}phrases/{phrase['id']}/decision/", json=body)

    study.repeat("Settle a phrase", decide, "API")
