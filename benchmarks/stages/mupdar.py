import shutil
import sys

from benchmarks.measuring import run_process
from benchmarks.study import Study
from tests.support.site import ROOT

REFERENCE = ROOT / "tests" / "mupdar" / "reference"
RACED_UP_TO = 25_000  # R takes many minutes on more
FROM_PYTHON = """
import sys, pandas
from analysis.mupdar import mupdar
frame = pandas.read_csv(sys.argv[1], dtype=str, keep_default_na=False)
mupdar(frame, outcome="form", group="l1", reference="English", writer="writer_id", predictors=list(frame)[6:])
"""


def run(study: Study) -> None:
    study.page("The run form", "analysis/")
    form = study.lead.get("analysis/")
    with study.job("Freeze and run MuPDAR", "mupdar"):
        study.lead.submit(form)
    study.command("Freeze and run MuPDAR", "run", "study", "-o", study.folder / "run")
    (first, job), (second, _) = study.site.ask("list(Run.objects.values_list('pk', 'job'))")
    study.page("Open a report", f"jobs/{job}/report/")
    study.page("Compare two runs", f"runs/compare/report/?run={first}&run={second}")
    study.page(
        "A report’s cell in the concordance", f"runs/{first}/phrases/?l1={study.corpus.l1s[1]}&form=DA"
    )
    _race(study)


def _race(study: Study) -> None:
    table, results = study.folder / "simulated.csv", study.folder / "simulated"
    env = study.site.environment | {"OPENBLAS_NUM_THREADS": "1"}  # R's faster setting
    run_process(sys.executable, REFERENCE / "simulate.py", table, f"--rows={study.size}", "--seed=3", env=env)
    study.command("MuPDAR on a table", "mupdar", table, "-o", results, "--no-report")
    study.python("MuPDAR on a table", FROM_PYTHON, table)
    if shutil.which("Rscript") and study.size <= RACED_UP_TO:
        cost = run_process("Rscript", REFERENCE / "mupdar.R", table, results / "r.json", "--race", env=env)
        study.note("MuPDAR on a table", "R", cost)
    study.command("MuPDAR on a table, with the report", "mupdar", table, "-o", results)
