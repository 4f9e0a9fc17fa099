"""The methods paragraphs, written so that they can go into a paper."""

from collections.abc import Iterator

import pandas as pd

from analysis.mupdar.calibration import MIN_EXPECTED, MIN_ROWS
from analysis.mupdar.matches import CLEAR_MARGIN
from analysis.mupdar.multinomial import DECAY
from analysis.mupdar.options import described
from analysis.mupdar.result import Result, library_versions
from analysis.mupdar.wording import listed
from analysis.report import Paragraph, Section, Table


def methods(result: Result) -> Section:
    software = f"Software: {listed([f'{name} {version}' for name, version in library_versions().items()])}."
    paragraphs = [_r1(result), _excess(result), _r2(result), " ".join(_extras(result)), software]
    chosen = pd.DataFrame(described(result.design).items(), columns=["Option", "Choice"])
    options = Table(chosen, "This run’s options", collapsed=True)
    return Section("Methods", [*(Paragraph(text) for text in paragraphs if text), options])


def _r1(result: Result) -> str:
    design, summary, natives = result.design, result.summary, result["match_rates"].iloc[0]
    predictors = listed([design.label(name) for name in summary["predictors"]], limit=100)
    scaled = " Numeric predictors were standardised." if summary["numeric_predictors"] else ""
    penalty = f"with a ridge penalty of {DECAY} that treats all forms and levels alike"
    by_writer = natives["writers"] > 1 and not design.replicates_thesis
    return (
        "We used MuPDAR (Gries & Deshors 2014) in the multinomial form of Aoyama (2020). A multinomial "
        f"regression (R1) of the choice between {listed(summary['forms'])} was fitted to "
        f"{design.counted(summary['native_rows'], 'reference')} ({natives['l1']}), "
        f"{'without a penalty' if design.replicates_thesis else penalty}. Its predictors were {predictors}."
        f"{scaled} It was cross-validated in {len(result['r1_folds'])} folds of "
        f"{'writers' if by_writer else design.units} (accuracy {summary['r1_cv_accuracy']:.1%}), "
        f"had C = {summary['r1_c']:.3f} on its training data ({result['r1_fit']['cv_c'].iloc[0]:.3f} "
        "cross-validated), and was applied to "
        f"{design.counted(summary['learner_rows'], 'learner')}. The deviation is 0 if the learner wrote "
        "R1’s most probable form, and otherwise 0.5 minus the probability of the form written."
    )


def _excess(result: Result) -> str:
    design = result.design
    clustered = ", each clustered by writer" if result.summary["has_writers"] else ""
    refitted = f", from R1 refitted with a ridge penalty of {DECAY}" if design.replicates_thesis else ""
    return (
        "Overuse and underuse were measured as the observed minus the expected share of each form, per "
        f"group and predictor level{refitted}. This measure is npcoder’s own, not a published method; in "
        "simulations where learners choose as natives do, about 5% of its unadjusted tests are significant. "
        f"Its standard error combines the learners’ variation with the uncertainty of R1{clustered}. Cells "
        f"with at least {MIN_ROWS} {design.units} and {MIN_EXPECTED} expected uses and non-uses were tested, "
        f"with Holm’s adjustment over all {result.summary['tests']:,}; the tests over all contexts were "
        "adjusted as a family of their own. An excess was set aside if R1’s errors on natives, regressed on "
        "all pairs of levels, predicted at least a third of it (p < .05), or if over a third came from "
        "levels that natives never use. For d′ and C, 0.5 was added to each count and 1 to each total."
    )


def _r2(result: Result) -> str:
    if result["r2_candidates"].empty:
        return ""
    design, summary = result.design, result.summary
    covariates = map(design.label, summary["covariates"])
    fixed = listed(["the form written", "the group", "the predictors", *covariates])
    random = "a random intercept per writer" if summary["has_writers"] else "no random effect"
    text = (
        f"The deviation was described by linear models (R2) of {fixed}, with {random}. Four candidates were "
        "compared by maximum likelihood, with Nakagawa’s R²."
    )
    if len(result["r2_fit"]):
        text += (
            f" The full model was refitted by REML, with type {'III' if design.replicates_thesis else 'II'} "
            "tests, Satterthwaite’s degrees of freedom, and contrasts against reference levels, "
            "Bonferroni-corrected within each form, group and predictor."
        )
    if len(result["approach1_fit"]):
        laplace = ", by the Laplace approximation" if summary["has_writers"] else ""
        text += (
            f" Mismatch was also modelled by logistic regression on the main effects (Approach 1){laplace}."
        )
    if len(result.tables.get("r2_expected_fit", ())):
        text += " A variant of R2 crossed the predictors with the form that R1 expects and with the group."
    return text


def _extras(result: Result) -> Iterator[str]:
    design = result.design
    if "corrections" in result.tables:
        yield "R1’s matches with written and with corrected forms were compared by McNemar’s exact test."
    if "course_changes" in result.tables and design.course:
        yield (
            f"Each writer’s d′ and C were modelled over {design.label(design.course)} by REML, with a "
            "penalised cubic spline per group and, where writers had several values, a random intercept."
        )
    if "middle_ground" in result.tables:
        yield (
            f"Forms within {CLEAR_MARGIN} of the highest probability made a middle ground (after Gries & "
            "Deshors 2020)."
        )
    if "forest_fit" in result.tables:
        yield (
            f"Both steps were repeated with random forests (after Deshors & Gries 2016; seed {design.seed}), "
            "the second without the form written. Permutation importance was measured on held-out folds."
        )
