"""A judgement study as the statistics take it. Reports are made afresh, so none outlives an erased essay."""

import re
from typing import Any

lazy import pandas as pd

from annotator.language.stimuli import highlighted, pieces
from annotator.models.judgements import Answer, Item, Rater, Study
from annotator.queries.identification import predicted_l1s
lazy from analysis.judgements import Judgements, fit_report, guess_report
lazy from analysis.report import Report

_ABOUT_LANGUAGES = re.compile(r"language|^l[2-9]$", re.IGNORECASE)


def is_counted(study: Study, rater: Rater) -> bool:
    """Only native speakers can say which article fits."""
    is_native = rater.knowledge.get("English") == Rater.Knowledge.NATIVE
    return rater.is_counted and (study.kind == Study.Kind.L1 or is_native)


def _item_row(study: Study, item: Item, classified: dict[int, str]) -> dict[str, Any]:
    essay = item.essay
    row = {
        "item": item.number,
        "source": essay.source,
        "essay_id": essay.given_id,
        "writer_id": essay.writer.given_id,
        "l1": essay.writer.l1,
        "proficiency": essay.proficiency,
        "truth": item.truth,
    }
    if study.kind == Study.Kind.ARTICLE:
        np_id = item.phrase.np_id if item.phrase else ""
        expected = {f"p_{choice}": item.probabilities.get(choice, float("nan")) for choice in study.choices}
        return row | {"np_id": np_id, "left": item.text, "right": item.after_slot} | expected
    languages = "; ".join(str(v) for key, v in essay.metadata.items() if v and _ABOUT_LANGUAGES.search(key))
    return row | {
        "classifier": classified.get(essay.pk, ""),
        "writer_languages": languages,
        "text": item.text,
    }


def judgements_of(study: Study) -> Judgements:
    items = {
        item.pk: item for item in study.items.select_related("essay__writer", "phrase").order_by("number")
    }
    raters = {rater.pk: rater for rater in study.raters.order_by("number")}
    classified = predicted_l1s(study.project) if study.kind == Study.Kind.L1 else {}
    words = {pk: pieces(item.text) for pk, item in items.items()} if study.asks_clues else {}
    answers = Answer.objects.filter(item__in=list(items), rater__in=list(raters)).order_by(
        "rater", "item__number"
    )
    rows = [
        (raters[rater].label, items[item].number, weights, highlighted(words.get(item, []), clues), comment)
        for rater, item, weights, clues, comment in answers.values_list(
            "rater", "item", "weights", "clues", "comment"
        )
    ]
    people = [
        (r.label, is_counted(study, r), r.other_languages, *(r.knowledge.get(n, "") for n in study.languages))
        for r in raters.values()
    ]
    about = ["rater", "counted", "other_languages", *(f"knows_{name}" for name in study.languages)]
    item_rows = [_item_row(study, item, classified) for item in items.values()]
    return Judgements(
        choices=tuple(study.choices),
        items=pd.DataFrame(item_rows, columns=None if item_rows else ["item", "truth"]),
        raters=pd.DataFrame(people, columns=about),
        answers=pd.DataFrame(rows, columns=["rater", "item", "weights", "clues", "comment"]),
    )


def report_on(study: Study) -> Report:
    demo = "The essays are model-written samples, not real learners’ work." if study.project.is_demo else ""
    make = guess_report if study.kind == Study.Kind.L1 else fit_report
    banner = f"{demo} {study.caveat}".strip()
    return make(judgements_of(study), title=study.title, method=study.method, banner=banner)
