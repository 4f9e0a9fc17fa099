"""Times exporting and freezing a coded project, and measures the command's peak memory."""

import argparse
import os
import subprocess
import sys
import time
from pathlib import Path

from benchmarks.coded_project import SLUG, coded_project, timed

# A child's peak would count the memory of this process, so the command reads its own high-water mark.
MEASURED = """
import atexit, pathlib, re, sys, time
from annotator.site.cli import main
status = pathlib.Path("/proc/self/status")
atexit.register(lambda: print(time.process_time(), re.search(r"VmHWM:\\s+(\\d+)", status.read_text())[1]))
main()
"""


def run_export(*arguments: str | Path) -> tuple[float, float, str]:
    start = time.perf_counter()
    command = [sys.executable, "-c", MEASURED, "export", SLUG, *arguments]
    cpu, kilobytes = subprocess.run(command, check=True, capture_output=True, text=True).stdout.split()[-2:]
    return time.perf_counter() - start, float(cpu), f"{int(kilobytes) / 1024:.0f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--phrases", type=int, default=25_000)
    options = parser.parse_args()
    with coded_project(options.phrases, coders=1) as lead:
        clock, cpu = time.perf_counter(), time.process_time()
        assert lead.post(f"/projects/{SLUG}/datasets/").status_code == 302
        results = [("freezing", time.perf_counter() - clock, time.process_time() - cpu, "")]
        for page in (
            "datasets/",
            "codes.csv",
            "codes.xlsx",
            "datasets/1.csv",
            "datasets/1.xlsx",
            "history.csv",
        ):
            results.append((page, *timed(lead, f"/projects/{SLUG}/{page}"), ""))
        for name in ("out.csv", "out.xlsx"):
            results.append(
                (f"npcoder export -o {name}", *run_export("-o", Path(os.environ["NPCODER_HOME"], name)))
            )
    print(f"{options.phrases:,} coded NPs; load average {os.getloadavg()[0]:.1f}")
    print(f"{'':32}{'clock s':>9}{'CPU s':>9}{'peak MB':>9}")
    for name, clock, cpu, peak in results:
        print(f"{name:32}{clock:9.2f}{cpu:9.2f}{peak:>9}")


if __name__ == "__main__":
    main()
