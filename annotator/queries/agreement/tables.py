"""Agreement tables for a project. Each row says on which basis it stands."""

from collections.abc import Callable
from functools import cached_property

import numpy as np
import pandas as pd
from django.db.models import Min

from analysis import agreement
from annotator.models import Change
from annotator.queries.agreement.codes import BASES, KEYS, Codes
from annotator.queries.final_codes import BOUNDARIES, TARGET

RESAMPLES, SEED = 2000, 0
MOST_PERIODS, ESSAYS_PER_PERIOD = 10, 4
CANDIDATES = "candidates"  # the basis of the rows on targets and boundaries
Measure = Callable[[pd.DataFrame, list[str]], pd.DataFrame]


def by_field(frame: pd.DataFrame, fields: list[str]) -> pd.DataFrame:
    return agreement.agreement_table(frame, fields, resamples=RESAMPLES, seed=SEED)


def by_pair(frame: pd.DataFrame, fields: list[str]) -> pd.DataFrame:
    return agreement.pair_table(frame, fields, resamples=RESAMPLES, seed=SEED)


def columns_of(frame: pd.DataFrame) -> list[str]:
    return list(frame.columns.drop(KEYS))


class Tables:
    def __init__(self, codes: Codes) -> None:
        self.codes = codes
        self.frames = {basis: frame for basis in BASES if columns_of(frame := codes.frame(basis))}

    @property
    def is_empty(self) -> bool:
        return not self.frames and self.codes.candidates.empty

    def on_each_basis(self, measure: Measure) -> pd.DataFrame:
        parts = [
            measure(frame, columns_of(frame)).assign(basis=basis) for basis, frame in self.frames.items()
        ]
        return pd.concat(parts, ignore_index=True) if parts else pd.DataFrame(columns=["field", "basis"])

    @cached_property
    def fields(self) -> pd.DataFrame:
        """A row per field and basis, then those on targets and boundaries."""
        table = self.on_each_basis(by_field)
        shares = {
            name: 100 * self.codes.accepted_share(self.codes.columns[name]) for name in set(table.field)
        }
        is_assisted = table.basis == "assisted"
        table["percent_accepted"] = table.field.map(shares).where(is_assisted, 0.0)
        partial = ~is_assisted & table.field.isin(table.field[is_assisted])
        if partial.any():
            caution = "Leaves out a coder’s essays in which they accepted an offer for this field. "
            table.loc[partial, "note"] = (caution + table.note[partial]).str.strip()
        parts = [part for part in (table, self._targets(), self._boundaries()) if len(part)]
        return pd.concat(parts, ignore_index=True) if parts else table

    @cached_property
    def target_frame(self) -> pd.DataFrame:
        views = self.codes.candidates
        return views[KEYS].assign(**{TARGET: pd.Categorical.from_codes(views.is_target.astype(int), _NO_YES)})

    def _targets(self) -> pd.DataFrame:
        if self.target_frame.empty:
            return pd.DataFrame()
        table = by_field(self.target_frame, [TARGET])
        return table.assign(basis=CANDIDATES, left_out=int(self.codes.phrases.parsed.sum()) - table.n)

    def _boundaries(self) -> pd.DataFrame:
        """Spans are no fixed set of levels, so there is no agreement by chance to correct for."""
        held = self.codes.held[self.codes.held.parsed & self.codes.held.start.notna()]
        spans = pd.DataFrame(
            {"np_id": held.np_id, "start": held.start.astype(int), "end": held.end.astype(int)}
        )
        coders = spans.groupby("np_id").np_id.transform("size")
        matching = spans.groupby(list(spans.columns)).np_id.transform("size")
        shared = coders >= 2
        if not shared.any():
            return pd.DataFrame()
        n = spans.np_id[shared].nunique()
        agreeing = ((matching - 1) / (coders - 1) / coders)[shared].sum()
        row = {"field": BOUNDARIES, "n": n, "percent": round(100 * agreeing / n, 10), "basis": CANDIDATES}
        more = {"left_out": spans.np_id.nunique() - n, "essays": held.essay_id[shared].nunique(), "note": ""}
        return pd.DataFrame([row | more])

    @cached_property
    def candidates(self) -> pd.DataFrame:
        """What coders made of what the parser extracted, excluded and missed."""
        views = self.codes.candidates.groupby("np_id")
        share, kinds = views.is_target.mean(), views[["extracted", "added"]].first()
        origins = {
            "Extracted by the parser": kinds.extracted,
            "Excluded by the parser": ~kinds.extracted & ~kinds.added,
            "Added by a coder": ~kinds.extracted & kinds.added,
        }
        rows = [
            (
                origin,
                int((share[own] == 1).sum()),
                int((share[own] == 0).sum()),
                int((share[own] % 1 > 0).sum()),
            )
            for origin, own in origins.items()
        ]
        return pd.DataFrame(rows, columns=["candidates", "target_for_all", "target_for_none", "disputed"])

    def over_time(self) -> pd.DataFrame:
        """The same figures for runs of essays, in the order in which their last coder began them."""
        firsts = Change.objects.filter(coding__in=self.codes.codings, revision=1)
        begun = firsts.values_list("coding__phrase__essay", f"coding__{self.codes.rater}").annotate(
            Min("stored_at")
        )
        held = self.codes.held
        compared = set(held.essay_id[held.duplicated("np_id")])
        times = {essay: at for essay, _, at in sorted(begun, key=lambda row: row[2]) if essay in compared}
        essays = sorted(times, key=lambda essay: (times[essay], essay))
        if len(essays) < 2 or not self.frames:
            return pd.DataFrame()
        count = min(MOST_PERIODS, max(2, len(essays) // ESSAYS_PER_PERIOD))
        parts = []
        for number, run in enumerate(np.array_split(essays, count), 1):
            dates = {"period": number, "first": times[run[0]], "last": times[run[-1]]}
            for basis, frame in self.frames.items():
                table = by_field(frame[frame.essay_id.isin(run)], columns_of(frame))
                parts.append(table.assign(basis=basis, **dates))
        return pd.concat(parts, ignore_index=True)


_NO_YES = pd.Index(["no", "yes"])
