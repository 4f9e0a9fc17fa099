"""Seeded, stratified draws and even shares of work. Plain Python, so the web process can use them."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence


def shuffled[T](items: Iterable[T], seed: object, name: Callable[[T], object]) -> list[T]:
    """An order that depends on the seed and the items' names alone, not on import order or a version."""
    return sorted(items, key=lambda item: hashlib.sha256(f"{seed}\0{name(item)}".encode()).digest())


def draw_stratified[T](
    items: Sequence[T],
    count: int,
    stratum: Callable[[T], tuple[str, str]],
    *,
    already: Collection[T] = (),
    equal_groups: bool = False,
) -> list[T]:
    """Take `count` of the shuffled `items`, so that with those drawn `already` they mirror the whole.

    A stratum is a group and a subgroup. Each group gets one item first. Then groups, and the subgroups within
    them, get shares in proportion to their sizes by the Sainte-Laguë method, or groups get equal shares.
    """
    waiting: dict[str, dict[str, list[T]]] = defaultdict(lambda: defaultdict(list))
    for item in items:
        group, subgroup = stratum(item)
        waiting[group][subgroup].append(item)
    size, taken = Counter(map(stratum, [*items, *already])), Counter(map(stratum, already))
    group_size = Counter(group for group, _ in size.elements())
    group_taken = Counter(group for group, _ in taken.elements())

    def claim(group: str) -> tuple[bool, float]:
        return not group_taken[group], (1 if equal_groups else group_size[group]) / (group_taken[group] + 0.5)

    drawn: list[T] = []
    while waiting and len(drawn) < count:
        group = max(waiting, key=claim)  # a tie goes to the earliest in the shuffle
        subgroups = waiting[group]
        subgroup = max(subgroups, key=lambda name: size[group, name] / (taken[group, name] + 0.5))
        drawn.append(subgroups[subgroup].pop(0))
        group_taken[group] += 1
        taken[group, subgroup] += 1
        if not subgroups[subgroup]:
            del subgroups[subgroup]
        if not subgroups:
            del waiting[group]
    return drawn


def fair_shares[K](loads: Mapping[K, int], work: int) -> dict[K, float]:
    """How much of `work` each person takes so that their loads end as level as they can."""
    lightest = sorted(loads.values())
    level = min((work + sum(lightest[:n])) / n for n in range(1, len(lightest) + 1))
    return {person: max(0.0, level - load) for person, load in loads.items()}
