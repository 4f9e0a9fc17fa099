from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import TypeVar

Item = TypeVar("Item")


def batched(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    """As itertools.batched, which Python 3.11 lacks."""
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch


def batched_by_weight(
    items: Iterable[Item], most: int, weight: Callable[[Item], int]
) -> Iterator[list[Item]]:
    """Each batch ends with the item that brings it to `most`."""
    batch: list[Item] = []
    total = 0
    for item in items:
        batch.append(item)
        if (total := total + weight(item)) >= most:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch
