"""An exported row carries a mark for each of its codes, so that an edited cell shows when it comes back."""

from base64 import b64encode
from collections.abc import Mapping
from functools import lru_cache
from hashlib import sha256

_PREFIX = "r"  # so that no spreadsheet takes the cell for a number
_MARK_LENGTH = 4


@lru_cache(maxsize=4096)
def _mark(code: tuple[str, str]) -> str:
    return b64encode(sha256(repr(code).encode()).digest(), b"._").decode()[:_MARK_LENGTH]


def row_check(values: Mapping[str, str]) -> str:
    return _PREFIX + "".join(sorted(map(_mark, values.items())))


def as_exported(check: str, values: Mapping[str, str]) -> set[str]:
    """The fields whose level in `values` is the one that the row was exported with."""
    marks = {check[at : at + _MARK_LENGTH] for at in range(len(_PREFIX), len(check), _MARK_LENGTH)}
    return {code[0] for code in values.items() if _mark(code) in marks}
