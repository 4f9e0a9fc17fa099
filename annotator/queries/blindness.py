"""Double coding is blind: nobody sees another's answers for an essay that they still have to code."""

from collections.abc import Iterable

from django.db.models import Exists, F, OuterRef, Q, QuerySet

from analysis.errors import Refusal
from annotator.models import Coding, Essay, Phrase, Purpose, Role
from annotator.models.assignments import Assignment
from annotator.models.decisions import Decision
from annotator.queries.seats import Seat
from annotator.queries.workload import essays_to_code, with_own_progress


def withheld_essays(seat: Seat) -> QuerySet[Essay]:
    """The essays whose final codes and other coders' answers this person must not be shown."""
    own = Assignment.objects.filter(essay=OuterRef("pk"), coder=seat.user)
    essays = essays_to_code(seat)
    if seat.role > Role.CODER:
        # Leads and adjudicators may code much that they never will. They owe what was assigned to them,
        # and what they have begun of the reliability sample.
        begun = Coding.objects.filter(phrase=OuterRef("pk"), coder=seat.user)
        in_hand = Exists(Phrase.objects.filter(Exists(begun), essay=OuterRef("pk")))
        essays = essays.filter(Q(Exists(own)) | Q(in_hand, in_reliability_sample=True))
    # To someone who recodes, their own first pass is as telling as another's answer.
    telling = essays.filter(Q(Exists(own.filter(purpose=Purpose.RECODE))) | has_others_answers(seat))
    return with_own_progress(telling, seat).filter(coded__lt=F("due"))


def withheld_ids(seat: Seat) -> set[int]:
    return set(withheld_essays(seat).values_list("pk", flat=True))


def describe_withheld(count: int) -> str:
    if not count:
        return ""
    return (
        f"{count:,} essay{'s' * (count != 1)} that you still have to code {'is' if count == 1 else 'are'} "
        "withheld from you, so that your own coding stays blind."
    )


def has_others_answers(seat: Seat, *, since: OuterRef | None = None) -> Q:
    """A filter for the essays in which someone else has coded, or anyone has decided, a phrase."""
    within = Q(phrase__essay=OuterRef("pk")) & (Q(updated_at__gte=since) if since else Q())
    codings = Coding.objects.filter(within, purpose=Purpose.STUDY).exclude(coder=seat.user)
    return Q(Exists(codings)) | Q(Exists(Decision.objects.filter(within)))


def refuse_if_withheld(seat: Seat, essays: Iterable[int], what: str) -> None:
    if count := len(withheld_ids(seat).intersection(essays)):
        raise Refusal(
            f"{what} holds codes for {count:,} essay{'s' * (count != 1)} that you still have to code. "
            "It is withheld so that your coding stays blind. Finish that work, or have it reassigned.",
            code="withheld",
        )


def refuse_if_owed(seat: Seat, essay: int) -> None:
    if withheld_essays(seat).filter(pk=essay).exists():
        raise Refusal(
            "You still have to code this essay, so others’ answers for it are withheld. "
            "Finish it, or have it reassigned.",
            code="withheld",
        )
