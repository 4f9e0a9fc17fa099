from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any

from django.contrib.auth.models import User
from django.utils import timezone

from annotator.actions.many_rows import cells_of, insert_rows, update_rows
from annotator.errors import Conflict
from annotator.models import Change, Coding, Phrase
from annotator.scheme import Scheme
from annotator.scheme.rules import missing_fields

_REVISED = (*Coding.DECIDED, "done", "revision", "save_id", "updated_at")
_RECORDED = ("coding_id", "revision", "state", "origin", "by_id", "at")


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
    stored = [coding for coding in codings if coding.pk is not None]
    # The revision check works alike on SQLite, which ignores row locks, and on PostgreSQL.
    if update_rows(stored, _REVISED, next_revision=True) < len(stored):
        raise stale()
    Coding.objects.bulk_create([coding for coding in codings if coding.pk is None])
    changes = [
        Change(
            coding_id=c.pk, revision=c.revision, state=c.state(), origin=origin, by=by, at=at or c.updated_at
        )
        for c in codings
    ]
    insert_rows(Change, _RECORDED, cells_of(changes, _RECORDED))


def stale() -> Conflict:
    return Conflict("This phrase was changed elsewhere, perhaps in another tab.", code="stale_coding")
