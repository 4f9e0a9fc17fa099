"""What a coder has to do, and how far they are."""

from dataclasses import dataclass

from django.db.models import Count, F, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce

from annotator.models import Coding, Essay, Purpose
from annotator.queries.seats import Seat


@dataclass(frozen=True)
class Sitting:
    """The terms on which one person codes one essay."""

    purpose: Purpose
    starts_empty: bool  # judged and pre-filled fields offer nothing, so that agreement is between people


def sitting_for(seat: Seat, essay: Essay) -> Sitting:
    return Sitting(Purpose.STUDY, essay.in_reliability_sample and seat.project.reliability_starts_empty)


def essays_to_code(seat: Seat) -> QuerySet[Essay]:
    """The only essays that this person may open and code."""
    return Essay.objects.filter(~Q(text_hash=""), project=seat.project).order_by("pk")


def with_own_progress(essays: QuerySet[Essay], seat: Seat) -> QuerySet[Essay]:
    """Adds `coded`: how many of each essay's targets this person has finished."""
    finished = Coding.objects.filter(
        phrase__essay=OuterRef("pk"), phrase__is_target=True, coder=seat.user, done=True
    )
    count = finished.values("coder").annotate(count=Count("pk")).values("count")
    return essays.annotate(coded=Coalesce(Subquery(count), 0))


def next_essay(seat: Seat, *, after: int = 0) -> Essay | None:
    unfinished = with_own_progress(essays_to_code(seat), seat).filter(target_count__gt=F("coded"))
    return unfinished.filter(pk__gt=after).first() or unfinished.first()
