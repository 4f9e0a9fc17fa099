"""Races `npcoder mupdar --no-report` against R on simulated tables, as whole processes.

python benchmarks/mupdar.py tests/mupdar/reference/mupdar.R
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

SIMULATOR = Path(__file__).parents[1] / "tests" / "mupdar" / "reference" / "simulate.py"


@dataclass(frozen=True, order=True)
class Cost:
    cpu: float
    elapsed: float
    megabytes: float


def measure(*command: str | Path, repeats: int = 1) -> Cost:
    """The median by CPU time. Both sides get one BLAS thread, which is also R's faster setting."""
    costs = []
    for _ in range(repeats):
        with tempfile.TemporaryFile() as log:
            start = time.perf_counter()
            environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
            process = subprocess.Popen(command, stdout=log, stderr=log, env=environment)
            _, status, usage = os.wait4(process.pid, 0)
            if status:
                log.seek(0)
                sys.exit(f"{command[0]} failed:\n{log.read().decode()}")
        megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
        costs.append(Cost(usage.ru_utime + usage.ru_stime, time.perf_counter() - start, megabytes))
    return sorted(costs)[len(costs) // 2]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("script", type=Path, nargs="?", help="mupdar.R; without it, only npcoder is timed")
    parser.add_argument("--rows", type=int, nargs="+", default=[2461, 25_000, 250_000])
    parser.add_argument("--r-up-to", type=int, default=25_000, help="R takes minutes on more rows")
    parser.add_argument("--repeats", type=int, default=3, help="of npcoder; R runs once")
    parser.add_argument("--seed", type=int, default=2)
    arguments = parser.parse_args()

    print("| Rows | npcoder CPU s (elapsed) | Peak MB | Report adds CPU s | R CPU s (elapsed) | CPU ratio |")
    print("| ---: | ---: | ---: | ---: | ---: | ---: |")
    with tempfile.TemporaryDirectory() as folder:
        table, results = Path(folder, "coded.csv"), Path(folder, "results")
        npcoder = [sys.executable, "-m", "annotator.site", "mupdar", str(table), "-o", str(results)]
        for rows in arguments.rows:
            measure(sys.executable, SIMULATOR, table, f"--rows={rows}", f"--seed={arguments.seed}")
            ours = measure(*npcoder, "--no-report", repeats=arguments.repeats)
            report = measure(*npcoder, repeats=arguments.repeats).cpu - ours.cpu
            race = "– | –"
            if arguments.script and rows <= arguments.r_up_to:
                r = measure("Rscript", arguments.script, table, Path(folder, "r.json"), "--race")
                race = f"{r.cpu:.1f} ({r.elapsed:.1f}) | {r.cpu / ours.cpu:.1f}"
            own = f"{ours.cpu:.2f} ({ours.elapsed:.2f}) | {ours.megabytes:,.0f} | {report:.1f}"
            print(f"| {rows:,} | {own} | {race} |", flush=True)
    print(f"Load average: {os.getloadavg()[0]:.1f}")


if __name__ == "__main__":
    main()
