import pandas as pd

from analysis.corpus.outcome import Outcome
from analysis.identification.classifier import PENALTY
from analysis.identification.features import COMMON_WORDS, MASK
from analysis.identification.pipeline import FULL, MASKED
from analysis.report import Block, Chart, Paragraph, Section, Table

MOST_IN_A_CELL = 6
HEADINGS = {
    "l1": "L1", "features": "Features", "essays": "Essays", "accuracy": "Accuracy", "low": "From",
    "high": "To", "macro_f1": "Mean F1", "precision": "Precision", "recall": "Recall", "f1": "F1",
    "tested": "Tested by", "kind": "Kind", "feature": "Feature", "weight": "Weight", "writers": "Writers",
    "share": "In its essays", "others_share": "In the others",
}  # fmt: skip


def identification_sections(outcome: Outcome) -> list[Section]:
    tables = outcome.tables
    formats = dict.fromkeys(("accuracy", "low", "high"), ".1%") | {"macro_f1": ".2f"}
    note = "The 95% intervals come from resampling writers."
    sections = [
        Section(
            "Summary", [*outcome.opening(), Table(tables["accuracy"], "Accuracy", formats, HEADINGS, note)]
        )
    ]
    for name, title in ((FULL, "With all features"), (MASKED, "Without names and topic words")):
        blocks: list[Block] = []
        for tested in tables["by_l1"]["tested"].unique():
            by_l1, matrix = (
                table[(table["features"] == name) & (table["tested"] == tested)].drop(
                    columns=["features", "tested"]
                )
                for table in (tables["by_l1"], tables["confusion"])
            )
            figures = dict.fromkeys(("precision", "recall", "f1"), ".2f")
            blocks += [Table(by_l1, f"Each L1 ({tested})", figures, HEADINGS), _matrix(matrix, tested)]
        sections.append(Section(title, blocks + _telling(tables["features"], name)))
    return [*sections, Section("Methods", [Paragraph(text) for text in _METHODS])]


def _matrix(cells: pd.DataFrame, tested: str) -> Chart:
    cells = cells.assign(share=(cells["essays"] / cells.groupby("l1")["essays"].transform("sum")).fillna(0))
    step = max(30, min(80, 560 // cells["l1"].nunique()))
    scale = {"domain": [0, 1], "range": ["#f4f4f2", "#5ba3d0"], "interpolate": "rgb"}
    colour = {"field": "share", "type": "quantitative", "scale": scale, "legend": None}
    spec = {
        "width": {"step": step},
        "height": {"step": 28},
        "encoding": {
            "x": {
                "field": "predicted",
                "title": "Predicted",
                "axis": {"orient": "top", "labelAngle": 0 if step > 70 else -45},
            },
            "y": {"field": "l1", "title": "True L1"},
        },
        "layer": [
            {"mark": "rect", "encoding": {"color": colour}},
            {"mark": {"type": "text", "color": "#16191c"}, "encoding": {"text": {"field": "essays"}}},
        ],
    }
    return Chart(
        spec, cells, f"Confusion matrix ({tested})", "Numbers are essays; shading is the share of the row."
    )


def _telling(features: pd.DataFrame, name: str) -> list[Block]:
    rows = features[features["features"] == name].drop(columns="features")
    if rows.empty:
        return [Paragraph("No feature is shared by enough writers to be called telling.")]
    shown = rows[rows["kind"] != "lemmas"]  # they repeat the words
    lists = shown.groupby(["l1", "kind"], sort=False)["feature"].agg(
        lambda found: " · ".join(found[:MOST_IN_A_CELL])
    )
    wide = lists.unstack(sort=False).rename(columns=str.capitalize).reset_index()
    formats = {"share": ".0%", "others_share": ".0%"}
    return [
        Table(wide, "Telling features", headings=HEADINGS, note=f"␣ is a space, and {MASK} any masked word."),
        Table(rows.sort_values("l1", kind="stable"), "Their weights", formats, HEADINGS, collapsed=True),
    ]


_METHODS = (
    f"The classifier is a linear least-squares support vector machine (ridge penalty {PENALTY}), one L1 "
    "against the rest, with each L1 weighted equally. Each writer is left out in turn, with anyone who "
    "handed in the same text, so no essay is predicted by a classifier that saw its writer. Each essay is "
    "judged alone, except in the row that pools a writer’s essays.",
    "Features are runs of 1 to 5 characters and 1 to 3 words. With part-of-speech tags they also include "
    "runs of 1 or 2 lemmas, 1 to 3 tags, and 1 to 3 function words and tags. Counts are logged and "
    "weighted by inverse document frequency. A feature counts for less if it occurs in fewer topics than "
    "chance would give, and for nothing if only one writer uses it. These weights come from all the texts, "
    "and never from their L1s.",
    "Place names and topics give an L1 away without saying anything about language. The second classifier "
    "therefore sees a tag in place of each name, noun, main verb, adjective and number. Without tags, it "
    f"sees only the {COMMON_WORDS} most widespread lower-case words and marks. Level, task and length can "
    "still show in what is left.",
)
