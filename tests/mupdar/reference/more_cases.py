"""Cases that mupdar.R does not cover. Running this file asks R for the answers in more_cases.json.gz:
the bundle's own script for other kinds of data, and course.R for the additive model."""

import gzip
import json
import subprocess
import tempfile
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pandas as pd

from analysis.mupdar import mupdar, write_bundle

HERE = Path(__file__).parent
PREDICTORS = ["number", "noun_count", "definiteness", "premod_a"]


def simulated():
    """Numbers are added by arithmetic, so that they do not depend on NumPy's generator."""
    table = pd.read_csv(HERE / "thesis_size.csv.gz", dtype=str, keep_default_na=False)
    row, writer = table.np_id.astype(int), table.writer_id.str[1:].astype(int)
    length = row * 7 % 11 + 3 * (table.premod_a == "yes") + 2 * (table.form == "DA") * (row % 3)
    # Each writer has two ages, and omits more articles in the middle of the range.
    age = 15 + writer * 5 % 9 + 2 * (row % 2)
    omits = (table.l1 != "English") & (row * 13 % 100 < 55 - 2.5 * (age - 20) ** 2 + 20 * (writer % 3))
    return table.assign(length=length, age=age, later_form=np.where(omits, "ZA", table.form))


def cases():
    table, numeric = simulated(), [*PREDICTORS, "length"]
    nameless = table[table.form != "IA"].drop(columns=["writer_id", "essay_id"])
    return {
        "numeric predictor": mupdar(table, predictors=numeric),
        "two forms, no writers": mupdar(nameless, predictors=numeric),
        "thesis preset": mupdar(table, predictors=numeric, preset="thesis", reference="Chinese"),
    }


def course():
    return mupdar(simulated(), predictors=PREDICTORS, outcome="later_form", course="age")


def _tables(folder):
    return {
        path.stem: json.loads(pd.read_csv(path).to_json(orient="records")) for path in folder.glob("*.csv")
    }


if __name__ == "__main__":
    answers = {}
    for name, result in {**cases(), "course": course()}.items():
        folder = Path(tempfile.mkdtemp())
        result.save(folder, report=False)
        write_bundle(result, folder, HERE / "thesis_size.csv.gz")
        ZipFile(folder / "bundle.zip").extractall(folder / "bundle")
        script = HERE.resolve() / "course.R" if name == "course" else "reproduce.R"
        subprocess.run(["Rscript", script], cwd=folder / "bundle", check=True)
        answers[name] = _tables(folder / "bundle" / "reproduced")
        answers[name] |= {"predictions": answers[name]["predictions"][::20]} if name != "course" else {}
    (HERE / "more_cases.json.gz").write_bytes(gzip.compress(json.dumps(answers).encode(), mtime=0))
