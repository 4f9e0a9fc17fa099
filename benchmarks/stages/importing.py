import csv
import os

from benchmarks.study import CODERS, Study

BARE_PIPE = """
import csv, sys, spacy
from annotator.language.model import ensure_model
nlp = spacy.load(ensure_model(), exclude=sys.argv[2:])
texts = (row["text"] for row in csv.DictReader(open(sys.argv[1], encoding="utf-8-sig")))
for _ in nlp.pipe(texts, batch_size=64):
    pass
"""
RACED_UP_TO = 25_000


def set_up(study: Study) -> None:
    """Every other stage needs the essays, and one coder's codes."""
    with study.job("Preview an import", "import_preview"), study.essays.open("rb") as file:
        preview = study.lead.send("POST", "import/", files={"uploads": file}).url
    with study.job("Import essays", "importing"):
        study.lead.submit(study.lead.get(preview), "import")
    study.settle()
    study.command("", "export", "study", "--all", "-o", exported := study.folder / "targets.csv")
    with exported.open(encoding="utf-8-sig", newline="") as rows:
        study.targets = list(csv.DictReader(rows))
    words = study.site.ask("sum(Essay.objects.values_list('word_count', flat=True))")
    print(f"{len(study.targets):,} noun phrases in {words:,} words; load average {os.getloadavg()[0]:.1f}")
    study.command("Import a coded table", "import", "study", study.coded_table(CODERS[0]))
    study.settle()


def run(study: Study) -> None:
    study.command("Import essays", "import", "all", study.essays, home="all-cores")
    study.command("Extract", "extract", study.essays, "-o", study.folder / "extracted.csv")
    if study.size <= RACED_UP_TO:
        study.command("Import on one core", "import", "one", study.essays, home="one-core", one_core=True)
        for what, *excluded in (["nlp.pipe on one core"], ["nlp.pipe on one core, without ner", "ner"]):
            study.python(what, BARE_PIPE, study.essays, *excluded, through="spaCy", one_core=True)
    study.command("Import the same coded table again", "import", "study", study.folder / f"{CODERS[0]}.csv")
    study.page("List of essays", "essays/")
