import tempfile
from pathlib import Path

from analysis.mupdar import Design, analyse, library_versions, write_results
from annotator.jobs.attempt import Attempt
from annotator.models import Dataset, Run
from annotator.readers.tables import read_table


def run(attempt: Attempt) -> None:
    analysis = Run.objects.get(job=attempt.job)
    dataset = analysis.dataset
    with tempfile.TemporaryDirectory(prefix="npcoder-") as folder:
        table, results = Path(folder, "dataset.csv"), Path(folder, "results")
        table.write_bytes(dataset.read_csv())
        result = analyse(read_table(table), Design.from_data(analysis.design), progress=attempt.progress)
        write_results(result, results, title=f"MuPDAR: {dataset}", banner=_banner(dataset))
        with attempt.writing():
            analysis.versions = library_versions()
            analysis.save(update_fields=["versions"])
            attempt.finish("The report is ready.", result.summary, files=results)


def _banner(dataset: Dataset) -> str:
    sentences = []
    if dataset.project.is_demo:
        sentences.append("The essays and codes are model-written samples, not real learners’ work.")
    if dataset.with_suggestions:
        sentences.append("Trial run: suggestions stand in for missing codes. Do not publish these figures.")
    return " ".join(sentences)
