"""The methods paragraphs, written so that they can go into a paper."""

from analysis.mupdar.excess import MIN_EXPECTED, MIN_ROWS
from analysis.mupdar.multinomial import DECAY
from analysis.mupdar.result import Result, library_versions
from analysis.mupdar.wording import counted, listed
from analysis.report import Paragraph, Section


def methods(result: Result) -> Section:
    paragraphs = [_r1(result), _excess(result), _r2(result), _software()]
    return Section("Methods", [Paragraph(text) for text in paragraphs if text])


def _r1(result: Result) -> str:
    design, summary = result.design, result.summary
    natives = result.tables["match_rates"].iloc[0]
    predictors = listed([design.label(name) for name in summary["predictors"]], limit=100)
    scaled = " Numeric predictors were standardised." if summary["numeric_predictors"] else ""
    return (
        "We used MuPDAR (Gries & Deshors 2014) in the multinomial form of Aoyama (2020). A multinomial "
        f"regression (R1) of the choice between {listed(summary['forms'])} was fitted to "
        f"{counted(summary['native_rows'], 'reference case')} ({natives['l1']}), with a ridge penalty of "
        f"{DECAY} that treats all forms and levels alike. Its predictors were {predictors}.{scaled} It was "
        f"cross-validated in {len(result.tables['r1_folds'])} folds of "
        f"{'writers' if natives['writers'] > 1 else 'cases'} (accuracy {summary['r1_cv_accuracy']:.1%}), "
        f"had C = {summary['r1_c']:.3f} on its training data, and was applied to "
        f"{counted(summary['learner_rows'], 'learner case')}. A case’s deviation is 0 if the learner wrote "
        "R1’s most probable form, and otherwise 0.5 minus the probability of the form written."
    )


def _excess(result: Result) -> str:
    clustered = ", each clustered by writer" if result.summary["has_writers"] else ""
    tests = result.tables["excess_use"]["p"].count()
    return (
        "Overuse and underuse were measured as the observed minus the expected share of each form, per "
        "group and predictor level. This measure is npcoder’s own, not a published method, and assumes that "
        "R1 is the right model for natives. Its standard error combines the learners’ variation with the "
        f"uncertainty of R1{clustered}. Cells with at least {MIN_ROWS} cases and {MIN_EXPECTED} expected "
        f"uses and non-uses were tested, with Holm’s adjustment over all {tests:,}; the tests over all "
        "contexts were adjusted as a family of their own. For d′ and C, 0.5 was added to each count and 1 "
        "to each total."
    )


def _r2(result: Result) -> str:
    if result.tables["r2_candidates"].empty:
        return ""
    design, summary = result.design, result.summary
    fixed = listed(
        ["the form written", "the group", "the predictors", *map(design.label, summary["covariates"])]
    )
    random = "a random intercept per writer" if summary["has_writers"] else "no random effect"
    text = (
        f"The deviation was described by linear models (R2) of {fixed}, with {random}. Four candidates were "
        "compared by maximum likelihood, with Nakagawa’s R²."
    )
    if len(result.tables["r2_fit"]):
        text += (
            " The full model was refitted by REML, with type II tests, Satterthwaite’s degrees of freedom, "
            "and contrasts against reference levels, Bonferroni-corrected within each form, group and "
            "predictor."
        )
    if len(result.tables["approach1_fit"]):
        laplace = ", by the Laplace approximation" if summary["has_writers"] else ""
        text += (
            f" Mismatch was also modelled by logistic regression on the main effects (Approach 1){laplace}."
        )
    return text


def _software() -> str:
    return f"Software: {listed([f'{name} {version}' for name, version in library_versions().items()])}."
