"""Times imports against what they are built on. Each runs in a process of its own, as a user's would.

python benchmarks/importing.py [--essays FILE] [--megabytes 1000] [--rows 250000]
"""

import argparse
import os
import random
import subprocess
import sys
import tempfile
import time
import tomllib
from collections.abc import Callable, Sequence
from importlib.resources import files
from pathlib import Path

from analysis.spreadsheets import write_csv
from annotator.readers import read_essays
from annotator.readers.tables import read_table
from annotator.scheme import default_scheme

BARE_PIPE = """
import sys, spacy
from pathlib import Path
from annotator.language.model import ensure_model
from annotator.readers import read_essays
nlp = spacy.load(ensure_model(), exclude=sys.argv[2:])
for _ in nlp.pipe((essay.text for essay in read_essays([Path(sys.argv[1])])), batch_size=64):
    pass
"""
IMPORT = ("-m", "annotator.site", "import")
CHANGE = "<change><selection>the</selection><tag><symbol>AR</symbol><correct>a</correct></tag></change>"


def sample_texts() -> list[str]:
    essays = tomllib.loads(files("annotator.demo").joinpath("essays.toml").read_text(encoding="utf-8"))
    return [essay["text"].strip() for essay in essays["essays"]]


def measure(label: str, home: Path, *arguments: object, one_core: bool = False) -> float:
    """Prints wall time, CPU time and the largest process's memory, and returns the CPU time."""

    def pin() -> None:
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})

    started = time.perf_counter()
    process = subprocess.Popen(
        [sys.executable, *map(str, arguments)],
        env=os.environ | {"NPCODER_HOME": str(home), "OPENBLAS_NUM_THREADS": "1"},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        preexec_fn=pin if one_core else None,
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{label}: the command failed")
    cpu = usage.ru_utime + usage.ru_stime
    print(
        f"{label:<52}{time.perf_counter() - started:>8.1f}{cpu:>8.1f}{usage.ru_maxrss / 1024:>8.0f}",
        flush=True,
    )
    return cpu


def parsing(folder: Path, essays: Path | None) -> None:
    if essays is None:
        rows = ([number, "Thai", f"{text} ({number})"] for number, text in enumerate(sample_texts() * 20))
        write_csv(essays := folder / "essays.csv", ["essay_id", "l1", "text"], rows)
    words = sum(len(essay.text.split()) for essay in read_essays([essays]))
    whole = measure(f"nlp.pipe, {words:,} words", folder, "-c", BARE_PIPE, essays, one_core=True)
    lean = measure("nlp.pipe without ner", folder, "-c", BARE_PIPE, essays, "ner", one_core=True)
    ours = measure("import, one core", folder, *IMPORT, "one", essays, one_core=True)
    measure("import, all cores", folder, *IMPORT, "all", essays)
    print(f"  words per CPU second: {whole / ours:.0%} of nlp.pipe, {lean / ours:.0%} of it without ner")


def memory(folder: Path, megabytes: int) -> None:
    texts = [text.replace(" the ", f" {CHANGE} ", 4).replace("\n", "<br/>") for text in sample_texts()]
    for size in (max(1, megabytes // 100), megabytes):
        count = size * 1_000_000 // (sum(map(len, texts)) // len(texts) + 200)
        wanted = set(random.Random(1).sample(range(count), 100))
        with (path := folder / "efcamdat.xml").open("w", encoding="utf-8") as file:
            file.write("<selection><meta><user>A</url></meta><writings>\n")
            file.writelines(
                f'<writing id="{n}" level="{n % 16 + 1}" unit="1">'
                f'<learner id="{n}" nationality="{"jp" if n in wanted else "br"}"/>'
                f'<topic id="1">Work</topic><date>2012-05-01 10:15:00.000</date><grade>88</grade>'
                f"<text>{texts[n % len(texts)]} {n}</text></writing>\n"
                for n in range(count)
            )
            file.write("</writings></selection>")
        label = f"EFCAMDAT, {size:,} MB, 100 of {count:,} essays"
        measure(label, folder, *IMPORT, f"ef{size}", path, "--l1", "Japanese")


def codes(folder: Path, count: int) -> None:
    import pandas as pd

    fields, draw = default_scheme().fields, random.Random(1)
    free = [field for field in fields if field.id not in ("case", "verb_type")]
    columns = ["np_id", "essay_id", "writer_id", "l1", "phrase", "case", "verb_type", *(f.name for f in free)]
    rows = (
        [
            n,
            n // 40,
            n // 120,
            "Thai",
            f"a word{n}",
            "nom",
            "stative",
            *(draw.choice(f.levels).name for f in free),
        ]
        for n in range(count)
    )
    write_csv(path := folder / "codes.csv", columns, rows)
    measure(f"coded table, {count:,} rows", folder, *IMPORT, "codes", path)
    measure("the same table again", folder, *IMPORT, "codes", path)
    bare = _best(lambda: pd.read_csv(path, dtype=str, keep_default_na=False))
    ours = _best(lambda: read_table(path))
    print(f"  read_table {ours:.2f} s, pandas.read_csv {bare:.2f} s")


def _best(work: Callable[[], object]) -> float:
    times = []
    for _ in range(3):
        started = time.process_time()
        work()
        times.append(time.process_time() - started)
    return min(times)


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--essays", type=Path, help="essays to parse; default: the demo's, twenty times")
    parser.add_argument("--megabytes", type=int, default=1000, help="size of the generated EFCAMDAT file")
    parser.add_argument("--rows", type=int, default=250_000, help="size of the generated coded table")
    parser.add_argument("--only", choices=["parsing", "memory", "codes"])
    options = parser.parse_args(arguments)
    print(f"{'':<52}{'wall s':>8}{'CPU s':>8}{'MB':>8}")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "one.txt").write_text("I saw a dog.")
        measure("first import of one sentence", folder, *IMPORT, "first", folder / "one.txt")
        for work, size in ((parsing, options.essays), (memory, options.megabytes), (codes, options.rows)):
            if options.only in (None, work.__name__):
                work(folder, size)
    print(f"load average {os.getloadavg()[0]:.1f}")


if __name__ == "__main__":
    main()
