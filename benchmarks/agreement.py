"""Times agreement and adjudication on a project in which every coder has coded every noun phrase."""

import argparse
import os
import resource
import subprocess
import sys
import time
from pathlib import Path

from benchmarks.coded_project import SLUG, coded_project, timed

PAGES = [
    *("agreement/", "agreement/pairs/", "agreement/field/?field=animacy", "agreement/cases/?field=animacy"),
    *("agreement/time/report/", "agreement.csv", "agreement.xlsx", "agreement.docx"),
]


def write_codes(path: Path) -> None:
    from analysis.spreadsheets import write_csv
    from annotator.models import Coding
    from annotator.scheme import default_scheme

    fields = list(default_scheme().by_id)
    rows = Coding.objects.values_list("phrase__np_id", "phrase__essay", "coder__username", "values")
    write_csv(
        path,
        ["np_id", "essay_id", "coder", *fields],
        ([*ids, *map(values.get, fields)] for *ids, values in rows),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--phrases", type=int, default=25_000)
    parser.add_argument("--coders", type=int, default=3)
    options = parser.parse_args()
    with coded_project(options.phrases, options.coders) as lead:
        pages = [f"/projects/{SLUG}/{page}" for page in PAGES] + [f"/api/projects/{SLUG}/adjudication/"]
        results = [("the first page, which loads pandas", *timed(lead, pages[0]))]
        results += [(page, *timed(lead, page)) for page in pages]
        codes = Path(os.environ["NPCODER_HOME"], "codes.csv")
        write_codes(codes)
        command = [sys.executable, "-m", "annotator.site", "agreement", codes, "-o", codes.with_stem("out")]
        start = time.perf_counter()
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        used = resource.getrusage(resource.RUSAGE_CHILDREN)
        results.append(("npcoder agreement", time.perf_counter() - start, used.ru_utime + used.ru_stime))
    print(f"{options.phrases:,} NPs by {options.coders} coders; load average {os.getloadavg()[0]:.1f}")
    print(f"{'':55}{'clock s':>9}{'CPU s':>9}")
    for name, clock, cpu in results:
        print(f"{name:55}{clock:9.2f}{cpu:9.2f}")


if __name__ == "__main__":
    main()
