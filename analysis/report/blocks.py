"""What a report is made of. Every string is plain text, never markup."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import pandas as pd

from analysis.report.numbers import format_column, holds_numbers


@dataclass(frozen=True)
class Paragraph:
    text: str


@dataclass(frozen=True)
class Findings:
    items: Sequence[str]


@dataclass(frozen=True)
class KeyFigure:
    label: str
    value: str
    detail: str = ""


@dataclass(frozen=True)
class KeyFigures:
    items: Sequence[KeyFigure]


@dataclass(frozen=True)
class Note:
    text: str
    kind: Literal["info", "warning"] = "info"


@dataclass(frozen=True, eq=False)
class Table:
    """The index is not shown. Downloads keep the frame's own column names and full precision."""

    data: pd.DataFrame
    caption: str
    formats: Mapping[str, str] = field(default_factory=dict)  # column: "p", or a spec such as ".2f" or ".0%"
    headings: Mapping[str, str] = field(default_factory=dict)
    note: str = ""
    name: str = ""  # of the downloaded files; the default comes from the caption
    collapsed: bool | None = None  # the default collapses long tables
    links: Mapping[str, Sequence[str]] = field(default_factory=dict)  # column: each row's query; see links.js

    @property
    def shown_headings(self) -> list[str]:
        return [self.headings.get(column, str(column)) for column in self.data.columns]

    @property
    def number_columns(self) -> set[int]:
        return {position for position, (_, cells) in enumerate(self.data.items()) if holds_numbers(cells)}

    def shown_rows(self, limit: int | None = None) -> list[tuple[str, ...]]:
        columns = self.data.iloc[:limit].items()
        texts = [format_column(cells, self.formats.get(str(name), "")) for name, cells in columns]
        return list(zip(*texts, strict=True))


@dataclass(frozen=True, eq=False)
class Chart:
    """A Vega-Lite spec without `data`. The page supplies colours, tooltips and, if none is given, a width.

    `field`, `title`, `sort` and `domain` may hold users' text; expressions (`calculate`, `filter`) must not.
    A mark's colour may be "currentColor", which is the text's colour in light and dark.
    """

    spec: Mapping[str, Any]
    data: pd.DataFrame
    caption: str
    note: str = ""
    name: str = ""
    links: Sequence[str] = ()  # each row's query; see links.js


@dataclass(frozen=True)
class Quotation:
    left: str
    phrase: str
    right: str
    detail: str = ""
    link: str = ""  # a query; see links.js


@dataclass(frozen=True)
class Quotations:
    items: Sequence[Quotation]
    caption: str = ""


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[Block]


Block = Paragraph | Findings | KeyFigures | Note | Table | Chart | Quotations | Section


@dataclass(frozen=True)
class Report:
    title: str
    banner: str = ""  # a caveat that stays in view and prints on every page
    sections: Sequence[Section] = ()
    subtitle: str = ""


def walk(blocks: Iterable[Block]) -> Iterator[Block]:
    for block in blocks:
        yield block
        if isinstance(block, Section):
            yield from walk(block.blocks)
