from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any

from django.contrib.auth.models import User
from django.utils import timezone

from annotator.errors import Conflict
from annotator.models import Change, Coding, Phrase
from annotator.scheme import Scheme
from annotator.scheme.rules import missing_fields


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
    coding.save_id = ""
    coding.updated_at = timezone.now()
    return True


def store_revisions(
    codings: Sequence[Coding], *, origin: Change.Origin, by: User | None, at: datetime | None = None
) -> None:
    """Store revised codings with their history, inside the caller's transaction."""
    for coding in codings:
        if coding.pk is None:
            continue
        # The revision check works alike on SQLite, which ignores row locks, and on PostgreSQL.
        unchanged = Coding.objects.filter(pk=coding.pk, revision=coding.revision - 1)
        stamps = {name: getattr(coding, name) for name in ("done", "revision", "save_id", "updated_at")}
        if not unchanged.update(**coding.state(), **stamps):
            raise stale()
    Coding.objects.bulk_create([coding for coding in codings if coding.pk is None])
    Change.objects.bulk_create(
        Change(coding=c, revision=c.revision, state=c.state(), origin=origin, by=by, at=at or c.updated_at)
        for c in codings
    )


def stale() -> Conflict:
    return Conflict("This phrase was changed elsewhere, perhaps in another tab.", code="stale_coding")
