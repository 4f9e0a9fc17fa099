from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from analysis.errors import Refusal


@dataclass(frozen=True, eq=False)
class Judgements:
    """
    items: `item`, `truth` and what describes them; see `guess_tables` and `fit_tables`.
    raters: `rater`, `counted`, and `knows_<language>` (none, some, well or native).
    answers: `rater`, `item`, `weights` (a number per choice), `clues` (a list of texts) and `comment`.
    """

    choices: tuple[str, ...]
    items: pd.DataFrame
    raters: pd.DataFrame
    answers: pd.DataFrame

    def counted(self) -> Self:
        """The raters who count and have answered, and the items that one of them answered."""
        raters = self.raters[self.raters["counted"] & self.raters["rater"].isin(self.answers["rater"])]
        if raters.empty:
            raise Refusal("No rater who counts has answered yet.", code="no_answers")
        answers = self.answers[self.answers["rater"].isin(raters["rater"])]
        items = self.items[self.items["item"].isin(answers["item"])]
        return replace(
            self, items=items.reset_index(drop=True), raters=raters.reset_index(drop=True), answers=answers
        )

    @cached_property
    def weights(self) -> np.ndarray:
        """By rater, item and choice; NaN where there is no answer."""
        cube = np.full((len(self.raters), len(self.items), len(self.choices)), np.nan)
        rater = pd.Index(self.raters["rater"]).get_indexer(pd.Index(self.answers["rater"]))
        item = pd.Index(self.items["item"]).get_indexer(pd.Index(self.answers["item"]))
        cube[rater, item] = self.answers["weights"].tolist()
        return cube

    @cached_property
    def answered(self) -> np.ndarray:
        return ~np.isnan(self.weights[:, :, 0])

    @cached_property
    def truth(self) -> np.ndarray:
        """For each item, True at its true choice."""
        return self.items["truth"].to_numpy()[:, None] == np.array(self.choices, dtype=object)

    def answer_table(self) -> pd.DataFrame:
        """Every answer as given, one column per choice."""
        answers = self.answers
        weights = pd.DataFrame(
            answers["weights"].tolist(), answers.index, [f"answer_{choice}" for choice in self.choices]
        )
        table = pd.concat([answers[["rater", "item"]], weights], axis="columns")
        table = table.assign(clues=answers["clues"].map(" | ".join), comment=answers["comment"])
        about = [name for name in ("item", "source", "essay_id", "np_id", "truth") if name in self.items]
        return table.merge(self.items[about], on="item").merge(self.raters[["rater", "counted"]], on="rater")
