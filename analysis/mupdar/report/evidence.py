"""The sections that say how learners differ from natives."""

import pandas as pd

from analysis.mupdar.findings import established
from analysis.mupdar.r1 import TRUSTED_C
from analysis.mupdar.report import charts, extras
from analysis.mupdar.report.tables import queries, table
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
QUOTATIONS = 12


def findings(result: Result) -> Section:
    summary = result.summary
    held_out = result["r1_fit"]["cv_c"].iloc[0]
    figures = [
        KeyFigure("Learners match R1", f"{summary['learner_match']:.0%}", "wrote the expected form"),
        KeyFigure("Natives match R1", f"{summary['native_match']:.0%}", "cross-validated"),
        KeyFigure(
            "R1’s concordance",
            f"{summary['r1_c']:.3f}",
            f"{held_out:.3f} cross-validated; both should reach {TRUSTED_C}",
        ),
        KeyFigure("Differences found", f"{summary['differences']:,}", f"in {summary['tests']:,} tests"),
    ]
    warnings = [Note(text, "warning") for text in summary["warnings"]]
    blocks: list[Block] = [KeyFigures(figures), Findings(summary["findings"]), *warnings]
    if summary["notes"]:
        blocks.append(Section("Notes on these data", [Findings(summary["notes"])]))
    return Section("Findings", blocks)


def excess(result: Result) -> Section:
    cells = result["excess_use"]

    def listing(rows: pd.DataFrame, caption: str, more: str = "", collapsed: bool | None = None) -> Block:
        links = {"observed": queries(rows, "l1 form predictor level")}
        return table(result, rows, caption, f"{EXCESS_COLUMNS} {more}", links=links, collapsed=collapsed)

    blocks: list[Block] = [
        Paragraph(
            f"For every {result.design.unit} that a learner wrote, R1 gives the chance that a native would "
            "choose each form there. A form is overused where learners write it more often than those "
            "chances add up to, and underused where less often. Contexts overlap, so one habit can show in "
            "several of them."
        )
    ]
    if result["excess_use_overall"]["p"].count():
        blocks.append(charts.overall_excess(result))
    if cells["p"].count():
        blocks.append(charts.excess_map(result, cells.dropna(subset="p")))
    # One form's overuse is another's underuse, so a context is listed once.
    largest = established(cells).drop_duplicates(["l1", "predictor", "level"])
    largest = largest.groupby("l1").head(max(2, LARGEST_SHOWN // max(1, largest["l1"].nunique())))
    if len(largest):
        blocks.append(listing(largest, "Each group’s largest differences from natives"))
    overall = "l1 form n observed expected excess p_adjusted miscalibrated untested"
    blocks += [
        table(result, result["excess_use_overall"], "Every form over all contexts", overall, collapsed=True),
        listing(cells, "Every form in every context", "native_excess miscalibrated untested", collapsed=True),
    ]
    return Section("Overuse and underuse", blocks)


def matches(result: Result) -> Section:
    design, forms = result.design, result.summary["forms"]
    scores, counts = result["precision_recall"], result["confusion"]["n"].to_numpy().reshape(-1, len(forms))
    expected = {f"expected_{form}": f"R1: {form}" for form in forms}
    parts = [scores[["l1", "form"]], pd.DataFrame(counts, columns=list(expected))]
    confusion = pd.concat([*parts, scores[["precision", "recall"]]], axis=1)
    # The natives come first, and their held-out predictions are not kept.
    links = {
        f"expected_{form}": [""] * len(forms) + queries(scores.iloc[len(forms) :], "l1 form", predicted=form)
        for form in forms
    }
    blocks: list[Block] = [
        Paragraph(
            "A writer matches R1 by choosing its most probable form. A mismatch need not be an error: "
            "natives have them too. The first group in each table is the natives, each scored by a model "
            f"that had not seen {'that ' + design.unit if design.replicates_thesis else 'their writing'}."
        ),
        charts.match_rates(result),
        table(result, result["match_rates"], "Match rates", "l1 writers n match"),
        table(
            result,
            confusion,
            "Forms written against forms expected",
            headings={"form": f"{design.label(design.outcome)} written", **expected},
            note="Precision is the share of a written form that R1 expected. Recall is the share of an "
            "expected form that was written.",
            links=links,
        ),
        table(
            result,
            result["match_comparisons"],
            "Match rates compared",
            "first second difference p_adjusted z p_z",
            note="The adjusted p allows for differences between writers. The z test takes every "
            f"{design.unit} as independent, and so overstates the evidence.",
        ),
        *extras.middle_ground(result),
    ]
    return Section("Matches with the native model", blocks)


def most_deviant(result: Result) -> Section:
    design, rows = result.design, result["most_deviant"]
    title = f"The most deviant {design.units}"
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
            str(row.get("left", "")),
            str(row["phrase"]),
            str(row.get("right", "")),
            _detail(result, row),
            link,
        )
        for row, link in zip(quotable.to_dict("records"), queries(quotable, "np_id"), strict=True)
    ]
    if quotations:
        blocks.append(Quotations(quotations[:QUOTATIONS]))
    headings = {"np_id": "Id", "essay_id": "Essay", "predicted": "R1 expects", **design.labels}
    links, caption = {"np_id": queries(rows, "np_id")}, f"{title} of each group"
    listing = table(result, rows, caption, headings=headings, links=links, collapsed=bool(quotations))
    return Section(title, [*blocks, listing])


def _detail(result: Result, row: dict) -> str:
    """Only the codes that differ from the reference level, which keeps the line short."""
    design = result.design
    marked = [n for n in result.summary["predictors"] if (row[n],) != design.levels.get(n, ())[:1]]
    codes = "; ".join(design.context_label(name, row[name]) for name in marked) or "all reference levels"
    written, expected = design.form_label(row["form"]), design.form_label(row["predicted"])
    return f"{row['l1']} · wrote {written}, R1 expects {expected} · {codes}"
