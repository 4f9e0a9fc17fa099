from django.db import transaction

from annotator.actions.codings import revise, store_revisions
from annotator.errors import Conflict
from annotator.models import Change, Coding
from annotator.queries.seats import Seat, display_name


@transaction.atomic
def close_flag(seat: Seat, coding: Coding, *, seen_revision: int, reply: str = "") -> None:
    """The coder's values stay as they are. A reply goes under their note, where they will see it."""
    if coding.revision != seen_revision:
        raise Conflict("The coder has changed this phrase since. Look at it again.", code="stale_coding")
    note = f"{coding.note}\n{display_name(seat.user)}: {reply}".strip() if reply else coding.note
    if revise(coding, seat.project.scheme, {"flagged": False, "note": note}):
        store_revisions([coding], origin=Change.Origin.CODING, by=seat.user)
