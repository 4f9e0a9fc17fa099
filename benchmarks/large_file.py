"""Shows that an import's memory does not grow with its file."""

import random
from html import escape
from pathlib import Path

from annotator.jobs.process import NPCODER
from benchmarks.corpus import Corpus
from benchmarks.measuring import run_process
from benchmarks.results import Results
from tests.support.server import environment

CHANGE = "<change><selection>the</selection><tag><symbol>AR</symbol><correct>a</correct></tag></change>"


def time_large_file(corpus: Corpus, folder: Path, results: Results) -> None:
    texts = [escape(e["text"]).replace(" the ", f" {CHANGE} ", 4) for e in corpus.essays(100, "large")]
    for megabytes in (10, 1000):
        count = megabytes * 1_000_000 // (sum(map(len, texts)) // len(texts) + 200)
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
        env = environment(folder / f"large-{megabytes}")
        cost = run_process(*NPCODER, "import", "large", path, "--l1", "Japanese", env=env)
        results.add(f"Import 100 essays from {megabytes:,} MB of EFCAMDAT", "command", cost)
        path.unlink()
