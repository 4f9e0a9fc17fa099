"""An analysis, stage by stage."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from analysis.mupdar import r2, rows
from analysis.mupdar.corrections import check_corrections, corrected_codes
from analysis.mupdar.design import Design
from analysis.mupdar.excess import excess_use
from analysis.mupdar.findings import summarise
from analysis.mupdar.matches import choices, match_tables, middle_ground
from analysis.mupdar.multinomial import one_hot
from analysis.mupdar.numerics import NotEstimable
from analysis.mupdar.r1 import deviations, fit_r1, fit_thesis_r1, most_probable
from analysis.mupdar.result import Result
from analysis.mupdar.sample import split
from analysis.mupdar.variables import MISSING, Variable
from analysis.mupdar.wording import listed
lazy from analysis.mupdar.course import course_tables
lazy from analysis.mupdar.forest import forest_tables

Progress = Callable[[int, int, str], None]
MIN_R2_WRITERS = 2  # with one, a group's effect is that writer's


def analyse(
    frame: pd.DataFrame, design: Design, progress: Progress | None = None, notes: Sequence[str] = ()
) -> Result:
    """Run MuPDAR. Raises `Refusal` if nothing can be said; lesser trouble is added to `notes`."""
    stages = {
        "Fitting R1 to the natives": _Analysis.native_model,
        "Measuring overuse and underuse": _Analysis.overuse,
        "Describing the mismatches (R2)": _Analysis.deviation_models,
    }
    if "expected-form" in design.extras:
        stages["Fitting R2 on the expected form"] = _Analysis.expected_form
    if design.course:
        stages["Following d′ and C"] = _Analysis.course
    if "forest" in design.extras:
        stages["Growing the forests"] = _Analysis.forests
    report = progress or (lambda done, total, message: None)
    report(0, len(stages) + 1, "Checking the table")
    # On matrices this small, BLAS threads spend more time waiting for each other than they save.
    with threadpool_limits(1, "blas"):
        run = _Analysis(frame, design, list(notes))
        for done, (message, stage) in enumerate(stages.items(), 1):
            report(done, len(stages) + 1, message)
            stage(run)
    summary = summarise(design, run.tables, run.natives, run.learners, run.expected, run.notes)
    report(len(stages) + 1, len(stages) + 1, "Writing the results")
    return Result(design, run.tables, summary, (run.natives, run.learners))


class _Analysis:
    def __init__(self, frame: pd.DataFrame, design: Design, notes: list[str]) -> None:
        self.frame, self.design, self.notes = frame, design, notes
        self.natives, self.learners, reasons = split(frame, design, notes)
        left_out = rows.identities(frame, reasons.index.to_numpy()).assign(reason=reasons.to_numpy())
        self.tables = {"left_out": left_out}

    def native_model(self) -> None:
        frame, design, learners = self.frame, self.design, self.learners
        # Overuse is always measured with the penalised R1, whose uncertainty is finite.
        self.penalised = fit_r1(self.natives, self.notes)
        r1 = fit_thesis_r1(self.natives, self.notes) if design.replicates_thesis else self.penalised
        x = one_hot(learners.predictors)
        p, self.expected = r1.model.probabilities(x), self.penalised.model.probabilities(x)
        self.predicted, self.deviation = most_probable(p), deviations(p, learners.outcome.codes)
        both = choices(self.natives, most_probable(r1.held_out), learners, self.predicted)
        predictions = rows.predictions(frame, learners, p, "middle-ground" in design.extras)
        self.tables |= {"predictions": predictions, **r1.tables, **match_tables(both)}
        self.tables["most_deviant"] = rows.most_deviant(frame, learners, predictions)
        if "middle-ground" in design.extras:
            self.tables["middle_ground"] = middle_ground(both, np.vstack([r1.held_out, p]))
        if ((corrected := corrected_codes(frame, design, learners, self.notes)) != MISSING).any():
            self.tables["corrections"] = check_corrections(frame, learners, self.predicted, corrected)
            predictions["form_corrected"] = np.array([*learners.outcome.levels, ""], dtype=object)[corrected]

    def overuse(self) -> None:
        self.tables |= excess_use(self.penalised, self.natives, self.learners, self.expected)

    def deviation_models(self) -> None:
        found: r2.Tables = {}
        thesis = self.design.replicates_thesis
        with self._noting("R2"):
            kept = self._modelled_rows(self.notes)
            models = r2.R2(self.learners.take(kept), self.deviation[kept], self.notes)
            found |= models.candidates()
            with self._noting("The full R2 model"):
                found |= models.full_model(thesis)
            with self._noting("Approach 1"):
                found |= models.approach1((self.predicted != self.learners.outcome.codes)[kept])
        names = [name for name in r2.COLUMNS if thesis or name not in r2.THESIS_ONLY]
        self.tables |= {name: _shaped(found, name) for name in names}

    def expected_form(self) -> None:
        found: r2.Tables = {}
        taken = {self.design.group, *self.design.predictors, *self.design.covariates}
        name = "predicted_by_r1" if "predicted" in taken else "predicted"
        learners = replace(
            self.learners, outcome=Variable(name, self.learners.outcome.levels, self.predicted)
        )
        with self._noting("R2 on the expected form"):
            kept = self._modelled_rows([])  # R2's notes have been made once
            found = r2.R2(learners.take(kept), self.deviation[kept], [], two_way=True).full_model()
        self.tables |= {name.replace("r2", "r2_expected"): _shaped(found, name) for name in r2.OF_ONE_MODEL}

    def course(self) -> None:
        with self._noting("The course of d′ and C"):
            self.tables |= course_tables(self.frame, self.design, self.learners, self.predicted, self.notes)

    def forests(self) -> None:
        tables, p = forest_tables(self.penalised, self.natives, self.learners, self.design.seed)
        self.tables |= {**tables, "forest_predictions": rows.predictions(self.frame, self.learners, p, True)}

    @contextmanager
    def _noting(self, model: str) -> Iterator[None]:
        try:
            yield
        except NotEstimable as cause:
            self.notes.append(f"{model} was not fitted, because {cause}.")
        except np.linalg.LinAlgError:
            self.notes.append(f"{model} was not fitted, because its predictors are too alike. Use fewer.")

    def _modelled_rows(self, notes: list[str]) -> np.ndarray:
        group = self.learners.group
        enough = self.learners.clusters_per_group() >= MIN_R2_WRITERS
        if not enough.any():
            raise NotEstimable(f"no learner group has {MIN_R2_WRITERS} or more writers")
        kept = enough[group.codes]
        if not enough.all():
            names = listed(list(group.named(np.flatnonzero(~enough))), limit=50)
            notes.append(
                "Scored and described, but left out of R2 and Approach 1 for having a single writer: "
                f"{names} ({self.design.counted(np.sum(~kept))})."
            )
        if enough.sum() == 1:
            notes.append(
                f"R2 has one learner group, so it has no {group.name} terms: its candidate “l1” is the same "
                "model as “main”, and “full” as “form”."
            )
        if single := [v.name for v in self.learners.take(kept).covariates if len(v.levels) == 1]:
            notes.append(f"R2 has no term for {listed(single)}, which is the same for all its learners.")
        return kept


def _shaped(found: r2.Tables, name: str) -> pd.DataFrame:
    return found.get(name, pd.DataFrame()).reindex(columns=r2.COLUMNS[name].split()).reset_index(drop=True)
