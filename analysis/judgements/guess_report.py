import pandas as pd

from analysis.judgements import report_parts as parts
from analysis.judgements.data import Judgements
from analysis.judgements.guesses import CLEAR_CUT, guess_tables
from analysis.judgements.report_parts import p_clause, percent, table
from analysis.report import Block, Chart, Findings, KeyFigure, KeyFigures, Note, Paragraph, Report, Section

Tables = dict[str, pd.DataFrame]

SCORES = {
    "precision": ("Precision", ".2f"),
    "recall": ("Recall", ".2f"),
    "accuracy": ("Accuracy", ".2f"),
    "f1": ("F1", ".2f"),
    "d_prime": ("d′", ".2f"),
    "c": ("C", ".2f"),
}
METHOD = (
    "A rater’s vote goes to the L1 to which they gave most, and is split if several tie. The interval of the "
    "overall accuracy comes from resampling both raters and texts; a rater’s is Wilson’s. The measures "
    "and the classes of text follow Di Nuovo, Corino & Bosco (2020). They give no cut-off for clear-cut; "
    f"here it is {CLEAR_CUT:.0%} of the votes. A text whose right L1 ties for the lead is scattered."
)


def guess_report(data: Judgements, *, title: str, method: str, banner: str = "") -> Report:
    tables = guess_tables(data)
    has_shares = bool((data.counted().weights > 1).any())
    sections = [
        Section("Summary", [*parts.completeness(data), *_summary(tables)]),
        Section("Raters", _raters(tables, has_shares)),
        Section("L1s", _l1s(tables)),
        Section("Texts", _texts(tables, has_shares)),
        Section("People and the classifier", _classifier(tables)),
        Section("Languages that raters and writers know", _languages(tables)),
        Section("Clues", [*_clues(tables), *parts.comments(data)]),
        Section("Method", [Paragraph(method), Paragraph(METHOD)]),
    ]
    return Report(title, banner, [s for s in sections if s.blocks], subtitle="A judgement study")


def _summary(tables: Tables) -> list[Block]:
    overall, raters = tables["summary"].iloc[0], tables["raters"]["accuracy"]
    figures = [
        KeyFigure(
            "Right guesses",
            percent(overall.accuracy),
            f"95%: {percent(overall.low)} to {percent(overall.high)}",
        ),
        KeyFigure("By chance", percent(overall.chance)),
        KeyFigure("By the raters’ joint vote", percent(overall.majority_accuracy)),
        KeyFigure("Raters", f"{overall.raters:.0f}", f"on {overall.texts:.0f} texts"),
    ]
    findings = [
        f"The best rater was right on {raters.max():.1%} of the texts, and the worst on {raters.min():.1%}."
    ]
    by_f1 = tables["by_l1"].dropna(subset="f1").sort_values("f1")
    hardest, easiest = by_f1.iloc[0], by_f1.iloc[-1]
    if easiest.f1 > hardest.f1:
        findings.append(
            f"{easiest.l1} was easiest to recognise (F1 {easiest.f1:.2f}), "
            f"and {hardest.l1} hardest ({hardest.f1:.2f})."
        )
    if "classifier" in tables:
        both = tables["classifier"].iloc[0]
        findings.append(
            f"On the {both.texts:.0f} texts that both judged, the classifier was right on "
            f"{percent(both.classifier)} and the raters on {percent(both.raters)}."
        )
    return [KeyFigures(figures), Findings(findings)]


def _raters(tables: Tables, has_shares: bool) -> list[Block]:
    columns = {
        "rater": ("Rater", ""),
        "answered": ("Texts", ""),
        "accuracy": ("Right", ".1%"),
        "low": ("95% from", ".0%"),
        "high": ("to", ".0%"),
        "p": ("p (above chance)", "p"),
    }
    note = ""
    if has_shares:
        columns |= {"share_right": ("Share on the right L1", ".0%"), "brier": ("Brier score", ".2f")}
        note = "The Brier score runs from 0, sure and right, to 2, sure and wrong."
    return [
        table(tables["raters"], "Accuracy of each rater", columns, note),
        *parts.agreement(tables["agreement"], "On"),
    ]


def _l1s(tables: Tables) -> list[Block]:
    order = tables["by_l1"]["l1"].tolist()
    colour = {
        "field": "share",
        "type": "quantitative",
        "title": "Share of the row",
        "scale": {"domain": [0, 1], "range": ["#f4f4f2", "#5ba3d0"]},
        "legend": {"format": ".0%"},
    }
    count = {"field": "votes", "type": "quantitative", "format": ",.4~r"}
    spec = {
        "width": {"step": max(36, min(90, 480 // len(order)))},
        "height": {"step": 36},
        "encoding": {
            "x": {
                "field": "guess",
                "type": "nominal",
                "title": "Guess",
                "sort": order,
                "axis": {"labelAngle": -30},
            },
            "y": {"field": "truth", "type": "nominal", "title": "The writer’s L1", "sort": order},
        },
        "layer": [
            {"mark": "rect", "encoding": {"color": colour}},
            {"mark": {"type": "text", "color": "#16191c"}, "encoding": {"text": count}},
        ],
    }
    note = (
        "Accuracy is of this L1 against the rest. d′ is sensitivity; a positive C is reluctance to choose it."
    )
    return [
        Chart(spec, tables["confusion"], "All raters’ votes", name="confusion"),
        table(tables["by_l1"], "Scores for each L1", {"l1": ("L1", ""), **SCORES}, note),
    ]


def _texts(tables: Tables, has_shares: bool) -> list[Block]:
    meanings = [
        f"At least {CLEAR_CUT:.0%} right",
        f"Over half right, but under {CLEAR_CUT:.0%}",
        "No majority; the right L1 leads",
        "No majority; a wrong L1 leads",
        "Over half for one wrong L1",
    ]
    classes = tables["classes"].assign(votes=meanings)
    columns = {
        "item": ("Item", "d"),
        "essay_id": ("Essay", ""),
        "truth": ("L1", ""),
        "proficiency": ("Level", ""),
        "right": ("Right votes", ".0%"),
        **({"share_right": ("Share on the right L1", ".0%")} if has_shares else {}),
        "leading": ("Leading guess", ""),
        **({"classifier": ("Classifier", "")} if "classifier" in tables else {}),
        "class": ("Class", ""),
    }
    return [
        table(
            classes,
            "Texts by class",
            {"class": ("Class", ""), "votes": ("Votes", ""), "texts": ("Texts", "")},
        ),
        table(tables["texts"], "Each text, the hardest first", columns),
    ]


def _classifier(tables: Tables) -> list[Block]:
    if "classifier" not in tables:
        return [
            Note("Run L1 identification on this project to see a classifier’s answers beside the people’s.")
        ]
    both = tables["classifier"].iloc[0]
    test = f" (exact McNemar test, {p_clause(both.p)})" if pd.notna(both.p) else ""
    text = (
        f"The right L1 alone led the vote on {percent(both.majority)} of the texts, and the classifier "
        f"named it on {percent(both.classifier)}. Both were right on {both['both']:.0f}, only the raters on "
        f"{both.only_people:.0f}, only the classifier on {both.only_classifier:.0f}, and neither on "
        f"{both.neither:.0f}{test}. The classifier knew nothing of the writer, but read the whole essay."
    )
    if both.outside_choices:
        text += f" On {both.outside_choices:.0f} it named an L1 that raters were not offered, which is wrong."
    columns = {"l1": ("L1", "")} | {
        f"{judge}_{score}": (f"{SCORES[score][0]}: {judge}", ".2f")
        for score in ("f1", "precision", "recall")
        for judge in ("people", "classifier")
    }
    return [
        Paragraph(text),
        table(tables["classifier_by_l1"], "People and the classifier on each L1", columns),
    ]


def _languages(tables: Tables) -> list[Block]:
    columns = {
        "l1": ("L1", ""),
        "knowledge": ("Raters’ knowledge of it", ""),
        "raters": ("Raters", ""),
        **SCORES,
    }
    note = (
        "Knowing a language may raise d′, which is skill, or only lower C, which is a taste for choosing it."
    )
    blocks: list[Block] = [table(tables["rater_languages"], "Scores by the raters’ knowledge", columns, note)]
    if tables["writer_languages"].empty:
        return [
            *blocks,
            Paragraph("The essays’ metadata names none of these L1s as a writer’s other language."),
        ]
    columns = {
        "language": ("Language", ""),
        "texts_known": ("Texts whose writer knows it", ""),
        "votes_known": ("Their votes for it", ".0%"),
        "texts_unknown": ("Other texts", ""),
        "votes_unknown": ("Their votes for it", ".0%"),
    }
    note = "Only texts with another L1 count, so all these votes are wrong."
    return [
        *blocks,
        table(tables["writer_languages"], "The pull of a writer’s other languages", columns, note),
    ]


def _clues(tables: Tables) -> list[Block]:
    columns = {
        "clue": ("Clue", ""),
        "l1": ("The writer’s L1", ""),
        "marked": ("Times marked", ""),
        "texts": ("Texts", ""),
        "right": ("With a right guess", ".0%"),
    }
    return [] if tables["clues"].empty else [table(tables["clues"], "What the raters highlighted", columns)]
