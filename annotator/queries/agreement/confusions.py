"""One field in detail: its levels, its pairs of coders, and the phrases behind each cell of its matrix."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import pandas as pd

from analysis import agreement
from annotator.queries.agreement.codes import BASES, Codes, Column
from annotator.queries.agreement.tables import CANDIDATES, Tables, by_field, by_pair, columns_of
from annotator.queries.final_codes import TARGET, FinalCode

SHADES = 3


@dataclass(frozen=True)
class Cell:
    level: str
    count: int
    shade: str


@dataclass(frozen=True)
class FieldDetail:
    name: str
    label: str
    basis: str
    levels: list[str]
    frame: pd.DataFrame
    column: Column | None = None  # none for whether a candidate is a target

    @classmethod
    def find(cls, codes: Codes, name: str, basis: str) -> Self | None:
        if (basis, name) == (CANDIDATES, TARGET):
            found = cls(name, "Target or not", basis, ["yes", "no"], Tables(codes).target_frame)
        elif (column := codes.columns.get(name)) and basis in BASES:
            frame = codes.frame("people" if basis == "people" else "assisted", column)
            found = cls(name, column.label, basis, column.levels, frame, column)
        else:
            return None
        return found if len(found.frame) and columns_of(found.frame) else None

    def final_of(self, code: FinalCode) -> str:
        if {TARGET, self.column.field.id if self.column else TARGET} & set(code.unsettled):
            return "unsettled"
        if self.column is None or not code.is_target:
            return "a target" if code.is_target else "not a target"
        return self.column.names.get(code.values.get(self.column.field.id, ""), "")

    def overall(self) -> Any:
        return next(by_field(self.frame, [self.name]).assign(basis=self.basis).itertuples())

    def by_pair(self) -> list[Any]:
        return list(by_pair(self.frame, [self.name]).itertuples())

    def by_level(self) -> list[Any]:
        rows = {row.level: row for row in agreement.level_table(self.frame, [self.name]).itertuples()}
        return [rows[level] for level in self.levels if level in rows]

    @cached_property
    def _paired(self) -> pd.DataFrame:
        return agreement.paired_codes(self.frame, self.name)

    def paired(self, **conditions: str) -> pd.DataFrame:
        """A row per phrase and pair, kept to any given `coder_a`, `coder_b`, `level_a` and `level_b`."""
        rows = self._paired
        for column, value in conditions.items():
            rows = rows[rows[column] == value] if value else rows
        return rows

    def matrix(self, **coders: str) -> dict[str, list[Cell]]:
        """The more often two levels are confused, the darker their cell."""
        table = agreement.confusion_matrix(self.paired(**coders))
        used = [level for level in self.levels if level in table.index]
        counts = table.to_dict("index")
        worst = max((counts[a][b] for a in used for b in used if a != b), default=0) or 1
        return {
            a: [
                Cell(b, counts[a][b], "same" if a == b else f"shade-{-(-SHADES * counts[a][b] // worst)}")
                for b in used
            ]
            for a in used
        }
