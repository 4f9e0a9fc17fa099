"""Numbers and lists as they stand in sentences."""

from collections.abc import Sequence


def listed(items: Sequence[str], joint: str = "and", limit: int = 12) -> str:
    shown = [*items[:limit], f"{len(items) - limit:,} more"] if len(items) > limit else list(items)
    return f"{', '.join(shown[:-1])} {joint} {shown[-1]}" if len(shown) > 1 else "".join(shown)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
