from collections.abc import Callable, Iterable, Iterator


def batched_by_weight[Item](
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
