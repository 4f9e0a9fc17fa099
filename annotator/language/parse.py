"""An essay's parse, which is stored once and read without spaCy."""

import json
import zlib
from bisect import insort
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import Any, Self

FORMAT = 1

# start, end, tag, POS, lemma, index of the head, dependency, whether it starts a sentence
Row = tuple[int, int, str, str, str, int, str, bool]


class Token:
    """A word or a mark. White space is no token. A sentence's root is its own head."""

    __slots__ = (
        "children", "dep", "end", "head", "i", "is_sent_start",
        "lemma", "lower", "pos", "start", "tag", "text",
    )  # fmt: skip

    head: Token

    def __init__(self, i: int, row: Row, essay: str) -> None:
        self.i = i
        self.start, self.end, self.tag, self.pos, self.lemma, _, self.dep, self.is_sent_start = row
        self.text = essay[self.start : self.end]
        self.lower = self.text.lower()
        self.children: list[Token] = []

    def __repr__(self) -> str:
        return f"{self.text}/{self.tag}/{self.dep}"

    def child(self, *deps: str) -> Token | None:
        for child in self.children:
            if child.dep in deps:
                return child
        return None

    def is_under(self, other: Token) -> bool:
        token = self
        while token is not other and token.head is not token:
            token = token.head
        return token is other

    def attach(self, head: Token, dep: str) -> None:
        """Move under another head, unless that would uproot the sentence or make a loop."""
        if self.head is not self and not head.is_under(self):
            self.head.children.remove(self)
            self.head, self.dep = head, dep
            insort(head.children, self, key=lambda token: token.i)

    def replace_head(self, dep: str) -> None:
        """Take the head's place and its earlier dependents. The former head then depends on this token."""
        former = self.head
        if former is self:
            return
        if former.head is former:
            former.children.remove(self)
            self.head, self.dep = self, former.dep
            former.head = self
            insort(self.children, former, key=lambda token: token.i)
        else:
            self.attach(former.head, former.dep)
        former.attach(self, dep)
        for child in [child for child in former.children if child.i < self.i]:
            child.attach(self, child.dep)


class Parse:
    """Tokens with Penn tags and spaCy's English dependencies. Offsets count code points in `text`."""

    def __init__(self, text: str, rows: Sequence[Row], model: str) -> None:
        self.text = text
        self.model = model
        self.tokens = [Token(i, row, text) for i, row in enumerate(rows)]
        for token, row in zip(self.tokens, rows, strict=True):
            token.head = self.tokens[row[5]]
            if token.head is not token:
                token.head.children.append(token)

    @property
    def rows(self) -> list[Row]:
        return [
            (t.start, t.end, t.tag, t.pos, t.lemma, t.head.i, t.dep, t.is_sent_start) for t in self.tokens
        ]

    def __len__(self) -> int:
        return len(self.tokens)

    def __iter__(self) -> Iterator[Token]:
        return iter(self.tokens)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Parse):
            return NotImplemented
        return (self.text, self.model, self.rows) == (other.text, other.model, other.rows)

    def __reduce__(self) -> tuple[type[Self], tuple[str, list[Row], str]]:
        # Parsing processes send rows: linked tokens would nest too deeply.
        return type(self), (self.text, self.rows, self.model)

    def sentences(self) -> list[list[Token]]:
        starts = [token.i for token in self.tokens if token.is_sent_start or token.i == 0]
        return [self.tokens[start:end] for start, end in pairwise([*starts, len(self.tokens)])]

    def to_bytes(self) -> bytes:
        """A format byte, then zipped JSON columns. Differences stand for positions, as they zip well."""
        tokens = self.tokens
        columns = {
            "model": self.model,
            "step": [b - a for a, b in pairwise([0, *(token.start for token in tokens)])],
            "length": [token.end - token.start for token in tokens],
            "tag": [token.tag for token in tokens],
            "pos": [token.pos for token in tokens],
            "lemma": [None if token.lemma == token.lower else token.lemma for token in tokens],
            "head": [token.head.i - token.i for token in tokens],
            "dep": [token.dep for token in tokens],
            "sentences": [token.i for token in tokens if token.is_sent_start],
        }
        return bytes([FORMAT]) + zlib.compress(json.dumps(columns, separators=(",", ":")).encode())

    @classmethod
    def from_bytes(cls, data: bytes | memoryview, text: str) -> Self:
        columns = stored_columns(data)
        sentences = set(columns["sentences"])
        others = (columns[name] for name in ("length", "tag", "pos", "lemma", "head", "dep"))
        rows = []
        for i, row in enumerate(zip(accumulate(columns["step"]), *others, strict=True)):
            start, length, tag, pos, lemma, head, dep = row
            end = start + length
            lemma = text[start:end].lower() if lemma is None else lemma
            rows.append((start, end, tag, pos, lemma, i + head, dep, i in sentences))
        return cls(text, rows, columns["model"])


def stored_columns(data: bytes | memoryview) -> dict[str, Any]:
    """The columns that `Parse.to_bytes` wrote."""
    if data[:1] != bytes([FORMAT]):
        raise ValueError("This is not a stored parse in a format that this version reads.")
    return json.loads(zlib.decompress(data[1:]))
