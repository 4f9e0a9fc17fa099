from collections.abc import Mapping, Sequence

import pandas as pd

from analysis.corpus.documents import NOT_GIVEN
from analysis.corpus.outcome import counted
from analysis.detection.pipeline import FOLDS, Detected
from analysis.detection.slots import DEFAULT_THRESHOLD
from analysis.report import Block, Chart, Paragraph, Quotation, Quotations, Section, Table

QUOTED = 20
HEADINGS = {
    "l1": "L1", "form": "Form", "expected": "Expected", "method": "Learned", "threshold": "Threshold",
    "flags": "Flags", "hits": "Right", "precision": "Precision", "recall": "Recall", "f1": "F1",
    "examples": "Examples", "checked": "Checked", "share": "Share",
}  # fmt: skip


def strongest(outcome: Detected) -> pd.DataFrame:
    """The rows that the report quotes."""
    rows = outcome.tables["detections"]
    return rows[rows["score"] >= DEFAULT_THRESHOLD].nlargest(QUOTED, "score")


def detection_sections(
    outcome: Detected, labels: Mapping[str, str], contexts: Sequence[tuple[str, str, str]]
) -> list[Section]:
    """`labels` name the forms, and `contexts` quote the `strongest` rows."""
    tables, figures = outcome.tables, dict.fromkeys(("precision", "recall", "f1", "threshold"), ".2f")
    sections = [Section("Summary", outcome.opening())]
    if "precision_recall" in tables:
        curves = tables["precision_recall"]
        note = "A flag is right only if it names the form that the teacher put."
        table = Table(curves, "Precision and recall at each threshold", figures, HEADINGS, note)
        sections.append(Section("Against teachers’ corrections", [_curves(curves.dropna()), table]))
    blocks = _flags(tables["detections"], labels)
    quotations = [
        Quotation(
            *context, f"Expected: {labels[row['expected']]}. Score {row['score']:.2f}, {row['essay_id']}"
        )
        for context, row in zip(contexts, strongest(outcome).to_dict("records"), strict=True)
    ]
    if quotations:
        blocks.append(Quotations(quotations, "The highest scores"))
    sections.append(Section("What is flagged", blocks))
    if "native_usage" in tables:
        usage = tables["native_usage"].replace({"form": dict(labels)})
        caption = "Predicting the forms of unseen native writers"
        sections.append(
            Section("Native usage", [Table(usage, caption, figures | {"examples": ",d"}, HEADINGS)])
        )
    return [*sections, Section("Methods", [Paragraph(text) for text in _METHODS])]


def _curves(curves: pd.DataFrame) -> Chart:
    share = {"type": "quantitative", "scale": {"domain": [0, 1]}, "axis": {"format": ".0%"}}
    encoding = {
        "x": {"field": "recall", "title": "Recall: corrections found", **share},
        "y": {"field": "precision", "title": "Precision: flags that are right", **share},
        "color": {"field": "method", "title": None},
        "order": {"field": "threshold"},
    }
    spec = {"mark": {"type": "line", "point": True}, "height": 280, "encoding": encoding}
    note = "Each point is a threshold. No writer is scored by a model that saw their corrections."
    return Chart(spec, curves, "Precision against recall", note)


def _flags(rows: pd.DataFrame, labels: Mapping[str, str]) -> list[Block]:
    rows = rows.assign(flags=rows["score"] >= DEFAULT_THRESHOLD, l1=rows["l1"].replace("", NOT_GIVEN))
    by_l1 = rows.groupby("l1")["flags"].agg(checked="size", flags="sum", share="mean").reset_index()
    note = "These are no error rates: some flags are false, and many errors are not flagged."
    kinds = rows[rows["flags"]].value_counts(["form", "expected"]).reset_index(name="flags")
    kinds = kinds.replace({"form": dict(labels), "expected": dict(labels)})
    return [
        Paragraph(
            f"At a threshold of {DEFAULT_THRESHOLD}, where an error is more likely than not, there "
            f"{'is' if rows['flags'].sum() == 1 else 'are'} {counted(rows['flags'].sum(), 'flag')} in "
            f"{len(rows):,} places."
        ),
        Table(by_l1, "Flags by L1", {"share": ".1%"}, HEADINGS, note),
        *([Table(kinds, "Flags by form", headings=HEADINGS | {"form": "Written"})] if len(kinds) else []),
    ]


_METHODS = (
    "After Oyama (2010), the model learns correct use, not errors. A multinomial logistic regression "
    "predicts the form from the words, tags and syntax around each place in the native texts, and from "
    "earlier mentions. It is not given the form in the place itself, though the parser saw it.",
    "That prediction is weighed against what the learner wrote. How often each L1 group and each writer "
    "puts one form for another is estimated from their uncorrected texts. Since natives may have written "
    "on other subjects, the regression is fitted again with the forms inferred for other learners added, "
    "at half weight, and averaged with gradient-boosted trees trained on the natives. The score is the "
    "resulting probability of the likeliest form other than the written one. "
    "Without corrections nothing checks it, so use it as a ranking.",
    "Where teachers corrected texts, two further regressions and gradient-boosted trees learn correct use "
    f"in the learners’ own contexts, and what teachers change. Writers are split into {FOLDS} folds, and "
    "each fold is scored by models trained on the others. A text that came back unchanged counts as "
    "unread. An error that the teacher missed counts as a false flag, and recall covers only the places "
    "that the parser found.",
    "If the summary names an encoder, that pretrained language model read the texts with a mask in every "
    "place. A regression on its states, at the mask and at the head, then gives half of each probability.",
)
