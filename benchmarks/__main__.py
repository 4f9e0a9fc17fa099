"""Runs the benchmarks in turn: python -m benchmarks [--phrases N ...] [--essays FILE] [NAME ...]"""

import argparse
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).parents[1]
THESIS_SIZE = 2461


def plan(sizes: list[str], essays: list[str]) -> Iterator[list[str]]:
    yield ["startup"]
    yield ["importing", *(["--essays", *essays] if essays else [])]
    yield ["coding", "speed", "--phrases", *sizes]
    yield ["concordance", "--phrases", *sizes]
    for name, option in (("team", "--nps"), ("agreement", "--phrases"), ("export", "--phrases")):
        yield from ([name, option, size] for size in sizes)
    yield ["mupdar", str(ROOT / "tests/mupdar/reference/mupdar.R"), "--rows", *sizes]
    if essays:
        yield ["tools", *essays]
    yield ["load"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="default: all")
    parser.add_argument("--phrases", type=int, nargs="+", default=[THESIS_SIZE, 25_000, 250_000])
    parser.add_argument("--essays", type=Path, help="a table of real essays; the corpus tools need one")
    options = parser.parse_args()
    essays = [str(options.essays.resolve())] if options.essays else []
    failed = []
    for name, *arguments in plan([str(size) for size in options.phrases], essays):
        if not options.names or name in options.names:
            print(f"\n{name} {' '.join(arguments)}", flush=True)
            if subprocess.run([sys.executable, "-m", f"benchmarks.{name}", *arguments], cwd=ROOT).returncode:
                failed.append(name)
    sys.exit(f"Failed: {', '.join(failed)}" if failed else 0)


if __name__ == "__main__":
    main()
