"""Times every feature through each interface that offers it, with peak memory. Linux only."""

import argparse
import sys
import tempfile
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path

from benchmarks.corpus import Corpus
from benchmarks.label_studio import time_label_studio
from benchmarks.large_file import time_large_file
from benchmarks.measuring import Cost
from benchmarks.results import Results
from benchmarks.stages.importing import set_up
from benchmarks.startup import time_startup
from benchmarks.study import Study
from tests.support.site import Site

THESIS_SIZE = 2461
STAGES = (
    *("importing", "coding", "datasets", "mupdar", "tools", "tool_commands", "judges"),
    *("agreement", "concordance", "team", "upkeep"),
)
PARTS = ("startup", "large_file", *STAGES)


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--only", nargs="*", choices=PARTS, default=PARTS)
    parser.add_argument("--phrases", type=int, nargs="+", default=[THESIS_SIZE, 25_000, 250_000])
    parser.add_argument("--essays", type=Path, help="whose sentences to use; default: the sample project’s")
    parser.add_argument("--label-studio", type=Path, nargs=2, metavar=("PROGRAM", "DRIVER"))
    parser.add_argument("--keep", type=Path, help="a new folder in which to leave the projects, to profile")
    return parser.parse_args()


def main() -> None:
    options, results, failed = read_options(), Results(), []

    @contextmanager
    def going_on_after_failure(name: str) -> Iterator[None]:
        try:
            yield
        except Exception:
            traceback.print_exc()
            failed.append(name)

    corpus, stages = Corpus(options.essays), [name for name in STAGES if name in options.only]
    with tempfile.TemporaryDirectory(prefix="npcoder-benchmark-") as scratch:
        folder = options.keep or Path(scratch)
        folder.mkdir(exist_ok=not options.keep)
        if "startup" in options.only:
            time_startup(folder, results)
        if "large_file" in options.only:
            time_large_file(corpus, folder, results)
        for size in options.phrases if stages else ():
            with Site(folder / str(size), NPCODER_SILENCE_SECONDS="30") as site:
                set_up(study := Study(site, size, corpus, results))
                for name in stages:
                    with going_on_after_failure(f"{name} at {size:,}"):
                        import_module(f"benchmarks.stages.{name}").run(study)
                study.note("Peak of the web process alone", "page", Cost(0, None, study.web_megabytes))
        if options.label_studio:
            with going_on_after_failure("Label Studio"):
                time_label_studio(*options.label_studio, options.phrases, folder, results)
    print(f"\n{results.tables()}")
    sys.exit(f"Failed: {', '.join(failed)}" if failed else 0)


if __name__ == "__main__":
    main()
