import pandas as pd

from analysis.mupdar.findings import context_label, significant
from analysis.mupdar.r1 import TRUSTED_C
from analysis.mupdar.report import charts
from analysis.mupdar.report.tables import table
from analysis.mupdar.result import Result
from analysis.report import (
    Block,
    Findings,
    KeyFigure,
    KeyFigures,
    Note,
    Paragraph,
    Quotation,
    Quotations,
    Section,
)

EXCESS_COLUMNS = "l1 form predictor level n observed expected excess p_adjusted"
LARGEST_SHOWN = 12
QUOTATIONS = 15
PLOTTED_PREDICTORS = 3


def findings(result: Result) -> Section:
    summary, cells = result.summary, result.tables["excess_use"]
    figures = [
        KeyFigure("Learners match R1", f"{summary['learner_match']:.0%}", "wrote the expected form"),
        KeyFigure("Natives match R1", f"{summary['native_match']:.0%}", "cross-validated"),
        KeyFigure("R1’s concordance, C", f"{summary['r1_c']:.3f}", f"{TRUSTED_C} or more is good"),
        KeyFigure("Differences found", f"{len(significant(cells)):,}", f"in {cells['p'].count():,} tests"),
    ]
    blocks: list[Block] = [KeyFigures(figures), Findings(summary["findings"])]
    if summary["notes"]:
        blocks.append(Section("Notes on these data", [Note(note) for note in summary["notes"]]))
    return Section("Findings", blocks)


def excess(result: Result) -> Section:
    cells = result.tables["excess_use"]
    blocks: list[Block] = [
        Paragraph(
            "For every case that a learner wrote, R1 gives the chance that a native would choose each form "
            "there. A form is overused where learners write it more often than those chances add up to, and "
            "underused where less often. Contexts overlap, so one habit can show in several of them."
        ),
        charts.overall_excess(result),
    ]
    if cells["p"].count():
        blocks.append(charts.excess_map(result, cells.dropna(subset="p")))
    if len(largest := significant(cells).head(LARGEST_SHOWN)):
        blocks.append(table(result, largest, "The largest differences from natives", EXCESS_COLUMNS))
    everything = table(
        result, cells, "Every form in every context", f"{EXCESS_COLUMNS} untested", collapsed=True
    )
    return Section("Overuse and underuse", [*blocks, everything])


def matches(result: Result) -> Section:
    tables, design, forms = result.tables, result.design, result.summary["forms"]
    counts = tables["confusion"]["n"].to_numpy().reshape(-1, len(forms))
    expected = {f"expected_{form}": f"R1: {form}" for form in forms}
    scores = tables["precision_recall"]
    confusion = pd.concat(
        [
            scores[["l1", "form"]],
            pd.DataFrame(counts, columns=list(expected)),
            scores[["precision", "recall"]],
        ],
        axis=1,
    )
    blocks: list[Block] = [
        Paragraph(
            "A match is a case where the writer chose R1’s most probable form. A mismatch need not be an "
            "error: natives have them too. The first group in each table is the natives, scored by "
            "cross-validation."
        ),
        charts.match_rates(result),
        table(result, tables["match_rates"], "Match rates", "l1 writers n match"),
        table(
            result,
            confusion,
            "Forms written against forms expected",
            headings={"form": f"{design.label(design.outcome)} written", **expected},
            note="Precision is the share of a written form that R1 expected. Recall is the share of an "
            "expected form that was written.",
        ),
        table(
            result,
            tables["match_comparisons"],
            "Match rates compared",
            "first second difference p_adjusted z p_z",
            note="The adjusted p allows for differences between writers. The z test takes every case as "
            "independent, and so overstates the evidence.",
        ),
        table(
            result,
            tables["sensitivity"],
            "Sensitivity (d′) and bias (C)",
            "l1 form d_prime c",
            note="A higher d′ means a better sense of where the form belongs. A higher C means more "
            "reluctance to use it. Compare with the natives, whose C is not 0 either.",
        ),
    ]
    return Section("Matches with the native model", blocks)


def most_deviant(result: Result) -> Section:
    design, rows, title = result.design, result.tables["most_deviant"], "The most deviant cases"
    if rows.empty:
        return Section(title, [Paragraph("No learner chose a form that R1 found unlikely.")])
    blocks: list[Block] = [
        Paragraph(
            "These are the choices that R1 finds least likely, taken from each group in turn. Read them: a "
            "wrong code or a gap in R1 comes to the top here as readily as a learner’s error does."
        )
    ]
    rows = rows.iloc[rows.groupby("l1").cumcount().argsort(kind="stable")]
    quotable = rows[rows["phrase"].fillna("") != ""].fillna("") if "phrase" in rows else rows.iloc[:0]
    quotations = [
        Quotation(
            str(row.get("left", "")), str(row["phrase"]), str(row.get("right", "")), _detail(result, row)
        )
        for row in quotable.head(QUOTATIONS).to_dict("records")
    ]
    if quotations:
        blocks.append(Quotations(quotations))
    headings = {"np_id": "Case", "essay_id": "Essay", "predicted": "R1 expects", **design.labels}
    return Section(
        title, [*blocks, table(result, rows, "The most deviant cases of each group", headings=headings)]
    )


def _detail(result: Result, row: dict) -> str:
    """Only the codes that differ from the reference level, which keeps the line short."""
    design = result.design
    marked = [
        name for name in result.summary["predictors"] if (row[name],) != design.levels.get(name, ())[:1]
    ]
    codes = "; ".join(context_label(design, name, row[name]) for name in marked) or "all reference levels"
    written, expected = (design.level_label(design.outcome, row[part]) for part in ("form", "predicted"))
    return f"{row['l1']} · wrote {written}, R1 expects {expected} · {codes} · case {row['np_id']}"


def native_model(result: Result) -> Section:
    tables = result.tables
    fit = tables["r1_fit"].iloc[0]
    figures = [
        KeyFigure("Accuracy", f"{fit['accuracy']:.1%}", f"commonest form alone: {fit['baseline']:.1%}"),
        KeyFigure("Cross-validated", f"{fit['cv_accuracy']:.1%}", f"mean of folds, SD {fit['cv_sd']:.1%}"),
        KeyFigure("Concordance, C", f"{fit['c']:.3f}", "0.5 is chance, 1 is perfect"),
        KeyFigure("McFadden’s R²", f"{fit['mcfadden_r2']:.3f}"),
    ]
    coefficients = table(
        result,
        tables["r1_coefficients"],
        "R1’s coefficients",
        headings={f"b_{form}": form for form in result.summary["forms"]},
        note="Log-odds, centred across forms: a positive value favours that form.",
    )
    folds = table(result, tables["r1_folds"], "Cross-validation")
    return Section("The native model (R1)", [KeyFigures(figures), folds, coefficients])


def deviation_model(result: Result) -> Section:
    tables, title = result.tables, "Where mismatches fall (R2)"
    if tables["r2_candidates"].empty:
        return Section(title, [Paragraph("R2 was not fitted; the notes under Findings say why.")])
    blocks: list[Block] = [
        Note(
            "R2 is a description, not evidence that learners differ from natives. The deviation is fixed by "
            "form and context, so many terms are significant even for writers who behave exactly like "
            "natives.",
            "warning",
        ),
        table(
            result,
            tables["r2_candidates"],
            "Four models of the deviation",
            "model rank loglik aic bic r2_marginal r2_conditional",
            note="“main” has no interactions; “form” and “l1” let the form or the group interact with every "
            "predictor; “full” has both and their three-way terms. Lower AIC and BIC are better.",
        ),
        *(charts.mean_deviations(result, predictor) for predictor in _strongest_predictors(result)),
    ]
    details = {
        "r2_fit": "The full model, by REML",
        "r2_tests": "Type II tests of the full model’s terms",
        "r2_coefficients": "The full model’s coefficients",
        "r2_means": "Mean deviation in each cell",
        "r2_contrasts": "Each level against its reference, other things equal",
        "r2_vif": "Collinearity of the main effects",
        "approach1_fit": "Approach 1: a logistic model of mismatch",
        "approach1_coefficients": "Approach 1’s coefficients, in log-odds of a mismatch",
    }
    for name, caption in details.items():
        if len(data := tables[name]):
            note = "A dash marks what these data cannot estimate." if data.isna().any(axis=None) else ""
            shown = data.drop(columns=["aic", "bic"]) if name == "r2_fit" else data
            blocks.append(table(result, shown, caption, name=name, note=note))
    return Section(title, blocks)


def _strongest_predictors(result: Result) -> list[str]:
    """Those whose interaction with the form explains the most."""
    tests = result.tables["r2_tests"].dropna().set_index("term")
    explained = (tests["f"] * tests["num_df"]).to_dict()
    terms = {name: f"{result.design.outcome}:{name}" for name in result.summary["predictors"]}
    testable = [name for name, term in terms.items() if term in explained]
    return sorted(testable, key=lambda name: -explained[terms[name]])[:PLOTTED_PREDICTORS]
