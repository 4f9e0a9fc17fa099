"""A run as one archive that someone else can check, also without npcoder."""

import json
from hashlib import sha256
from importlib.resources import files
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
import pandas as pd

from analysis.mupdar.output import BUNDLE, earlier_results
from analysis.mupdar.result import Result, library_versions
from analysis.mupdar.variables import Variable

README = """\
A MuPDAR run by npcoder

{dataset}
    The table as it was given. SHA-256: {checksum}
options.json, versions.json
    The run's choices and seed, and the software that made it.
results/
    The tables, and the report if one was made.
reproduce.R, model/
    Run "Rscript reproduce.R" in this folder. It refits the main tables with nnet, lme4 and lmerTest
    (and reads JSON with jsonlite), writes them to reproduced/ and prints how far they are from results/.
    model/rows.csv has the rows that were analysed; its numbers stand for the levels in model/levels.json.

The table and the report may quote essays. Check that you may share those before you pass this on.
"""


def write_bundle(result: Result, folder: Path, dataset: Path) -> None:
    """Add bundle.zip to a folder that `write_results` has filled."""
    results = [path for path in earlier_results(folder) if path.name != BUNDLE]
    name, content = f"dataset{dataset.suffix}", dataset.read_bytes()
    rows, levels = _model_data(result)
    texts = {
        "README.txt": README.format(dataset=name, checksum=sha256(content).hexdigest()),
        "options.json": _json(result.design.to_data()),
        "versions.json": _json(library_versions()),
        "reproduce.R": files("analysis.mupdar").joinpath("reproduce.R").read_text(encoding="utf-8"),
        "model/rows.csv": rows.to_csv(index=False),
        "model/levels.json": _json(levels),
    }
    with ZipFile(folder / BUNDLE, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(name, content)
        for path, text in texts.items():
            archive.writestr(path, text)
        for file in sorted([*results, folder / "summary.json"]):
            archive.write(file, f"results/{file.name}")


def _json(data: Any) -> str:
    return json.dumps(data, indent=2, ensure_ascii=False)


def _model_data(result: Result) -> tuple[pd.DataFrame, dict[str, Any]]:
    """Levels are numbered from 1, so that no spelling or encoding can come between the two programs."""
    natives, learners = result.samples

    def both(first: np.ndarray, second: np.ndarray) -> np.ndarray:
        return np.concatenate([first, second])

    def learners_only(variable: Variable) -> np.ndarray:
        return both(np.zeros(len(natives), dtype=int), variable.codes + 1)

    def about(variable: Variable) -> dict[str, Any]:
        return {"name": variable.name, "levels": variable.levels, "numeric": variable.numbers is not None}

    columns = {
        "row": both(natives.rows, learners.rows) + 1,
        "native": both(np.ones(len(natives), dtype=int), np.zeros(len(learners), dtype=int)),
        "writer": both(natives.clusters, learners.clusters) + 1,
        "form": both(natives.outcome.codes, learners.outcome.codes) + 1,
        "group": learners_only(learners.group),
    }
    for number, (first, second) in enumerate(zip(natives.predictors, learners.predictors, strict=True), 1):
        columns[f"x{number}"] = both(first.codes, second.codes) + 1
        if first.numbers is not None and second.numbers is not None:
            columns[f"x{number}_standardised"] = both(first.numbers, second.numbers)
    columns |= {f"z{number}": learners_only(v) for number, v in enumerate(learners.covariates, 1)}
    variables = {"form": learners.outcome, "group": learners.group}
    variables |= {f"x{number}": v for number, v in enumerate(learners.predictors, 1)}
    variables |= {f"z{number}": v for number, v in enumerate(learners.covariates, 1)}
    levels = {column: about(variable) for column, variable in variables.items()}
    return pd.DataFrame(columns), {"has_writers": learners.writer is not None, "columns": levels}
