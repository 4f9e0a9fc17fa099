"""What the two reports have in common."""

import pandas as pd

from analysis.judgements.data import Judgements
from analysis.report import Block, Note, Table, format_number, format_p

# A column's heading and format, in the order shown.
Columns = dict[str, tuple[str, str]]


def percent(share: float) -> str:
    return format_number(share, ".0%")


def p_clause(p: float) -> str:
    text = format_p(p)
    return f"p {text}" if text[0] in "<>" else f"p = {text}"


def table(data: pd.DataFrame, caption: str, columns: Columns, note: str = "") -> Table:
    """Shows those of `columns` that the data have."""
    shown = {name: how for name, how in columns.items() if name in data}
    return Table(
        data[list(shown)],
        caption,
        formats={name: spec for name, (_, spec) in shown.items() if spec},
        headings={name: heading for name, (heading, _) in shown.items()},
        note=note,
    )


def completeness(everything: Judgements) -> list[Block]:
    data = everything.counted()
    sentences = []
    if missing := len(data.raters) * len(everything.items) - len(data.answers):
        sentences.append(f"The raters have not finished: {missing:,} of their answers are missing.")
    if left_out := everything.answers["rater"].nunique() - len(data.raters):
        sentences.append(f"The answers of {left_out} rater{'s' * (left_out != 1)} are not counted.")
    if len(data.raters) < 3:
        sentences.append("With fewer than three raters, a majority means little.")
    return [Note(" ".join(sentences), "warning")] if sentences else []


def agreement(data: pd.DataFrame, heading: str) -> list[Block]:
    columns = {
        "field": (heading, ""),
        "n": ("Items", ""),
        "percent": ("Agreement (%)", ".1f"),
        "alpha": ("Krippendorff’s α", ".2f"),
        "alpha_low": ("95% from", ".2f"),
        "alpha_high": ("to", ".2f"),
    }
    return [] if data.empty else [table(data, "Agreement between the raters", columns)]


def comments(everything: Judgements) -> list[Block]:
    answers = everything.counted().answers
    written = answers[answers["comment"] != ""].sort_values("item")
    columns = {"item": ("Item", "d"), "rater": ("Rater", ""), "comment": ("Comment", "")}
    return [] if written.empty else [table(written, "The raters’ comments", columns)]
