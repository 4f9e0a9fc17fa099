import platform
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any
lazy from importlib.metadata import version

lazy import pandas as pd

from analysis.mupdar.design import Design
lazy from analysis.mupdar.output import write_results
lazy from analysis.mupdar.sample import Sample

# A dataclass evaluates its annotations, which would load pandas. These aliases put that off.
type Tables = dict[str, pd.DataFrame]
type Samples = tuple[Sample, ...]


@dataclass(frozen=True, repr=False, eq=False)
class Result:
    design: Design
    tables: Tables  # by file name, without ".csv"; NaN is "not estimable"
    summary: dict[str, Any]  # small, and fit for JSON
    samples: Samples = field(default=())  # natives and learners, as the models saw them

    def __getitem__(self, name: str) -> pd.DataFrame:
        if name not in self.tables:
            raise KeyError(f"No table is called {name!r}. This run has {', '.join(self.tables)}.")
        return self.tables[name]

    def __repr__(self) -> str:
        parts = {"warnings": "Warning: ", "findings": "", "notes": "Note: "}
        return "\n".join(lead + text for part, lead in parts.items() for text in self.summary[part])

    @property
    def findings(self) -> list[str]:
        return self.summary["findings"]

    def save(self, folder: str | PathLike[str], **options: Any) -> None:
        """Write the tables and the report; `write_results` has the options."""
        write_results(self, Path(folder), **options)


def library_versions() -> dict[str, str]:
    libraries = {name: version(name) for name in ("npcoder", "numpy", "scipy", "pandas", "scikit-learn")}
    return {"python": platform.python_version(), **libraries}
