"""How fast someone codes, from the times of their saves."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import pairwise

from django.db.models import Exists, OuterRef

from annotator.models import Change, Project, Purpose

BREAK = timedelta(minutes=5)
RECENT_SAVES = 1000  # people speed up, so the pace of their first days would mislead
FEWEST_NPS = 10
FEWEST_HOURS = 3 / 60  # also keeps a script's burst of saves from passing for a pace


@dataclass(frozen=True)
class Pace:
    nps: int = 0
    hours: float = 0.0
    last_save: datetime | None = None

    @property
    def per_hour(self) -> float | None:
        return self.nps / self.hours if self.nps >= FEWEST_NPS and self.hours >= FEWEST_HOURS else None


def pace_of(project: Project, coder: int) -> Pace:
    """Each finished NP counts once, and going back to it only takes time. Breaks count for nothing."""
    by_hand = Change.objects.filter(origin=Change.Origin.CODING)
    earlier = by_hand.filter(coding=OuterRef("coding"), revision__lt=OuterRef("revision"))
    # As a subquery, the project is checked save by save from the newest, with no sort of them all.
    here = project.essays.filter(
        phrases__codings=OuterRef("coding"),
        phrases__codings__coder=coder,
        phrases__codings__purpose=Purpose.STUDY,
    )
    saves = by_hand.filter(Exists(here), by=coder).annotate(is_return=Exists(earlier)).order_by("-pk")
    recent = sorted(saves.values_list("at", "is_return", "coding__done")[:RECENT_SAVES])
    nps, spent = 0, timedelta()
    for (before, *_), (at, is_return, done) in pairwise(recent):
        if at - before <= BREAK:
            spent += at - before
            nps += done and not is_return
    return Pace(nps, spent / timedelta(hours=1), recent[-1][0] if recent else None)
