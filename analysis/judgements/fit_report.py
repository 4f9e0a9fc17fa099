import pandas as pd

from analysis.judgements import report_parts as parts
from analysis.judgements.data import Judgements
from analysis.judgements.fits import VERDICTS, fit_tables
from analysis.judgements.report_parts import p_clause, percent, table
from analysis.report import (
    Block,
    Chart,
    Findings,
    KeyFigure,
    KeyFigures,
    Note,
    Paragraph,
    Quotation,
    Quotations,
    Report,
    Section,
    format_number,
)

Tables = dict[str, pd.DataFrame]

QUOTED = 12
METHOD = (
    "Raters marked every form that they would accept. Only native speakers count. A form fits a slot if more "
    "than half of its raters marked it. Where R1 and the learner differ, an exact McNemar test compares the "
    "slots in which only one of the two forms fits. That test and the Wilson intervals take slots as "
    "independent, which flatters them if a few writers supply many slots."
)


def fit_report(data: Judgements, *, title: str, method: str, banner: str = "") -> Report:
    tables = fit_tables(data)
    sections = [
        Section("Summary", [*parts.completeness(data), *_summary(tables)]),
        Section("R1 against the raters", _r1(tables, data.choices)),
        Section("The learners against the raters", _learners(tables, data.choices)),
        Section("Raters", [*_raters(tables), *parts.comments(data)]),
        Section("Method", [Paragraph(method), Paragraph(METHOD)]),
    ]
    return Report(title, banner, sections, subtitle="A judgement study")


def _summary(tables: Tables) -> list[Block]:
    slots = tables["slots"]
    figures = [
        KeyFigure("The learner’s form fits", percent(slots["learner_fits"].mean())),
        KeyFigure("Several forms fit", percent((slots["forms_fitting"] > 1).mean())),
        KeyFigure("Raters", str(len(tables["raters"])), f"on {len(slots)} slots"),
    ]
    if "r1" not in tables:
        return [KeyFigures(figures)]
    r1 = tables["r1"].iloc[0]
    figures.insert(0, KeyFigure("R1’s form fits", percent(slots["r1_fits"].mean())))
    findings = [_premise(r1)]
    if r1.departing:
        findings.append(
            f"In {percent((r1['both'] + r1.only_learner) / r1.departing)} of the slots that MuPDAR counts as "
            "deviations, the raters accept what the learner wrote."
        )
    if pd.notna(r1.matching_fit):
        findings.append(
            f"Where R1 and the learner agree, that form fits {percent(r1.matching_fit)} of the slots."
        )
    return [KeyFigures(figures), Findings(findings)]


def _premise(r1: pd.Series) -> str:
    if not r1.departing:
        return "R1 and the learner agree on every slot, so these slots cannot tell who is nearer to natives."
    counts = (
        f"Of the {r1.departing:.0f} slots where R1 and the learner differ, only R1’s form fits "
        f"{r1.only_r1:.0f} and only the learner’s {r1.only_learner:.0f}"
    )
    if pd.isna(r1.p):
        return f"{counts}."
    verdict = "These slots do not show that either is nearer to native judgement"
    if r1.p < 0.05 and r1.only_r1 > r1.only_learner:
        verdict = "R1 is nearer to native judgement than the learners are, as MuPDAR assumes"
    elif r1.p < 0.05:
        verdict = "The learners are nearer to native judgement than R1 is, against MuPDAR’s premise"
    return f"{counts} ({p_clause(r1.p)}). {verdict}."


def _r1(tables: Tables, choices: tuple[str, ...]) -> list[Block]:
    if "r1" not in tables:
        return [Note("This study was drawn without a MuPDAR run, so there are no probabilities to compare.")]
    r1, slots = tables["r1"].iloc[0], tables["slots"]
    counts = tables["r1"][["only_r1", "both", "only_learner", "neither"]].to_numpy()[0]
    verdicts = pd.DataFrame({"verdict": VERDICTS, "slots": counts})
    c, rho, deviation_rho = (format_number(r1[name], ".2f") for name in ("c", "rho", "deviation_rho"))
    share = {"type": "quantitative", "scale": {"domain": [0, 1]}, "axis": {"format": ".0%"}}
    spec = {
        "height": 260,
        "mark": {"type": "line", "point": True},
        "encoding": {
            "x": {"field": "probability", "title": "R1’s probability of a form", **share},
            "y": {"field": "marked", "title": "Raters who accept the form", **share},
        },
    }
    note = (
        "Forms are grouped by probability. Several may be accepted at once, so the line may lie above R1’s."
    )
    blocks: list[Block] = [
        table(
            verdicts, "Where R1 and the learner differ", {"verdict": ("Verdict", ""), "slots": ("Slots", "")}
        ),
        Paragraph(
            f"Over all slots and forms, R1’s probability tells forms that fit from those that do not with "
            f"C = {c}, and its rank correlation with the share of raters who accept a form is {rho}. "
            f"The deviation score’s rank correlation with the share who reject the learner’s form "
            f"is {deviation_rho}."
        ),
        Chart(spec, tables["calibration"], "What raters accept, by R1’s probability", note),
    ]
    overruled = slots[slots["verdict"] == VERDICTS[2]].sort_values("deviation", ascending=False)
    if len(overruled):
        quotations = [_quotation(slot, choices) for _, slot in overruled.head(QUOTED).iterrows()]
        blocks.append(Quotations(quotations, "Where the raters side with the learner against R1"))
    return blocks


def _quotation(slot: pd.Series, choices: tuple[str, ...]) -> Quotation:
    marks = ", ".join(f"{choice} {percent(slot[f'marked_{choice}'])}" for choice in choices)
    detail = f"Item {slot['item']}. R1 expects “{slot['predicted']}”. Raters accept: {marks}."
    return Quotation(" ".join(slot["left"].split()[-20:]), f"[{slot['truth']}]", slot["right"], detail)


def _learners(tables: Tables, choices: tuple[str, ...]) -> list[Block]:
    rates = {
        "slots": ("Slots", ""),
        "learner_fits": ("The learner’s form fits", ".0%"),
        "low": ("95% from", ".0%"),
        "high": ("to", ".0%"),
        "r1_fits": ("R1’s form fits", ".0%"),
        "departs": ("They differ", ".0%"),
    }
    columns = {
        "item": ("Item", "d"),
        "np_id": ("NP", ""),
        "l1": ("L1", ""),
        "truth": ("Learner", ""),
        "predicted": ("R1", ""),
        **{f"marked_{choice}": (f"Accept “{choice}”", ".0%") for choice in choices},
    }
    return [
        table(tables["by_l1"], "By L1", {"l1": ("L1", ""), **rates}),
        table(tables["by_form"], "By the learner’s form", {"truth": ("Written", ""), **rates}),
        table(tables["slots"], "Each slot", columns),
    ]


def _raters(tables: Tables) -> list[Block]:
    columns = {
        "rater": ("Rater", ""),
        "other_languages": ("Other languages", ""),
        "answered": ("Slots", ""),
        "forms_per_slot": ("Forms marked per slot", ".2f"),
        "learner_marked": ("Accepts the learner’s form", ".0%"),
        "with_others": ("Agrees with the others", ".0%"),
    }
    return [table(tables["raters"], "Each rater", columns), *parts.agreement(tables["agreement"], "Form")]
