"""Keeps each view's index current. Every request first takes in what the histories have gained."""

import ctypes
import platform
import threading
from collections import OrderedDict, defaultdict
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from uuid import UUID, uuid4

import numpy as np
from django.db import IntegrityError, transaction

from annotator.models.concordance import StoredIndex
from annotator.queries.concordance.history import Bookmark, advance
from annotator.queries.concordance.index import PART_BYTES, Index
from annotator.queries.concordance.view import View

MEMORY_BYTES = 24_000_000  # for the indexes of one process; the one in use stays, whatever its size
ESSAYS_BEFORE_STORING = 100  # read since the stored copy was made
RUNS_STORED = 3
BYTES_PER_ESSAY = 3_000  # a guess, for an index that is still to be made
_M_MMAP_THRESHOLD = -3  # from malloc.h

Key = tuple[int, str]


@dataclass(frozen=True)
class _Copy:
    index: Index
    token: UUID
    bookmarks: list[Bookmark]
    unstored: frozenset[int] = frozenset()


_copies: OrderedDict[Key, _Copy] = OrderedDict()
_updating: dict[Key, threading.Lock] = defaultdict(threading.Lock)
_listing = threading.Lock()


def current_index(view: View, *, store: bool = False) -> Index:
    key = (view.project.pk, view.key)
    with _listing:
        lock = _updating[key]
    with lock:
        known = _stored_copy(view, key)
        copy = _brought_up_to_date(view, known)
        if known is None or len(copy.unstored) >= (1 if store else ESSAYS_BEFORE_STORING):
            copy = _store(view, copy)
        _make_room(copy.index.size)
        with _listing:
            _copies[key] = copy
    return copy.index


def forget_indexes() -> None:
    """Free this process's memory. The stored copies stay."""
    with _listing:
        _copies.clear()


def _make_room(size: int) -> None:
    """Forget the indexes that were used longest ago. The one at hand is not among them."""
    if size > MEMORY_BYTES // 4:
        _give_back_freed_memory()
    with _listing:
        while _copies and size + sum(held.index.size for held in _copies.values()) > MEMORY_BYTES:
            _copies.popitem(last=False)


@cache
def _give_back_freed_memory() -> None:
    """Left alone, glibc keeps the largest arrays that each server thread ever freed."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_MMAP_THRESHOLD, 2**18)


def _stored_copy(view: View, key: Key) -> _Copy | None:
    stored = StoredIndex.objects.filter(project=view.project, key=view.key, terms=view.terms).first()
    with _listing:
        held = _copies.pop(key, None)
    if stored is None:
        return None
    if held and held.token == stored.token:
        return held
    del held
    _make_room(stored.parts.count() * PART_BYTES)
    parts = stored.parts.order_by("pk").values_list("data", flat=True).iterator(chunk_size=1)
    index = Index.from_parts(stored.layout, parts)
    list(parts)  # closes the cursor
    return _Copy(index, stored.token, stored.bookmarks) if index else None


def _brought_up_to_date(view: View, known: _Copy | None) -> _Copy:
    # The bookmarks move first: what is saved while the essays are read is then read again, and not missed.
    changed: set[int] = set()
    bookmarks = []
    for place, model in enumerate(view.histories):
        unread, bookmark = advance(model, known.bookmarks[place] if known else None)
        bookmarks.append(bookmark)
        if known and unread is not None:
            changed.update(view.essays_changed_by(unread))
    stamps = view.stamps()
    if known is None:
        _make_room(BYTES_PER_ESSAY * len(stamps))
        return _Copy(Index.of(view.blocks(sorted(stamps)), stamps, len(view.fields)), uuid4(), bookmarks)
    essays = known.index.essays
    held = dict(zip(essays["pk"].tolist(), essays["stamp"].tolist(), strict=True))
    due = changed & stamps.keys()
    if held != stamps:
        due |= {essay for essay, stamp in stamps.items() if held.get(essay) != stamp}
    elif not due:
        return replace(known, bookmarks=bookmarks)
    fresh = Index.of(view.blocks(sorted(due)), stamps, len(view.fields))
    index = known.index.updated(fresh, np.fromiter(stamps, int))
    return _Copy(index, known.token, bookmarks, known.unstored | due)


def _store(view: View, copy: _Copy) -> _Copy:
    stored = StoredIndex.objects.filter(project=view.project)
    token, (layout, parts) = uuid4(), copy.index.to_parts()
    # If another process stores this view at the same moment, its index is as good.
    with suppress(IntegrityError), transaction.atomic():
        stored.filter(key=view.key).delete()
        details = {"key": view.key, "terms": view.terms, "bookmarks": copy.bookmarks, "layout": layout}
        row = stored.create(token=token, project=view.project, **details)
        for part in parts:
            row.parts.create(data=part)
    present = np.fromiter(view.project.essays.values_list("pk", flat=True), int)
    if not np.isin(copy.index.essays["pk"], present).all():  # an essay was erased while this was made
        stored.filter(key=view.key).delete()
    if view.name == "run":
        older = stored.filter(key__startswith="run:").order_by("-made_at").values_list("pk", flat=True)
        stored.filter(pk__in=list(older[RUNS_STORED:])).delete()
    return _Copy(copy.index, token, copy.bookmarks)
