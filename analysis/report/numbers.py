"""Figures as a journal prints them."""

from math import isinf
from numbers import Real
from typing import Any

import pandas as pd

MISSING = "–"


def format_p(p: Any) -> str:
    if pd.isna(p):
        return MISSING
    if p < 0.001:
        return "< .001"
    return "> .999" if p > 0.999 else f"{p:.3f}".removeprefix("0")


def format_number(value: Any, spec: str = ".3f") -> str:
    """Format with a Python spec or "p". What could not be estimated is a dash, never 0."""
    if spec == "p":
        return format_p(value)
    if pd.isna(value):
        return MISSING
    if isinf(value):
        return "∞" if value > 0 else "−∞"
    # Counts arrive as floats when their column has a gap.
    text = format(round(value) if spec.endswith("d") else value, spec)
    rounds_to_zero = set(text) <= set("+-0.,%")
    return text.lstrip("+-") if rounds_to_zero else text.replace("-", "−")


def holds_numbers(cells: pd.Series) -> bool:
    return pd.api.types.infer_dtype(cells) in ("integer", "floating", "mixed-integer-float")


def format_column(cells: pd.Series, spec: str = "") -> list[str]:
    spec = spec or (",d" if pd.api.types.infer_dtype(cells) == "integer" else ",.3f")
    return [_format_cell(cell, spec) for cell in cells.tolist()]


def _format_cell(cell: Any, spec: str) -> str:
    if isinstance(cell, bool):
        return "yes" if cell else "no"
    if isinstance(cell, Real) or pd.isna(cell) is True:
        return format_number(cell, spec)
    return str(cell)
