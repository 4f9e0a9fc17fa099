"""What the pages and the Word file say about agreement, filled in from the facts."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

from django.db.models import Sum

from annotator.models import Change
from annotator.models.decisions import DecisionChange
from annotator.queries.agreement.codes import Codes
from annotator.queries.agreement.tables import CANDIDATES, RESAMPLES, Tables
from annotator.queries.final_codes import BOUNDARIES, TARGET

FIGURES = {
    "alpha": "Krippendorff’s α",
    "cohen_kappa": "Cohen’s κ",
    "fleiss_kappa": "Fleiss’ κ",
    "ac1": "Gwet’s AC1",
}
UNDEFINED = "undefined"
DEMO = "The essays and codes of this project are model-written samples. They say nothing about real coders."


def title_of(basis: str, codes: Codes) -> str:
    people = "Agreement between the two passes" if codes.recoder else "Agreement between people"
    titles = {
        "assisted": "Including values from the parser or a suggestion",
        CANDIDATES: "Targets and boundaries",
    }
    return titles.get(basis, people)


def explanation_of(basis: str) -> str:
    return {
        "people": "Only values that coders chose unaided.",
        "assisted": "Coders who accept the same offer agree with a machine, so these figures do not show "
        "that people agree. “Accepted” is the share of values taken as offered.",
        CANDIDATES: "Coders started from the parser’s targets and boundaries, so leaving them alone counts "
        "as agreement. Whoever finished an essay without restoring or adding a candidate counts as "
        "holding it to be no target.",
    }[basis]


def label_of(row: Any, codes: Codes) -> str:
    if row.basis == CANDIDATES:
        return {TARGET: "Target or not", BOUNDARIES: "Boundaries"}[row.field]
    return codes.columns[row.field].label


def coefficient(row: Any, name: str) -> tuple[str, str]:
    """The figure and its interval, as text."""
    value, low, high = (getattr(row, f"{name}{end}", math.nan) for end in ("", "_low", "_high"))
    if math.isnan(value):
        return "" if getattr(row, "basis", "") == CANDIDATES and row.field == BOUNDARIES else UNDEFINED, ""
    return _two_places(value), "" if math.isnan(low) else f"[{_two_places(low)}, {_two_places(high)}]"


def percent(value: float) -> str:
    """Only perfect agreement shows as 100."""
    return "" if math.isnan(value) else f"{min(value, 99.9) if value < 100 else value:.1f}"


def _two_places(value: float) -> str:
    return f"{value:z.2f}".replace("-", "−")


def notes_on(rows: Sequence[Any], codes: Codes) -> list[str]:
    """Each remark once, after the fields that it is about."""
    about: dict[str, list[str]] = {}
    for row in rows:
        for sentence in filter(None, row.note.removesuffix(".").split(". ")):
            about.setdefault(sentence, []).append(label_of(row, codes))
    return [
        f"{sentence}." if len(labels) == len(rows) > 1 else f"{', '.join(labels)}: {sentence}."
        for sentence, labels in about.items()
    ]


def methods(tables: Tables) -> str:
    return " ".join([*_design(tables.codes), *_measures(tables), *_results(tables)])


def _design(codes: Codes) -> Iterator[str]:
    shared = codes.held[codes.held.duplicated("np_id", keep=False)]
    phrases, essays = shared.np_id.nunique(), shared.essay_id.nunique()
    extracted = codes.project.essays.aggregate(all=Sum("target_count", default=0))["all"]
    share = shared.np_id[shared.extracted].nunique() / max(extracted, 1)
    sample = (
        f"{_count(phrases, 'noun phrase')} (NPs) from {_count(essays, 'essay')}, "
        f"{share:.1%} of the study’s {extracted:,} extracted NPs"
    )
    coders = shared.coder.nunique()
    if codes.recoder:
        yield f"To assess intra-rater agreement, one coder recoded {sample}."
    elif coders <= 2:
        yield f"To assess reliability, two coders each coded {sample}."
    else:
        yield f"To assess reliability, {sample}, were each coded by at least two of {coders} coders."
    if Change.objects.filter(coding__in=codes.codings, origin=Change.Origin.IMPORT).exists():
        yield "Some or all of the codes were imported from tables [say whether they were independent]."
    elif not codes.recoder:
        yield (
            "Agreement was computed on the codes as they stood before the software showed their coder "
            "another’s answer or an adjudication."
        )
    if codes.revised_later:
        yield (
            f"Later answers in {_count(codes.revised_later, 'coding')} were set aside, "
            "as their coder was no longer blind."
        )


def _measures(tables: Tables) -> Iterator[str]:
    codes, scheme = tables.codes, tables.codes.project.scheme
    mean = " (the mean over pairs of coders)" * (codes.held.coder.nunique() > 2)
    yield (
        f"We report percent agreement, Krippendorff’s α for nominal data, Cohen’s κ{mean}, Fleiss’ κ and "
        f"Gwet’s AC1, with 95% expanded percentile intervals from {RESAMPLES:,} bootstrap resamples "
        "of whole essays."
    )
    for rule in scheme.dependencies:
        field, cause = scheme.by_id[rule.field], scheme.by_id[rule.on_field]
        yield f"{field.label} was not compared where it follows by rule from {cause.label}."


def _results(tables: Tables) -> Iterator[str]:
    codes, table = tables.codes, tables.fields
    assisted = table[table.basis == "assisted"]
    unaided = table[(table.basis == "people") & ~table.field.isin(assisted.field)].dropna(subset="alpha")
    ranked = [
        f"{coefficient(row, 'alpha')[0]} ({label_of(row, codes)})"
        for row in unaided.sort_values("alpha").itertuples()
    ]
    if len(ranked) > 1:
        yield f"On the fields that were coded unaided throughout, α ranged from {ranked[0]} to {ranked[-1]}."
    elif ranked:
        yield f"On the one field that was coded unaided throughout, α was {ranked[0]}."
    if len(assisted):
        labels = ", ".join(label_of(row, codes) for row in assisted.itertuples())
        yield (
            f"In {_count(len(assisted), 'field')} ({labels}), some or all values were filled by the parser "
            "or accepted from an automatic suggestion. Figures that include those values are reported "
            "separately, as they do not measure agreement between independent judgements."
        )
    for row in table[(table.basis == CANDIDATES) & (table.field == TARGET)].itertuples():
        yield _on_targets(row)
    decided = DecisionChange.objects.filter(
        decision__phrase__essay__in=codes.essays, origin=DecisionChange.Origin.ADJUDICATION
    )
    standing = decided.exclude(decision__values={}, decision__is_target=None, decision__start=None)
    if not codes.recoder and (count := standing.values("decision").distinct().count()):
        yield f"Afterwards, {_count(count, 'NP')} {'was' if count == 1 else 'were'} adjudicated."


def _on_targets(row: Any) -> str:
    return (
        f"Starting from the parser’s extraction, agreement on whether each of {row.n:,} candidates "
        f"was a target was {percent(row.percent)}%."
    )


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
