"""Improves a project's suggestions from its final codes. Only the suggestions are stored, never a model."""

import zlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import batched
from typing import Any

import numpy as np
from django.db.models import Exists, OuterRef, QuerySet
from threadpoolctl import threadpool_limits

from annotator.actions.learning import store_learned
from annotator.jobs.attempt import Attempt
from annotator.language.dictionary import Dictionary
from annotator.language.learning.features import Description, Encoder, describe
from annotator.language.learning.models import FOLDS, MOST_EXAMPLES, Examples, FieldLearner
from annotator.language.model import ensure_model
from annotator.language.parse import Parse
from annotator.language.pipeline import pipeline_for
from annotator.models import Coding, Essay, Project, Purpose
from annotator.models.decisions import Decision
from annotator.queries.final_codes import final_codes
from annotator.queries.suggestions import derived_levels, learnable_fields

ESSAYS_AT_ONCE = 50
MOST_PER_FOLD = MOST_EXAMPLES // FOLDS  # a limit on each fold, so that no fold crowds out another's examples


@dataclass(frozen=True, slots=True)
class Confirmed:
    description: Description
    values: dict[str, str]
    fold: int


def run(attempt: Attempt) -> None:
    project = attempt.job.project
    attempt.progress(0, 0, "Reading the confirmed codes")
    dictionary = pipeline_for(ensure_model()).dictionary
    coded = dict(_coded_essays(project).order_by("-pk").values_list("pk", "text_hash"))
    confirmed = _confirmed(project, coded, dictionary)
    fields = learnable_fields(project.scheme)
    learners, evaluations = {}, {}
    with threadpool_limits(1):  # coders are saving on the same computer
        encoder = Encoder(dictionary)
        features = encoder.encode([example.description for example in confirmed]) if confirmed else None
        for done, field in enumerate(fields):
            attempt.progress(done, len(fields), f"Learning {field.label.lower()}")
            learners[field.id] = FieldLearner(_examples(project, field.id, confirmed, features))
            evaluations[field.id] = learners[field.id].evaluation()
        _suggest(attempt, learners, set(coded.values()), encoder, dictionary)
    improved = [field.label.lower() for field in fields if evaluations[field.id]["in_use"]]
    outcome = f"Improved: {', '.join(improved)}." if improved else "The built-in suggestions stay for now."
    attempt.finish(f"Learned from {len(confirmed):,} noun phrases. {outcome}", {"fields": evaluations})


def _parsed_essays(project: Project) -> QuerySet[Essay]:
    return project.essays.filter(parse__isnull=False)


def _coded_essays(project: Project) -> QuerySet[Essay]:
    codings = Coding.objects.filter(phrase__essay=OuterRef("pk"), purpose=Purpose.STUDY)
    decisions = Decision.objects.filter(phrase__essay=OuterRef("pk"))
    return _parsed_essays(project).filter(Exists(codings) | Exists(decisions))


def _fold(text_hash: str) -> int:
    """By the text, so that a copy of an essay under another id cannot pass its codes on."""
    return zlib.crc32(text_hash.encode()) % FOLDS


def _described(essays: Sequence[int], dictionary: Dictionary) -> dict[int, dict[int, Description]]:
    stored = Essay.objects.filter(pk__in=essays).values_list("pk", "parse__data", "body__text")
    return {pk: describe(Parse.from_bytes(data, text), dictionary) for pk, data, text in stored}


def _confirmed(project: Project, coded: dict[int, str], dictionary: Dictionary) -> list[Confirmed]:
    confirmed = []
    taken: Counter[int] = Counter()
    for fold in range(FOLDS):
        for batch in batched(
            (pk for pk, text_hash in coded.items() if _fold(text_hash) == fold), ESSAYS_AT_ONCE
        ):
            if taken[fold] >= MOST_PER_FOLD:
                break
            described = _described(batch, dictionary)
            for essay, codes in final_codes(project, batch):
                for code in codes:
                    description = described[essay.pk].get(code.phrase.head_start)
                    if description and code.values and taken[fold] < MOST_PER_FOLD:
                        confirmed.append(Confirmed(description, code.values, fold))
                        taken[fold] += 1
    return confirmed


def _examples(project: Project, field: str, confirmed: Sequence[Confirmed], features: Any) -> Examples:
    scheme = project.scheme
    chosen = scheme.by_id[field].level_names.keys() - derived_levels(scheme, field)
    rows = [row for row, example in enumerate(confirmed) if example.values.get(field) in chosen]
    cold = [scheme.current_suggestions(confirmed[row].description.cold).get(field, ("",))[0] for row in rows]
    return Examples(
        features=features[rows] if rows else features,
        levels=np.array([confirmed[row].values[field] for row in rows], dtype=object),
        cold=np.array(cold, dtype=object),
        folds=np.array([confirmed[row].fold for row in rows], dtype=int),
    )


def _suggest(
    attempt: Attempt,
    learners: dict[str, FieldLearner],
    coded_texts: set[str],
    encoder: Encoder,
    dictionary: Dictionary,
) -> None:
    project = attempt.job.project
    essays = list(_parsed_essays(project).order_by("pk").values_list("pk", "text_hash"))
    done = 0
    for fold in (None, *range(FOLDS)):
        served = [pk for pk, text in essays if (_fold(text) if text in coded_texts else None) == fold]
        suggesters = {
            field: suggester
            for field, learner in learners.items()
            if (suggester := learner.suggester(fold)) and suggester.beats_cold_start
        }
        for batch in batched(served, ESSAYS_AT_ONCE):
            attempt.progress(done := done + len(batch), len(essays), "Making new suggestions")
            described = _described(batch, dictionary) if suggesters else {}
            phrases = [(pk, str(head), d) for pk, found in described.items() for head, d in found.items()]
            learned: dict[int, dict[str, Any]] = {}
            features = encoder.encode([description for _, _, description in phrases]) if phrases else None
            for field, suggester in suggesters.items() if phrases else ():
                derived = derived_levels(project.scheme, field)
                for (pk, head, description), level, confidence in zip(
                    phrases, *suggester.suggest(features), strict=True
                ):
                    if description.cold.get(field, ("",))[0] not in derived:
                        suggestion = [level, round(float(confidence), 2)]
                        learned.setdefault(pk, {}).setdefault(head, {})[field] = suggestion
            with attempt.writing():
                store_learned(batch, learned)
