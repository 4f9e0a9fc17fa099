import platform
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from analysis.mupdar.design import Design

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Result:
    design: Design
    tables: "dict[str, pd.DataFrame]"  # by file name, without ".csv"; NaN is "not estimable"
    summary: dict[str, Any]  # small, and fit for JSON


def library_versions() -> dict[str, str]:
    from importlib.metadata import version

    libraries = {name: version(name) for name in ("npcoder", "numpy", "scipy", "pandas")}
    return {"python": platform.python_version(), **libraries}
