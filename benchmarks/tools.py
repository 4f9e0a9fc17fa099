"""Accuracy and speed of `profile`, `identify` and `detect`, as commands, on essays that you supply.

python benchmarks/tools.py essays.csv --l1 Chinese,Korean,Spanish --corrected corrected.csv \
    --natives essays.csv --natives interviews.csv
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path


def timed(name: str, *arguments: object) -> None:
    before, start = os.times(), time.perf_counter()
    command = [sys.executable, "-m", "annotator.site", *map(str, arguments)]
    said = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    after = os.times()
    cpu = after.children_user + after.children_system - before.children_user - before.children_system
    print(f"{name:<24}{time.perf_counter() - start:8.1f}{cpu:8.1f}{os.getloadavg()[0]:8.1f}")
    for sentence in said.splitlines():
        if "%" in sentence and not sentence.startswith("Warning"):
            print(f"    {sentence}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("essays", type=Path)
    parser.add_argument("--l1", help="the first languages to tell apart")
    parser.add_argument("--corrected", type=Path, help="essays with text_corrected, to detect errors in")
    parser.add_argument("--natives", type=Path, action="append", help="default: the natives of the essays")
    options = parser.parse_args()
    languages = ["--l1", options.l1] if options.l1 else []
    natives = [f"--natives={path}" for path in options.natives or [options.essays]]
    print(f"{'':<24}{'wall s':>8}{'CPU s':>8}{'load':>8}")
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder, "detections.csv")
        timed("profile", "profile", options.essays, "-o", folder)
        timed("identify", "identify", options.essays, *languages, "-o", folder)
        timed("identify --no-pos", "identify", options.essays, *languages, "--no-pos", "-o", folder)
        timed("detect", "detect", options.essays, *natives, "-o", table)
        if corrected := options.corrected:
            timed("detect --corrected", "detect", corrected, *natives, "--corrected", corrected, "-o", table)


if __name__ == "__main__":
    main()
