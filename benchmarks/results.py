"""Collects costs, and prints them as a table with a column for each size."""

from collections import defaultdict

from benchmarks.measuring import Cost

# CPU time that outgrows the input by this factor is marked, unless it is too short to tell.
GROWTH_ALLOWED = 1.5
TELLING_SECONDS = 0.05


def duration(seconds: float) -> str:
    if seconds < 0.995:
        return f"{seconds * 1000:.{1 if seconds < 0.01 else 0}f} ms"
    return f"{seconds:,.{1 if seconds < 100 else 0}f} s"


def _cell(cost: Cost | None) -> str:
    if cost is None:
        return ""
    parts = (cost.seconds and duration(cost.seconds), cost.megabytes and f"{cost.megabytes:,.0f} MB")
    return ", ".join(part for part in parts if part)


def _outgrows_input(costs: dict[int, Cost]) -> bool:
    if len(costs) < 2:
        return False
    small, large = sorted(costs)[-2:]
    before, after = (costs[size].cpu_seconds or 0 for size in (small, large))
    return before > TELLING_SECONDS and after / before > GROWTH_ALLOWED * large / small


class Results:
    def __init__(self) -> None:
        self.costs: dict[tuple[str, str], dict[int, Cost]] = defaultdict(dict)

    def add(self, what: str, through: str, cost: Cost, size: int = 0) -> None:
        """Size 0 is for work that does not depend on a project's size."""
        self.costs[what, through][size] = cost
        cpu = "" if cost.cpu_seconds is None else f"CPU {duration(cost.cpu_seconds)}"
        print(f"{size or '':>7} {what:<62}{through:<14}{_cell(cost):<20}{cpu}", flush=True)

    def tables(self) -> str:
        sizes = sorted({size for costs in self.costs.values() for size in costs} - {0})
        return f"{self._table([0])}\n\n{self._table(sizes)}"

    def _table(self, sizes: list[int]) -> str:
        rows = [["Work", "Through", *(f"{size:,} NPs" if size else "Time, memory" for size in sizes)]]
        rows.append(["---", "---", *["---:"] * len(sizes)])
        for (what, through), costs in self.costs.items():
            if costs.keys() & set(sizes):
                mark = " (grows faster than its input)" * _outgrows_input(costs)
                rows.append([what + mark, through, *(_cell(costs.get(size)) for size in sizes)])
        return "\n".join(f"| {' | '.join(row)} |" for row in rows)
