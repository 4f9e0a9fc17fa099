"""Makes judgement studies, lets raters in, and stores their answers."""

import secrets
from collections.abc import Mapping, Sequence

from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from analysis.allotment import shuffled
from analysis.errors import Refusal
from annotator.actions.locks import lock_project
from annotator.models.access import hashed
from annotator.models.judgements import Answer, Item, Rater, Study

MOST_RATERS = 200


@transaction.atomic
def create_study(study: Study, items: Sequence[Item]) -> Study:
    study.size = len(items)
    study.save()
    # The draw goes through the L1s in turn, so its order must not reach the numbers.
    for number, place in enumerate(shuffled(range(len(items)), study.seed, str), 1):
        items[place].study, items[place].number = study, number
    Item.objects.bulk_create(items)
    return study


def follow_up(study: Study, hardest: Sequence[int]) -> Study:
    """A second study of the items with these numbers, in which raters share 100% and mark their clues."""
    items = study.items.filter(number__in=hardest).order_by("number")
    second = Study(
        project=study.project,
        title=f"{study.title[:100]}: second round",
        instructions=study.instructions,
        kind=study.kind,
        mode=Study.Mode.SHARE,
        asks_clues=True,
        choices=study.choices,
        seed=study.seed,
        method=f"These {len(items)} texts had the fewest right votes in an earlier round, so the L1s "
        f"may be uneven. For that round: {study.method}",
    )
    return create_study(second, [Item(essay_id=i.essay_id, text=i.text, truth=i.truth) for i in items])


def set_open(study: Study, *, is_open: bool) -> None:
    Study.objects.filter(pk=study.pk).update(is_open=is_open)


def delete_study(study: Study) -> None:
    study.delete()


@transaction.atomic
def add_raters(study: Study, labels: Sequence[str]) -> list[tuple[str, str]]:
    """Each label with its personal path, which cannot be had again."""
    lock_project(study.project)
    taken = list(study.raters.values_list("label", flat=True))
    if len(taken) + len(labels) > MOST_RATERS:
        raise Refusal(f"A study takes up to {MOST_RATERS} raters.", code="too_many_raters")
    links = []
    for label in labels:
        if label in taken:
            raise Refusal(f"There would be two raters called “{label}”. Rename one.", code="name_taken")
        taken.append(label)
        links.append((label, renew_link(Rater(study=study, label=label, number=len(taken)))))
    return links


def renew_link(rater: Rater) -> str:
    """Any earlier link stops working, and the answers stay."""
    token = secrets.token_urlsafe(24)
    rater.token_hash = hashed(token)
    rater.save(update_fields=["token_hash"] if rater.pk else None)
    return reverse("rater", args=[token])


def revoke_link(rater: Rater) -> None:
    Rater.objects.filter(pk=rater.pk).update(token_hash="")


def set_counted(rater: Rater, *, is_counted: bool) -> None:
    Rater.objects.filter(pk=rater.pk).update(is_counted=is_counted)


def state_languages(rater: Rater, knowledge: Mapping[str, str], others: str) -> None:
    Rater.objects.filter(pk=rater.pk).update(knowledge=knowledge, other_languages=others)


def save_answer(
    rater: Rater, item: Item, *, weights: Sequence[int], clues: Sequence[int], comment: str
) -> None:
    given = {"weights": weights, "clues": clues, "comment": comment, "at": timezone.now()}
    Answer.objects.update_or_create(rater=rater, item=item, defaults=given)
