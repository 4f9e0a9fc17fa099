"""The sections on the two regressions."""

from analysis.mupdar.report import charts
from analysis.mupdar.report.tables import table
from analysis.mupdar.result import Result
from analysis.report import Block, KeyFigure, KeyFigures, Note, Paragraph, Section

PLOTTED_PREDICTORS = 3


def native_model(result: Result) -> Section:
    fit, thesis = result["r1_fit"].iloc[0], result.design.replicates_thesis
    figures = [
        KeyFigure("Accuracy", f"{fit['accuracy']:.1%}", f"commonest form alone: {fit['baseline']:.1%}"),
        KeyFigure("Cross-validated", f"{fit['cv_accuracy']:.1%}", f"mean of folds, SD {fit['cv_sd']:.1%}"),
        KeyFigure("Concordance, C", f"{fit['c']:.3f}", "0.5 is chance, 1 is perfect"),
        KeyFigure("McFadden’s R²", f"{fit['mcfadden_r2']:.3f}"),
    ]
    scale = "against the form that has no column" if thesis else "centred across forms"
    blocks: list[Block] = [
        KeyFigures(figures),
        table(result, result["r1_folds"], "Cross-validation", collapsed=True),
        table(
            result,
            result["r1_coefficients"],
            "R1’s coefficients",
            headings={f"b_{form}": form for form in result.summary["forms"]},
            note=f"Log-odds, {scale}: a positive value favours that form.",
        ),
        table(
            result,
            result["r1_calibration"].sort_values("p", kind="stable"),
            "R1 against the natives in pairs of contexts, worst first",
            "predictor level second_predictor second_level form n observed expected p_adjusted",
            note="A small p means that natives follow an interaction which R1 lacks.",
            collapsed=True,
        ),
    ]
    if "corrections" in result.tables:
        blocks.append(_corrections(result))
    return Section("The native model (R1)", blocks)


def _corrections(result: Result) -> Section:
    checked = table(
        result,
        result["corrections"],
        "R1 against written and corrected forms",
        headings={"p": "p (McNemar)"},
        note="Gained and lost are the corrections towards and away from R1’s form; McNemar’s exact test "
        f"compares them. The z test, as in the thesis, ignores that the {result.design.units} are the same.",
    )
    premise = (
        "If R1 is a fair standard, it should match what teachers wrote more often than what learners wrote. "
        "An essay with any correction was read, but perhaps not with this choice in mind. The thesis keeps "
        "only essays in which a form was corrected, so both selections are shown."
    )
    return Section("The check against teachers", [Paragraph(premise), checked])


def deviation_model(result: Result) -> Section:
    title = "Where mismatches fall (R2)"
    if result["r2_candidates"].empty:
        return Section(title, [Paragraph("R2 was not fitted; the notes under Findings say why.")])
    tests = "Type III" if result.design.replicates_thesis else "Type II"
    details = {
        "r2_fit": "The full model, by REML",
        "r2_tests": f"{tests} tests of the full model’s terms",
        "r2_tests_type2": "Type II tests, which do not depend on the order of predictors and levels",
        "r2_coefficients": "The full model’s coefficients",
        "r2_means": "Mean deviation in each cell",
        "r2_equal_means": "Mean deviation with the other predictors’ levels weighted equally",
        "r2_contrasts": "Each level against its reference, other things equal",
        "r2_vif": "Collinearity of the main effects",
    }
    blocks: list[Block] = [
        Note(
            "R2 is a description, not evidence that learners differ from natives. The deviation is fixed by "
            "form and context, so many terms are significant even for writers who behave exactly like "
            "natives.",
            "warning",
        ),
        table(
            result,
            result["r2_candidates"],
            "Four models of the deviation",
            "model rank loglik aic bic r2_marginal r2_conditional",
            note="“main” has no interactions; “form” and “l1” let the form or the group interact with every "
            "predictor; “full” has both and their three-way terms. Lower AIC and BIC are better.",
        ),
        *(charts.mean_deviations(result, name) for name in _strongest_predictors(result, "r2")),
        *_details(result, details),
    ]
    mismatch = {
        "approach1_fit": "A logistic model of mismatch",
        "approach1_coefficients": "Its coefficients, in log-odds of a mismatch",
    }
    if tables := _details(result, mismatch):
        blocks.append(Section("Match or mismatch (Approach 1)", tables))
    expected = {
        "r2_expected_fit": "R2 on the expected form, by REML",
        "r2_expected_tests": "Type II tests of its terms",
        "r2_expected_coefficients": "Its coefficients",
        "r2_expected_means": "Mean deviation by expected form",
        "r2_expected_contrasts": "Each level against its reference, by expected form",
    }
    if tables := _details(result, expected):
        why = Paragraph(
            "Here the form is the one that R1 expects, not the one written. The question becomes: where a "
            "native would write this form, how far do learners stray?"
        )
        plots = [
            charts.mean_deviations(result, name, "r2_expected")
            for name in _strongest_predictors(result, "r2_expected")[:1]
        ]
        blocks.append(Section("On the expected form", [why, *plots, *tables]))
    return Section(title, blocks)


def _details(result: Result, captions: dict[str, str]) -> list[Block]:
    blocks: list[Block] = []
    for name, caption in captions.items():
        if name in result.tables and len(data := result[name]):
            note = "A dash marks what these data cannot estimate." if data.isna().any(axis=None) else ""
            shown = data.drop(columns=["aic", "bic"]) if "r2_marginal" in data else data
            blocks.append(table(result, shown, caption, name=name, note=note, collapsed=len(data) > 1))
    return blocks


def _strongest_predictors(result: Result, model: str) -> list[str]:
    """Those whose interaction with the form explains the most."""
    tests = result[f"{model}_tests"].dropna().set_index("term")
    explained = (tests["f"] * tests["num_df"]).to_dict()
    form = result.design.outcome if model == "r2" else "predicted"
    # Where only one form is written or expected, the predictor itself has to do.
    strength = {n: explained.get(f"{form}:{n}", explained.get(n)) for n in result.summary["predictors"]}
    testable = {name: value for name, value in strength.items() if value is not None}
    return sorted(testable, key=lambda name: -testable[name])[:PLOTTED_PREDICTORS]
