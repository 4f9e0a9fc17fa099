"""Double coding is blind: nobody sees another's answers for an essay that they still have to code."""

from collections.abc import Iterable

from django.db.models import Exists, F, OuterRef, Q, QuerySet

from analysis.errors import Refusal
from annotator.models import Coding, Essay, Purpose
from annotator.models.decisions import Decision
from annotator.queries.seats import Seat
from annotator.queries.workload import essays_to_code, with_own_progress


def withheld_essays(seat: Seat) -> QuerySet[Essay]:
    """The essays whose final codes and other coders' answers this person must not be shown."""
    sample = essays_to_code(seat).filter(in_reliability_sample=True)
    return with_own_progress(sample, seat).filter(coded__gt=0, coded__lt=F("target_count"))


def has_others_answers(seat: Seat, *, since: OuterRef | None = None) -> Q:
    """A filter for the essays in which someone else has coded, or anyone has decided, a phrase."""
    within = Q(phrase__essay=OuterRef("pk")) & (Q(updated_at__gte=since) if since else Q())
    codings = Coding.objects.filter(within, purpose=Purpose.STUDY).exclude(coder=seat.user)
    return Q(Exists(codings)) | Q(Exists(Decision.objects.filter(within)))


def refuse_if_withheld(seat: Seat, essays: Iterable[int], what: str) -> None:
    if count := len(set(withheld_essays(seat).values_list("pk", flat=True)).intersection(essays)):
        raise Refusal(
            f"{what} holds codes for {count:,} essay{'s' * (count != 1)} that you still have to code. "
            "It is withheld so that your coding stays blind. Finish that work, or have it reassigned.",
            code="withheld",
        )
