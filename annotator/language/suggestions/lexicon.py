from collections.abc import Callable, Sequence


class Lexicon:
    def __init__(self, vector: Callable[[str], Sequence[float] | None]) -> None:
        self.vector = vector
