"""Counts the keys that turn what is offered into gold codes.

A gold table has essay_id, head_start, head_end, optionally target, and a column for each field that it
scores. An empty cell is not scored, `a|b` accepts either, and `!a` anything else. A lenient cell can only
spare keys, so the counts are lower bounds.
"""

import argparse
import csv
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

from annotator.language.extraction import Candidate, extract
from annotator.scheme import Field, default_scheme
from annotator.scheme.rules import with_dependencies

Row = dict[str, str]
REPAIRS = "(repairs)"
REPAIR_KEYS = 2  # x and a reason; or a click and x; or + and a click


def report_keys(pairs: Sequence[tuple[Path, Path]]) -> None:
    pooled: dict[str, list[int]] = defaultdict(list)
    print(f"{'gold':32}{'targets':>8}{'keys per NP':>13}  scored")
    for texts, gold in pairs:
        costs, targets = _replay(_read(texts), _read(gold))
        keys = 1 + sum(map(sum, costs.values())) / targets
        print(f"{'/'.join(gold.parts[-2:]):32}{targets:8}{keys:13.2f}  {', '.join(costs)}")
        for name, counts in costs.items():
            pooled[name] += counts
    print(f"\n{'field':32}{'scored':>8}{'extra keys':>13}")
    for name, counts in pooled.items():
        print(f"{name:32}{len(counts):8}{fmean(counts):13.2f}")
    print(f"{'Enter and all of these':40}{1 + sum(map(fmean, pooled.values())):13.2f}")
    unscored = [field.name for field in default_scheme().fields if field.id not in pooled]
    print(f"Not scored by any table: {', '.join(unscored) or 'nothing'}")


def _read(path: Path) -> list[Row]:
    csv.field_size_limit(10_000_000)
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def _replay(essays: Sequence[Row], gold: Sequence[Row]) -> tuple[dict[str, list[int]], int]:
    scheme = default_scheme()
    extractions = extract(essay["text"] for essay in essays)
    found = {essay["essay_id"]: one.candidates for essay, one in zip(essays, extractions, strict=True)}
    costs: dict[str, list[int]] = defaultdict(list)
    unmatched = {id(c) for candidates in found.values() for c in candidates if c.is_target}
    targets = 0
    for row in gold:
        candidate = _headed_in(row, found[row["essay_id"]])
        is_offered = candidate is not None and candidate.is_target
        wanted = row.get("target", "yes" if is_offered else "no")
        if wanted != "no":
            unmatched.discard(id(candidate))
        if wanted != "yes":
            continue
        targets += 1
        if "target" in row:
            costs[REPAIRS].append(0 if is_offered else REPAIR_KEYS)
        suggested = {field: pair[0] for field, pair in candidate.suggestions.items()} if candidate else {}
        offered = with_dependencies(scheme, (candidate.values if candidate else {}) | suggested)
        for field in scheme.fields:
            if row.get(field.id):
                costs[field.id].append(_keys(field, offered.get(field.id), row[field.id]))
    if REPAIRS in costs:
        costs[REPAIRS][-1] += REPAIR_KEYS * len(unmatched)
    return costs, targets


def _headed_in(row: Row, candidates: Sequence[Candidate]) -> Candidate | None:
    inside = [c for c in candidates if int(row["head_start"]) <= c.head_start < int(row["head_end"])]
    return max(inside, key=lambda candidate: candidate.is_target, default=None)


def _keys(field: Field, offered: str | None, gold: str) -> int:
    if field.is_flag:
        return int((offered or "no") not in gold.split("|"))
    is_right = offered not in (None, gold[1:]) if gold.startswith("!") else offered in gold.split("|")
    return 0 if is_right else 2


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "files", type=Path, nargs="+", help="pairs of files: a table of essays, its gold codes"
    )
    files = parser.parse_args().files
    if len(files) % 2:
        parser.error("Give the files in pairs: a table of essays, then its gold codes.")
    report_keys(list(zip(files[::2], files[1::2], strict=True)))


if __name__ == "__main__":
    main()
