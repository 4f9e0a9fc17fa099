"""Something to see on the sample project's team pages and in its judgement studies."""

import random
from collections.abc import Mapping, Sequence
from datetime import timedelta

from django.contrib.auth.models import User
from django.db import transaction

from annotator.actions import judgements
from annotator.actions.codings import revise, store_revisions
from annotator.language.stimuli import pieces
from annotator.models import Change, Coding, Essay, Project, Purpose, Run
from annotator.models.assignments import Assignment
from annotator.models.judgements import Item, Study
from annotator.queries.study_items import ARTICLE_CHOICES, draw_slots, draw_texts

NOTES = ("A kind, or any one of them? I was not sure.", "Countable in this sense?")
RATERS = 5
TIME_PER_PHRASE = timedelta(seconds=15)


def assign(shares: Mapping[User, Sequence[Essay]]) -> None:
    Assignment.objects.bulk_create(
        Assignment(essay=essay, coder=coder, purpose=Purpose.STUDY)
        for coder, essays in shares.items()
        for essay in essays
    )


@transaction.atomic
def spread_saves(project: Project) -> None:
    """Codes that were all stored in one second give the dashboard no pace to show."""
    saves = Change.objects.filter(coding__phrase__essay__project=project).order_by("-pk")
    for later, (key, at) in enumerate(list(saves.values_list("pk", "at"))):
        Change.objects.filter(pk=key).update(at=at - later * TIME_PER_PHRASE)


@transaction.atomic
def add_flags_and_studies(project: Project) -> None:
    """Call this once the project is coded and has a run."""
    codings = Coding.objects.filter(phrase__essay__project=project).order_by("pk")
    for coding, note in zip(codings[10:100:40], NOTES, strict=False):
        revise(coding, project.scheme, {"flagged": True, "note": note})
        store_revisions([coding], origin=Change.Origin.CODING, by=coding.coder)

    l1s = sorted(set(project.writers.values_list("l1", flat=True)))
    texts = draw_texts(project, l1s, 4, 1, most_words=120, hide_names=True)
    _simulate(project, Study.Kind.L1, Study.Mode.ONE, l1s, texts)
    run = Run.objects.filter(dataset__project=project).first()
    slots = draw_slots(project, 30, 1, run=run, half_departing=True, withheld=())
    _simulate(project, Study.Kind.ARTICLE, Study.Mode.SEVERAL, list(ARTICLE_CHOICES.values()), slots)


def _simulate(
    project: Project, kind: Study.Kind, mode: str, choices: list[str], items: Sequence[Item]
) -> None:
    study = Study(
        project=project,
        title=f"{kind.label} (simulated raters)",
        kind=kind,
        mode=mode,
        asks_clues=kind == Study.Kind.L1,
        choices=choices,
        seed=1,
        method=f"{len(items)} items were drawn with seed 1.",
        caveat="The raters’ answers are random numbers.",
    )
    judgements.create_study(study, items)
    judgements.add_raters(study, [f"Simulated rater {number + 1}" for number in range(RATERS)])
    dice = random.Random(1)
    for rater in study.raters.order_by("number"):
        knowledge = {language: dice.choice(["none", "some"]) for language in study.languages}
        judgements.state_languages(rater, knowledge | {"English": "native"}, "")
        for item in items:
            if kind == Study.Kind.L1:
                guess = dice.choice([item.truth, item.truth, *choices])
                weights = [int(choice == guess) for choice in choices]
                clues = [dice.randrange(len(pieces(item.text)))]
            else:
                weights = [int(dice.random() < 0.15 + item.probabilities[choice]) for choice in choices]
                clues = []
            judgements.save_answer(rater, item, weights=weights, clues=clues, comment="")
