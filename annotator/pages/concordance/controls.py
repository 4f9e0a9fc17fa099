"""The filters above a concordance, and the columns of its table."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from annotator.pages.concordance.opening import Address
from annotator.queries.concordance.choices import listed_values
from annotator.queries.concordance.frozen import RunCodes
from annotator.queries.concordance.index import DISPUTED
from annotator.queries.concordance.query import (
    ESSAY_COLUMNS,
    METADATA,
    SPECIAL_LEVELS,
    is_essay_column,
    parameter_for,
)
from annotator.queries.concordance.rows import Row, level_name
from annotator.queries.concordance.selection import Selection
from annotator.queries.hiding import opaque_title

MOST_OPTIONS = 100  # beyond that, a value is typed


@dataclass
class Filter:
    name: str
    label: str
    chosen: list[str]
    options: dict[str, str] | None = None  # value: label; None for a text box

    @property
    def is_editable(self) -> bool:
        """A link may give several values, or a spelling that the menu lacks. Its chip then stands for it."""
        return len(self.chosen) < 2 and (self.options is None or set(self.chosen) <= self.options.keys())


@dataclass
class Column:
    name: str
    label: str
    kind: str = ""  # its CSS class
    link: str = ""  # sorts by it
    order: str = ""  # as aria-sort has it


@dataclass
class Controls:
    selection: Selection
    address: Address
    rows: Sequence[Row] = ()
    filters: list[Filter] = field(init=False)

    def __post_init__(self) -> None:
        self.view = self.selection.view
        self._fields = {parameter_for(shown): (at, shown) for at, shown in enumerate(self.view.fields)}
        self._about = self._essay_labels()
        self.filters = [
            Filter(name, label, self.address.values(name), options)
            for name, label, options in self._filters()
        ]
        self.shown = self._shown_columns()

    def _essay_labels(self) -> dict[str, str]:
        if not self.view.sees_writers:
            return {}
        named = [
            *(name for row in self.rows for name in row.about),
            *self.address.parameters,
            *self.address.values("show"),
        ]
        keys = {name: name.removeprefix(METADATA) for name in named if name.startswith(METADATA)}
        return {name: label for name, (label, _) in ESSAY_COLUMNS.items()} | keys

    def _filters(self) -> Iterator[tuple[str, str, dict[str, str] | None]]:
        view = self.view
        special = {
            value: f"({label})"
            for value, (code, label) in SPECIAL_LEVELS.items()
            if code != DISPUTED or view.name == "final"
        }
        yield "noun", "Head noun", None
        yield "status", "Status", view.statuses
        if isinstance(view, RunCodes):
            yield "predicted", "Predicted", view.outcome.level_names
        elif view.name == "final":
            yield "flagged", "Error detector", {"yes": "Likely errors"}
        else:
            yield "flagged", "Flag", {"yes": "Flagged"}
        for name, (_, shown) in self._fields.items():
            yield name, shown.label, shown.level_names | special
        if view.sees_writers:
            yield "group", "Writers", {"natives": "Natives", "learners": "Learners"}
            listed = listed_values(view.project)
            for name, label in self._about.items():
                values = listed.get(name)
                if values != []:
                    yield (
                        name,
                        label,
                        {value: value for value in values}
                        if values and len(values) <= MOST_OPTIONS
                        else None,
                    )

    def _shown_columns(self) -> list[str]:
        usual = [
            name
            for name, (_, f) in self._fields.items()
            if f.fill == "judged" or f.id == self.view.scheme.outcome
        ]
        usual += ["l1"] * self.view.shows_others
        wanted = {
            *(self.address.values("show") or usual),
            *self.address.parameters,
            self.selection.query.sort,
        }
        return [name for name in self.choosable if name in wanted]

    @property
    def choosable(self) -> dict[str, str]:
        about = {name: label for name, label in self._about.items() if name != "essay_id"}
        return (
            {"noun": "Head noun"} | {name: shown.label for name, (_, shown) in self._fields.items()} | about
        )

    @property
    def is_scored(self) -> bool:
        return (
            self.view.name == "run" or self.selection.query.detected or any(row.expected for row in self.rows)
        )

    @property
    def carried(self) -> list[tuple[str, str]]:
        """The parameters that the form has no control for."""
        editable = {"q", "in", "show", *(f.name for f in self.filters if f.is_editable)}
        return [
            (name, v)
            for name, values in self.address.parameters.lists()
            if name not in editable
            for v in values
        ]

    @property
    def chips(self) -> list[tuple[str, str]]:
        """Each filter in force, with the address without it."""
        known, chips = {f.name: f for f in self.filters}, []
        for name, values in self.address.parameters.lists():
            if name in known:
                options = known[name].options or {}
                text = f"{known[name].label}: {_few(options.get(value, value) for value in values)}"
            elif name == "essay":
                titles = {row.essay: row.title for row in self.rows}
                text = _few(titles.get(key) or opaque_title(key) for key in self.selection.query.essays)
            elif name in ("np_id", "phrase"):
                text = f"{len(values):,} chosen noun phrase{'s' * (len(values) != 1)}"
            elif name == "mismatch":
                text = self.view.statuses[name]
            else:
                continue
            chips.append((text, self.address.changed({name: None})))
        return chips

    @property
    def columns(self) -> list[Column]:
        query, labels = self.selection.query, self.choosable
        columns = [
            Column("essay_id" if self.view.sees_writers else "essay", "Essay"),
            Column("left", "Before", "left"),
            Column("phrase", "Noun phrase"),
            Column("right", "After"),
            *(Column(name, labels[name]) for name in self.shown),
            *[Column("score", "Predicted" if self.view.name == "run" else "Likely error")] * self.is_scored,
            Column("status", "Status"),
        ]
        for column in columns:
            is_current = column.name == query.sort
            descending = not query.descending if is_current else column.name == "score"
            changes: dict[str, str | None] = {"sort": "-" * descending + column.name}
            if column.name == "score" and self.view.name == "final":
                changes["flagged"] = "yes"
            column.link = self.address.changed(changes)
            column.order = ("descending" if query.descending else "ascending") if is_current else ""
        return columns

    def cells(self, row: Row) -> Iterator[tuple[str, str]]:
        """Each shown column's text and CSS class."""
        for name in self.shown:
            if name == "noun" or is_essay_column(name):
                yield row.noun if name == "noun" else row.about.get(name, ""), ""
                continue
            at, shown = self._fields[name]
            code = row.codes[at]
            yield (
                ("differ", "disputed")
                if code == DISPUTED
                else (level_name(shown, code), "parsed" * (code < 0))
            )


def _few(texts: Iterable[str]) -> str:
    listed = list(texts)
    return " or ".join(listed[:3]) + f" or {len(listed) - 3:,} more" * (len(listed) > 3)
