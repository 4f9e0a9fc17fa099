"""From a table as given to the rows and variables that can be analysed, with a note on each loss."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from analysis.errors import Refusal
from analysis.mupdar.design import Design
from analysis.mupdar.variables import MISSING, UNKNOWN, Variable, categorical, identifiers, predictor
from analysis.mupdar.wording import listed

MAX_FORMS = 12
MAX_LEVELS = 300


@dataclass(frozen=True)
class Sample:
    rows: np.ndarray  # positions in the table as given
    outcome: Variable
    group: Variable
    writer: Variable | None
    predictors: tuple[Variable, ...]
    covariates: tuple[Variable, ...]

    def __len__(self) -> int:
        return len(self.rows)

    def take(self, rows: np.ndarray) -> Self:
        """Forms and predictors keep all their levels, so that one R1 applies to every part."""
        return replace(
            self,
            rows=self.rows[rows],
            outcome=self.outcome.take(rows),
            group=self.group.take(rows).compact(),
            writer=self.writer and self.writer.take(rows).compact(),
            predictors=tuple(variable.take(rows) for variable in self.predictors),
            covariates=tuple(variable.take(rows).compact() for variable in self.covariates),
        )

    @property
    def clusters(self) -> np.ndarray:
        """The independent units: writers or, where none are known, rows."""
        return np.arange(len(self)) if self.writer is None else self.writer.codes

    def clusters_per_group(self) -> np.ndarray:
        groups = len(self.group.levels)
        return np.bincount(np.unique(self.clusters * groups + self.group.codes) % groups, minlength=groups)


def split(frame: pd.DataFrame, design: Design, notes: list[str]) -> tuple[Sample, Sample, pd.Series]:
    """The natives, the learners, and the reason for leaving out each other row, by its position."""
    _check_columns(frame, design)
    group, native = _groups(frame, design)
    outcome = categorical(frame[design.outcome], design.levels.get(design.outcome, ()))
    writer = _writers(frame, design, notes)
    predictors = [predictor(frame[name], design.levels.get(name)) for name in design.predictors]
    if empty := [variable.name for variable in predictors if not variable.levels]:
        notes.append(f"Not used as predictors, because they are empty: {listed(empty)}.")
        predictors = [variable for variable in predictors if variable.levels]
    chosen = native | _in_chosen_groups(group, native, design, notes)
    reasons = _gaps([outcome, group, *([writer] if writer else []), *predictors], chosen, design, notes)
    complete = chosen.copy()
    complete[reasons.index] = False
    for side, on_side in (("reference-group", native), ("learner", chosen & ~native)):
        if not (on_side & complete).any():
            raise Refusal(
                f"No {side} row is fully coded ({reasons[np.argmax(on_side)]} in the first). "
                "Finish coding some, or choose fewer predictors.",
                code="nothing_coded",
            )

    covariates = [
        categorical(frame[name], design.levels.get(name, ())).filled(np.ones(len(frame), dtype=bool))
        for name in design.covariates
        if name in frame
    ]
    whole = Sample(np.arange(len(frame)), outcome, group, writer, tuple(predictors), tuple(covariates))
    whole = whole.take(complete)
    # R1's penalty depends on a number's scale, which the rows that are left out must not set.
    rescaled = [
        v if v.numbers is None else predictor(frame[v.name][complete], None) for v in whole.predictors
    ]
    whole = replace(whole, outcome=whole.outcome.compact(), predictors=_varying(rescaled, notes))
    natives, learners = whole.take(native[complete]), whole.take(~native[complete])
    _check_levels(natives, learners, notes)
    for covariate in learners.covariates:
        if UNKNOWN in covariate.levels:
            rows = design.counted(covariate.counts()[covariate.levels.index(UNKNOWN)], "learner")
            notes.append(f"The {covariate.name} of {rows} is not known. R2 treats “{UNKNOWN}” as a level.")
    if whole.writer and whole.clusters_per_group().sum() > len(whole.writer.levels):
        notes.append(
            f"Some values of {whole.writer.name} occur under more than one {design.group}. Each is treated "
            "as one writer; if they are different people, give them different ids."
        )
    unchosen = pd.Series("group not chosen", index=np.flatnonzero(~chosen), dtype=object)
    return natives, learners, pd.concat([reasons, unchosen]).sort_index()


def require_columns(frame: pd.DataFrame, needed: Sequence[str]) -> None:
    if absent := [name for name in needed if name not in frame]:
        raise Refusal(
            f"The table has no column named {listed(absent, 'or')}. Its columns are "
            f"{listed([str(name) for name in frame.columns], limit=40)}.",
            code="missing_column",
        )


def require_levels(frame: pd.DataFrame, levels: Mapping[str, str]) -> None:
    """A mistyped reference level would otherwise pass for one that no row happens to have."""
    require_columns(frame, list(levels))
    for column, level in levels.items():
        present = categorical(frame[column], [level]).levels
        if level not in present:
            raise Refusal(
                f"No row has {column} “{level}”. Choose from {listed(present, limit=40)}.",
                code="unknown_level",
            )


def _in_chosen_groups(group: Variable, native: np.ndarray, design: Design, notes: list[str]) -> np.ndarray:
    if not design.groups:
        return np.ones(len(native), dtype=bool)
    wanted = {name.strip().casefold() for name in design.groups}
    chosen = np.isin(group.codes, [i for i, name in enumerate(group.levels) if name.casefold() in wanted])
    if not (chosen & ~native).any():
        learners = group.take(~native & (group.codes != MISSING)).compact()
        raise Refusal(
            f"No learner row has {design.group} {listed(design.groups, 'or')}. Choose from "
            f"{listed(learners.levels, limit=40)}.",
            code="no_learners",
        )
    present = {level.casefold() for level in group.levels}
    if absent := [name for name in design.groups if name.strip().casefold() not in present]:
        notes.append(f"Chosen, but without any rows: {listed(absent)}.")
    if others := np.sum(~chosen & ~native):
        notes.append(f"Left out because their group was not chosen: {design.counted(others)}.")
    return chosen


def _check_columns(frame: pd.DataFrame, design: Design) -> None:
    needed = [design.outcome, design.group, *design.predictors]
    require_columns(frame, [*needed, *filter(None, [design.course])])
    roles = Counter([*needed, *design.covariates, *filter(None, [design.writer])])
    headers = Counter(frame.columns)
    if twice := [name for name in roles if roles[name] > 1 or headers[name] > 1]:
        raise Refusal(f"The column {twice[0]} is given twice. Give each column one role.", code="bad_design")
    if frame.empty:
        raise Refusal("The table has no rows to analyse.", code="no_rows")


def _groups(frame: pd.DataFrame, design: Design) -> tuple[Variable, np.ndarray]:
    group = categorical(frame[design.group], design.levels.get(design.group, ()))
    if design.reference_flag and design.reference_flag in frame:
        flag = categorical(frame[design.reference_flag])
        answers = {"yes": True, "true": True, "1": True, "no": False, "false": False, "0": False}
        unclear = [code for code, level in enumerate(flag.levels) if level.casefold() not in answers]
        if (bad := np.isin(flag.codes, [MISSING, *unclear])).any():
            raise Refusal(f"In row {frame.index[bad][0]}, is_reference must be yes or no.", code="bad_flag")
        native = np.array([answers[level.casefold()] for level in flag.levels])[flag.codes]
        group, rule = group.filled(np.ones(len(frame), dtype=bool)), "is marked as the reference group"
    else:
        wanted = design.reference.strip().casefold()
        native = np.isin(group.codes, [i for i, name in enumerate(group.levels) if name.casefold() == wanted])
        rule = f"has {design.group} “{design.reference}”"
    if not native.any():
        raise Refusal(
            f"No row {rule}, so there are no natives to compare learners with. Add native texts, or make "
            f"one of these the reference group: {listed(group.levels, 'or') or 'none found'}.",
            code="no_natives",
        )
    if native.all():
        raise Refusal(f"Every row {rule}, so there are no learners. Add learner texts.", code="no_learners")
    return group, native


def _writers(frame: pd.DataFrame, design: Design, notes: list[str]) -> Variable | None:
    candidates = (identifiers(frame[name]) for name in (design.writer, "essay_id") if name and name in frame)
    writer = next((variable for variable in candidates if variable.levels), None)
    if writer is None:
        notes.append(
            "No writers are given, so rows count as independent: R2 has no random intercept, and tests are "
            "too confident if several rows come from one person."
        )
        return None
    if writer.name != design.writer:
        notes.append("No writers are given, so each essay counts as one writer.")
    if "source" not in frame or "source" in (design.outcome, *design.predictors):
        return writer
    source = identifiers(frame["source"]).filled(np.ones(len(frame), dtype=bool))
    if (sources := len(source.levels)) == 1:
        return writer
    known = writer.codes != MISSING
    pairs, scoped = np.unique((writer.codes * sources + source.codes)[known], return_inverse=True)
    codes = np.full(len(frame), MISSING)
    codes[known] = scoped
    names = tuple(f"{source.levels[pair % sources]}/{writer.levels[pair // sources]}" for pair in pairs)
    return Variable(writer.name, names, codes)


def _gaps(variables: list[Variable], chosen: np.ndarray, design: Design, notes: list[str]) -> pd.Series:
    gaps = np.column_stack([variable.codes == MISSING for variable in variables]) & chosen[:, None]
    rows = np.flatnonzero(gaps.any(axis=1))
    names = np.array([variable.name for variable in variables], dtype=object)
    if len(rows):
        counts = [f"{name} ({n:,})" for name, n in zip(names, gaps.sum(axis=0), strict=True) if n]
        notes.append(
            f"Left out for an empty cell: {design.counted(len(rows))} of {chosen.sum():,}, listed in "
            f"left_out.csv. The gaps are in {listed(counts)}."
        )
    return pd.Series(["no " + ", ".join(names[gaps[row]]) for row in rows], index=rows, dtype=object)


def _varying(predictors: Sequence[Variable], notes: list[str]) -> tuple[Variable, ...]:
    compacted = [variable.compact() for variable in predictors]
    constant = [v.name for v in compacted if np.ptp(v.codes if v.numbers is None else v.numbers) == 0]
    if len(constant) == len(compacted):
        raise Refusal("No predictor varies, so there is nothing to predict from.", code="no_predictors")
    if constant:
        notes.append(f"Not used as predictors, because every row has the same value: {listed(constant)}.")
    return tuple(variable for variable in compacted if variable.name not in constant)


def _check_levels(natives: Sample, learners: Sample, notes: list[str]) -> None:
    outcome = natives.outcome
    limits = [(outcome, MAX_FORMS), *((v, MAX_LEVELS) for v in (learners.group, *natives.predictors))]
    for variable, limit in limits:
        if len(variable.levels) > limit:
            raise Refusal(
                f"The column {variable.name} has {len(variable.levels):,} different values, and the limit "
                f"is {limit}. Merge rare values or choose another column.",
                code="too_many_levels",
            )
    used = outcome.compact().levels
    if len(used) < 2:
        raise Refusal(
            f"The reference group only ever has {outcome.name} “{used[0]}”, so there is no choice to "
            "model. Add more native rows.",
            code="no_alternation",
        )
    if unused := [form for form in outcome.levels if form not in used]:
        notes.append(
            f"Natives never write {listed(unused, 'or')}, so R1 never expects it and it is not tested."
        )
    unseen = [
        f"{variable.name} = {level}"
        for variable in natives.predictors
        for level, count in zip(variable.levels, variable.counts(), strict=True)
        if not count and variable.numbers is None
    ]
    if unseen:
        notes.append(
            f"Natives have no rows with {listed(unseen, 'or')}. R1 predicts such rows from their other "
            "predictors, and overuse is not tested for these levels."
        )
