"""What a tool gives, and how it is saved."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from analysis.report import Block, Findings, Note, Report, Section, render
from analysis.spreadsheets import write_frame

Progress = Callable[[int, int, str], None]


def no_progress(done: int, total: int, message: str) -> None:
    pass


@dataclass
class Outcome:
    tables: dict[str, pd.DataFrame] = field(default_factory=dict)
    findings: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)  # reasons not to take the figures at face value
    notes: list[str] = field(default_factory=list)

    def opening(self) -> list[Block]:
        return [
            Findings(self.findings),
            *(Note(warning, "warning") for warning in self.warnings),
            *map(Note, self.notes),
        ]

    def save(self, folder: Path, sections: Sequence[Section], *, title: str, banner: str = "") -> None:
        """Write each table as CSV, and report.html."""
        page = render(Report(title, banner, sections))
        folder.mkdir(parents=True, exist_ok=True)
        for name, table in self.tables.items():
            write_frame(folder / f"{name}.csv", table)
        (folder / "report.html").write_text(page, encoding="utf-8")


def listed(names: Sequence[str], most: int = 6) -> str:
    shown = [*names[:most], f"{len(names) - most:,} more"] if len(names) > most + 1 else list(names)
    return " and ".join(filter(None, [", ".join(shown[:-1]), shown[-1]]))


def counted(number: float, noun: str) -> str:
    return f"{number:,.0f} {noun}{'' if number == 1 else 's'}"
