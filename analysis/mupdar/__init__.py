"""MuPDAR for any alternation: what would the reference group have written where a learner wrote?"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from analysis.mupdar.design import Design
from analysis.mupdar.result import Result, library_versions

if TYPE_CHECKING:
    from analysis.mupdar.output import write_results
    from analysis.mupdar.pipeline import analyse

__all__ = ["Design", "Result", "analyse", "library_versions", "write_results"]

# Loaded on first use, so that a web process can handle a Design without pandas and SciPy.
_HEAVY = {"analyse": "pipeline", "write_results": "output"}


def __getattr__(name: str) -> Any:
    if name not in _HEAVY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HEAVY[name]}"), name)
