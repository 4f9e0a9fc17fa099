"""Double coding is blind: nobody sees another's answers for an essay that they still have to code."""

from django.db.models import F, QuerySet

from annotator.models import Essay
from annotator.queries.seats import Seat
from annotator.queries.workload import essays_to_code, with_own_progress


def withheld_essays(seat: Seat) -> QuerySet[Essay]:
    """The essays whose final codes and other coders' answers this person must not be shown."""
    sample = essays_to_code(seat).filter(in_reliability_sample=True)
    return with_own_progress(sample, seat).filter(coded__gt=0, coded__lt=F("target_count"))
