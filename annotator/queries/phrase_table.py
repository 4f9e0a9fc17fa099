"""A project's noun phrases as table rows, for exports and datasets."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Literal

from annotator.language.context import in_context
from annotator.models import Essay, Project
from annotator.queries.final_codes import FinalCode, final_codes
from annotator.scheme.definition import fold

LEADING_COLUMNS = (
    *("np_id", "essay_id", "writer_id", "l1", "proficiency"),
    *("start", "end", "head_start", "head_end", "left", "phrase", "right"),
)
TRAILING_COLUMNS = ("status", "source", "is_reference", "topic")
Status = Literal["final", "unsettled", "unfinished"]


@dataclass
class Tally:
    final: int = 0
    unsettled: int = 0
    unfinished: int = 0

    def add(self, status: Status) -> None:
        setattr(self, status, getattr(self, status) + 1)

    def describe(self, *, everything: bool) -> str:
        fate = "They are included, marked in the status column" if everything else "They are left out"
        rest = f" Coders differ on {self.unsettled:,}, and {self.unfinished:,} are unfinished. {fate}."
        return f"{self.final:,} noun phrases have final codes.{rest * bool(self.unsettled + self.unfinished)}"


class PhraseTable:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.fields = project.scheme.fields
        self.tally = Tally()
        own_columns = [*LEADING_COLUMNS, *(field.name for field in self.fields), *TRAILING_COLUMNS]
        every_metadata = project.essays.order_by("pk").values_list("metadata", flat=True).iterator()
        self.metadata_keys = list(dict.fromkeys(key for metadata in every_metadata for key in metadata))
        taken = {fold(column) for column in own_columns}
        self.columns = own_columns + [f"essay_{k}" if fold(k) in taken else k for k in self.metadata_keys]

    def export_rows(self, *, everything: bool) -> Iterator[list[Any]]:
        """Final codes; with `everything`, also the other targets with what the parser filled."""
        for essay, codes in final_codes(self.project):
            for code in codes:
                status = self.status(code)
                self.tally.add(status)
                if status == "final":
                    yield self.row(essay, code, code.values, status)
                elif everything:
                    parsed = {f: level for f, level in code.phrase.parsed.items() if f not in code.unsettled}
                    yield self.row(essay, code, parsed | code.values, status)

    def status(self, code: FinalCode) -> Status:
        if code.unsettled:
            return "unsettled"
        return "final" if code.values.keys() >= self.project.scheme.by_id.keys() else "unfinished"

    def row(self, essay: Essay, code: FinalCode, values: Mapping[str, str], status: str) -> list[Any]:
        phrase, writer = code.phrase, essay.writer
        context = (phrase.left, phrase.words, phrase.right)
        moved = (code.start, code.end) != (phrase.start, phrase.end)
        if moved and essay.text_hash and code.start is not None and code.end is not None:
            context = in_context(essay.body.text, code.start, code.end)
        return [
            *(phrase.np_id, essay.given_id, writer.given_id, writer.l1, essay.proficiency),
            *(code.start, code.end, phrase.head_start, phrase.head_end, *context),
            *[field.level_names.get(values.get(field.id, ""), "") for field in self.fields],
            *(status, essay.source, "yes" if writer.is_reference else "no", essay.topic),
            *[essay.metadata.get(key, "") for key in self.metadata_keys],
        ]
