import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from analysis.mupdar import Design, analyse, library_versions, write_bundle, write_results
from annotator.jobs.attempt import Attempt
from annotator.language.corrections import corrected_forms
from annotator.models import Dataset, EssayText, Run
from annotator.readers.tables import read_table


def run(attempt: Attempt) -> None:
    analysis = Run.objects.get(job=attempt.job)
    dataset, design = analysis.dataset, Design.from_data(analysis.design)
    with tempfile.TemporaryDirectory(prefix="npcoder-") as folder:
        table, results = Path(folder, "dataset.csv"), Path(folder, "results")
        table.write_bytes(dataset.read_csv())
        frame = read_table(table)
        frame[design.corrected] = _teachers_forms(dataset, frame)
        result = analyse(frame, design, attempt.progress, dataset.notes)
        write_results(result, results, title=f"MuPDAR: {dataset}", banner=_banner(dataset))
        write_bundle(result, results, table)
        with attempt.writing():
            analysis.versions = library_versions()
            analysis.save(update_fields=["versions"])
            attempt.finish("The report is ready.", result.summary, files=results)


def _teachers_forms(dataset: Dataset, frame: pd.DataFrame) -> np.ndarray:
    """Each row's form after correction. It is empty where the essay has no correction at all, since nobody
    may have read it, and where the phrase was rewritten."""
    forms = np.full(len(frame), "", dtype=object)
    texts = EssayText.objects.filter(essay__project=dataset.project).exclude(corrected="")
    if not texts.exists():
        return forms
    outcome = dataset.scheme.by_id[dataset.scheme.outcome]
    ids = {name: level for level, name in outcome.level_names.items()}
    slots = frame[["start", "head_start", outcome.name]].to_numpy()
    rows_of = frame.groupby(["source", "essay_id"]).indices
    for *essay, text, corrected in texts.values_list(
        "essay__source", "essay__given_id", "text", "corrected"
    ).iterator():
        rows = [int(row) for row in rows_of.get(tuple(essay), ()) if all(slots[row])]
        if rows and text.split() != corrected.split():
            asked = [(int(start), int(head), ids.get(form, form)) for start, head, form in slots[rows]]
            forms[rows] = [
                outcome.level_names.get(form or "", "") for form in corrected_forms(text, corrected, asked)
            ]
    return forms


def _banner(dataset: Dataset) -> str:
    sentences = []
    if dataset.project.is_demo:
        sentences.append("The essays and codes are model-written samples, not real learners’ work.")
    if dataset.with_suggestions:
        sentences.append("Trial run: suggestions stand in for missing codes. Do not publish these figures.")
    return " ".join(sentences)
