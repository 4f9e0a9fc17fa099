"""Reads an append-only table from where it was last read."""

import time
from typing import Any

import numpy as np
from django.db.models import Max, Model, Q, QuerySet

# PostgreSQL hands out keys before a transaction commits, so a missing key may still turn up.
GAP_SECONDS = 3600
MOST_GAPS = 100
KEYS_CHECKED_FOR_GAPS = 100_000

Bookmark = dict[str, Any]  # "last": a key; "gaps": [first key, last key, when it was noticed]


def advance(model: type[Model], bookmark: Bookmark | None) -> tuple[QuerySet[Any] | None, Bookmark]:
    """The rows that are new since the bookmark, if there may be any, and the next bookmark."""
    rows = model._default_manager.all()
    newest, now = rows.aggregate(last=Max("pk", default=0))["last"], time.time()
    last, gaps = (bookmark["last"], bookmark["gaps"]) if bookmark else (0, [])
    if newest <= last and not gaps:
        return None, {"last": last, "gaps": []}
    unchecked = [*gaps, [max(last, newest - KEYS_CHECKED_FOR_GAPS) + 1, newest, now]]
    present = np.array(rows.filter(_within(unchecked)).order_by("pk").values_list("pk", flat=True), int)
    open_gaps = []
    for first, final, noticed in unchecked:
        if first <= final and now - noticed < GAP_SECONDS:
            keys = np.concatenate(
                [[first - 1], present[(present >= first) & (present <= final)], [final + 1]]
            )
            holes = np.flatnonzero(np.diff(keys) > 1)
            open_gaps += [[int(keys[at]) + 1, int(keys[at + 1]) - 1, noticed] for at in holes]
    unread = rows.filter(_within([*gaps, [last + 1, newest, now]])) if len(present) or newest > last else None
    return unread, {"last": max(last, newest), "gaps": open_gaps[-MOST_GAPS:]}


def _within(ranges: list[Any]) -> Q:
    return Q(*(Q(pk__range=(first, final)) for first, final, _ in ranges), _connector=Q.OR)
