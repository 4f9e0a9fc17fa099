from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from analysis.errors import Refusal
from annotator.errors import Conflict
from annotator.models import Change, Coding, Phrase
from annotator.queries.seats import Seat
from annotator.scheme import Scheme
from annotator.scheme.rules import check_values, missing_fields, with_dependencies


def blank_coding(phrase: Phrase, coder: User) -> Coding:
    """What a coder starts from. It is not stored until they decide something."""
    return Coding(
        phrase=phrase,
        coder=coder,
        is_target=phrase.is_target,
        reason=phrase.reason,
        start=phrase.start,
        end=phrase.end,
    )


def revise(coding: Coding, scheme: Scheme, decided: Mapping[str, Any]) -> bool:
    """Apply a decision in memory, and say whether it changed anything."""
    before = coding.state()
    for name, value in decided.items():
        setattr(coding, name, value)
    coding.accepted = sorted(coding.values.keys() & set(coding.accepted))
    if coding.is_target:
        coding.reason = ""
    if coding.state() == before:
        return False
    coding.done = not (coding.is_target and missing_fields(scheme, coding.values))
    coding.revision += 1
    coding.updated_at = timezone.now()
    return True


def store_revisions(codings: Sequence[Coding], *, origin: Change.Origin, by: User | None) -> None:
    """Store revised codings with their history, inside the caller's transaction."""
    for coding in codings:
        if coding.pk is None:
            continue
        # The revision check works alike on SQLite, which ignores row locks, and on PostgreSQL.
        unchanged = Coding.objects.filter(pk=coding.pk, revision=coding.revision - 1)
        stamps = {"done": coding.done, "revision": coding.revision, "updated_at": coding.updated_at}
        if not unchanged.update(**coding.state(), **stamps):
            raise stale()
    Coding.objects.bulk_create([coding for coding in codings if coding.pk is None])
    Change.objects.bulk_create(_changes(codings, origin, by))


def _changes(codings: Iterable[Coding], origin: Change.Origin, by: User | None) -> list[Change]:
    return [
        Change(coding=c, revision=c.revision, state=c.state(), origin=origin, by=by, at=c.updated_at)
        for c in codings
    ]


def stale() -> Conflict:
    return Conflict("This phrase was changed in another tab. Reload to see it.", code="stale_coding")


@transaction.atomic
def save_coding(seat: Seat, phrase: Phrase, decided: Mapping[str, Any], *, seen_revision: int) -> Coding:
    scheme = seat.project.scheme
    check_values(scheme, decided["values"])
    if not decided["is_target"] and decided.get("reason") not in scheme.exclusion_reasons:
        reasons = ", ".join(scheme.exclusion_reasons)
        raise Refusal(f"An excluded phrase needs one of these reasons: {reasons}.", code="unknown_reason")
    coding = phrase.codings.filter(coder=seat.user).first() or blank_coding(phrase, seat.user)
    stored_revision = coding.revision
    # A save that is repeated because its answer was lost changes nothing, and is no conflict.
    if revise(coding, scheme, {**decided, "values": with_dependencies(scheme, decided["values"])}):
        if stored_revision != seen_revision:
            raise stale()
        store_revisions([coding], origin=Change.Origin.CODING, by=seat.user)
    return coding
