from collections.abc import Mapping
from typing import Any

import pandas as pd

from analysis.corpus import confounds
from analysis.corpus.documents import NOT_GIVEN
from analysis.corpus.outcome import Outcome
from analysis.profile import keywords
from analysis.profile.measures import MEASURES, WINDOW
from analysis.report import Block, Chart, Paragraph, Section, Table

MOST_DRAWN = 12  # groups in a chart; the tables have all
MOST_IN_A_CELL = 8
HEADINGS = {"l1": "L1", "proficiency": "Level", "topic": "Topic", "essays": "Essays"}


def profile_sections(outcome: Outcome, forms: Mapping[str, str]) -> list[Section]:
    """`forms` gives each form's label."""
    tables, essays = outcome.tables, outcome.tables["essay_measures"]
    sections = [Section("Summary", [*outcome.opening(), *_descriptives(tables["descriptives"], forms)])]
    if len(tables["confounds"]):
        sections.append(Section("Are the groups comparable?", _comparability(outcome)))
    spreads = [Section("By L1", _spread(tables["by_l1"], "l1"))]
    for column, noun in (("proficiency", "level"), ("topic", "topic")):
        if essays[column].nunique() > 1:
            within = _medians(
                tables[f"by_l1_and_{noun}"], [column, "l1"], f"Medians by L1 within each {noun}"
            )
            spreads.append(Section(f"By {noun}", [*_spread(tables[f"by_{noun}"], column), within]))
    sections.append(Section("Length and vocabulary", spreads))
    order = list(tables["descriptives"]["l1"])
    sections.append(Section("What sets each group apart", _key(tables["keywords"], order)))
    if len(tables["frequent"]):
        sections.append(Section("The most frequent words and tags", _frequent(tables["frequent"], order)))
    return [*sections, Section("Methods", [Paragraph(text) for text in _METHODS])]


def _descriptives(table: pd.DataFrame, forms: Mapping[str, str]) -> list[Block]:
    shares = {f"share_{form}": label for form, label in forms.items()}
    headings = HEADINGS | {"writers": "Writers", "words": "Words", "nps": "NPs"} | shares
    shown = table[["l1", "essays", "writers", "words", "nps", *shares]]
    note = "NPs and their forms are as the parser found them, before any coding."
    blocks: list[Block] = [
        Table(shown, "The corpus by L1", dict.fromkeys(shares, ".1%"), headings, note, collapsed=False)
    ]
    long = shown.head(MOST_DRAWN).melt("l1", list(shares), "form", "share").dropna()
    long["form"] = long["form"].map(shares)
    encoding = {
        "y": {"field": "l1", "title": None, "sort": list(shown["l1"])},
        "x": {"field": "share", "type": "quantitative", "title": "Share of NPs", "axis": {"format": ".0%"}},
        "color": {"field": "form", "title": None},
    }
    if len(long):
        blocks.append(Chart({"mark": "bar", "encoding": encoding}, long, "Share of each form", _cut(table)))
    return blocks


def _cut(groups: pd.DataFrame | pd.Series) -> str:
    return f"The {MOST_DRAWN} largest of {len(groups):,} are drawn." if len(groups) > MOST_DRAWN else ""


def _comparability(outcome: Outcome) -> list[Block]:
    headings = {
        "variable": "L1 and",
        "measure": "Measure",
        "strength": "Strength",
        "confounded": "Confounded",
    }
    note = f"Strength runs from 0 to 1. Groups with fewer than {confounds.LEAST_ESSAYS} essays are left out."
    formats = {"strength": ".2f", "p": "p"}
    blocks: list[Block] = [
        Table(outcome.tables["confounds"], "What else goes with L1", formats, HEADINGS | headings, note)
    ]
    essays = outcome.tables["essay_measures"]
    for column, noun in (("proficiency", "level"), ("topic", "topic")):
        if essays[column].nunique() > 1:
            blocks.append(_overlap(essays[["l1", column]].replace("", NOT_GIVEN), column, noun))
    return blocks


def _overlap(essays: pd.DataFrame, column: str, noun: str) -> Chart:
    l1s, values = essays["l1"].value_counts(), essays[column].value_counts()
    drawn = essays[essays["l1"].isin(l1s.index[:MOST_DRAWN]) & essays[column].isin(values.index[:MOST_DRAWN])]
    data = drawn.value_counts().reset_index(name="essays")
    colour = {"field": "essays", "type": "quantitative", "legend": None}
    spec = {
        "height": {"step": 22},
        "encoding": {
            "x": {
                "field": "l1",
                "title": None,
                "sort": list(l1s.index),
                "axis": {"orient": "top", "labelAngle": -30},
            },
            "y": {"field": column, "title": None},
        },
        "layer": [
            {"mark": "rect", "encoding": {"color": colour | {"scale": {"range": ["#e4eff7", "#5ba3d0"]}}}},
            {"mark": {"type": "text", "color": "#16191c"}, "encoding": {"text": {"field": "essays"}}},
        ],
    }
    note = f"Groups can be compared only along a row that they share. {_cut(values)}"
    return Chart(spec, data, f"Essays by L1 and {noun}", note)


def _spread(table: pd.DataFrame, column: str) -> list[Block]:
    sizes = table[table["measure"] == "words"].set_index(column)["essays"]
    order = list(sizes.sort_values(ascending=False, kind="stable").index[:MOST_DRAWN])
    data = table[table[column].isin(order)]
    data = data.assign(measure=data["measure"].map(MEASURES)).round(3)
    y: dict[str, Any] = {"field": column, "title": None, "axis": {"labelLimit": 130}}
    y["sort"] = sorted(order) if column == "proficiency" else order

    def layer(mark: dict[str, Any], start: str, end: str = "") -> dict[str, Any]:
        x = {"field": start, "type": "quantitative", "title": None, "scale": {"zero": False}}
        ends = {"x2": {"field": end}} if end else {}
        return {"mark": mark, "encoding": {"y": y, "x": x | {"axis": {"tickCount": 4}}, **ends}}

    layers = [
        layer({"type": "rule", "opacity": 0.5}, "p5", "p95"),
        layer({"type": "bar", "size": 9}, "q1", "q3"),
        layer({"type": "tick", "color": "currentColor", "thickness": 2, "size": 11}, "median"),
    ]
    spec = {
        "facet": {"field": "measure", "title": None, "sort": list(MEASURES.values())},
        "columns": 2,
        "resolve": {"scale": {"x": "independent"}},
        "spec": {"width": 250, "height": {"step": 16}, "layer": layers},
    }
    noun = "L1" if column == "l1" else HEADINGS[column].lower()
    note = f"The mark is the median, the box the middle half, and the line the middle 90%. {_cut(sizes)}"
    return [
        Chart(spec, data, f"Distributions by {noun}", note),
        _medians(table, [column], f"Medians by {noun}"),
    ]


def _medians(table: pd.DataFrame, by: list[str], caption: str) -> Table:
    wide = table.pivot(index=by, columns="measure", values="median").reindex(columns=list(MEASURES))
    wide.insert(0, "essays", table.groupby(by)["essays"].max())
    formats = dict.fromkeys(MEASURES, ".2f") | dict.fromkeys(("words", "sentences"), ",.0f")
    short = {"content_word_length": "Without stop words", "ttr": "TTR", "mattr": "MATTR"}
    return Table(wide.reset_index(), caption, formats, HEADINGS | MEASURES | short, collapsed=True)


def _lists(rows: pd.DataFrame, order: list[str], caption: str, columns: Mapping[str, pd.Series]) -> Table:
    cells = {
        heading: rows[chosen].groupby("l1")["item"].agg(lambda items: ", ".join(items[:MOST_IN_A_CELL]))
        for heading, chosen in columns.items()
    }
    table = pd.DataFrame(cells).reindex(order).dropna(how="all").rename_axis("l1").reset_index()
    return Table(table, caption, headings=HEADINGS)


def _key(rows: pd.DataFrame, order: list[str]) -> list[Block]:
    if rows.empty:
        least = keywords.LEAST_WRITERS
        return [
            Paragraph(
                f"Nothing stands out. It takes two groups of at least {least} writers, and enough text."
            )
        ]
    rows = rows.sort_values("g2", ascending=False, kind="stable")
    blocks: list[Block] = []
    for kind, caption in (("words", "Key words and phrases"), ("tags", "Key tag sequences")):
        sides = {f"Used {use}": (rows["kind"] == kind) & (rows["use"] == use) for use in ("more", "less")}
        blocks.append(_lists(rows, order, f"{caption}, against all other groups", sides))
    formats = dict.fromkeys(("per_1000", "others_per_1000", "log_ratio"), ".2f") | {"g2": ",.0f"}
    shown = rows[["l1", "item", "use", "per_1000", "others_per_1000", "log_ratio", "g2", "writers"]]
    headings = ["L1", "Item", "Used", "Per 1,000", "Others", "Log ratio", "G²", "Writers"]
    strongest = shown.groupby("l1").head(30).sort_values("l1", kind="stable")
    return [
        *blocks,
        Table(
            strongest, "The strongest in figures", formats, dict(zip(shown.columns, headings, strict=True))
        ),
    ]


def _frequent(rows: pd.DataFrame, order: list[str]) -> list[Block]:
    return [
        _lists(
            rows,
            order,
            f"Frequent {kind}",
            {
                heading: (rows["kind"] == kind) & (rows["size"] == size)
                for size, heading in enumerate(("Single", "Pairs", "Triples"), 1)
            },
        )
        for kind in ("words", "tags")
    ]


_METHODS = (
    "Words per essay and per sentence count what stands between spaces. Word length, type-token ratios and "
    "word lists use the parser’s tokens that hold a letter, in lower case. Stop words are the function "
    "words: determiners, pronouns, prepositions, conjunctions, particles and auxiliaries. Tags are the "
    "Penn Treebank’s, and no sequence crosses a punctuation mark.",
    "The type-token ratio falls as texts grow, so compare groups on the moving average, which is the mean "
    f"ratio of every run of {WINDOW} words. A shorter essay has none.",
    "L1 counts as confounded with topic, level or corpus when bias-corrected Cramér’s V reaches "
    f"{confounds.STRONG}, and with length when η of log word counts does, if p is also under "
    f"{confounds.ALPHA}. For length, one group’s median must also be {confounds.LENGTH_RATIO} times "
    "another’s. Level is compared among learners only.",
    f"Key items have a log-likelihood (G²) of at least {keywords.LEAST_G2}. One that a group uses more must "
    f"come from at least {keywords.LEAST_WRITERS} of its writers, and {keywords.LEAST_SHARE_OF_WRITERS:.0%} "
    "of them. Words in a text are not independent, so G² ranks the items and tests nothing. The log ratio "
    "is to base 2, with a count of 0 taken as a half.",
)
