"""A project's noun phrases as table rows, for exports and datasets."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal

from django.db.models import QuerySet

from analysis.spreadsheets import maybe_number
from annotator.language.context import in_context
from annotator.models import Coding, Essay, Project, Purpose
from annotator.models.decisions import Decision
from annotator.queries.final_codes import CONTEXT, OFFERS, FinalCode, final_codes
from annotator.queries.suggestions import offered
from annotator.readers.row_check import row_check
from annotator.scheme import Field, Scheme
from annotator.scheme.definition import fold
from annotator.scheme.rules import with_dependencies

OFFSET_COLUMNS = ("start", "end", "head_start", "head_end")
LEADING_COLUMNS = (
    *("np_id", "essay_id", "writer_id", "l1", "proficiency"),
    *(*OFFSET_COLUMNS, "left", "phrase", "right"),
)
TRAILING_COLUMNS = ("status", "source", "is_reference", "topic", "row_check")
_LOOK_UP: Any = dict.get  # mapped over a row's cells, it is much quicker than a loop
Status = Literal["final", "suggested", "unsettled", "unfinished"]


def fine_column(field: Field) -> str:
    return f"{field.name}_fine"


def own_columns(scheme: Scheme) -> list[str]:
    """All but the essays' metadata."""
    fine = [fine_column(field) for field in scheme.fields if field.has_groups]
    return [*LEADING_COLUMNS, *(field.name for field in scheme.fields), *fine, *TRAILING_COLUMNS]


def fields_in_use(project: Project) -> set[str]:
    """A field that nobody has coded at all, as in a table without its column, does not hold up the rest."""
    scheme = project.scheme
    codings = Coding.objects.filter(phrase__essay__project=project, purpose=Purpose.STUDY)
    decisions = Decision.objects.filter(phrase__essay__project=project)
    finished = codings.filter(done=True, is_target=True).values_list("values", flat=True)[:1]
    seen = {scheme.outcome, *next(iter(finished), ())}
    return {
        field
        for field in scheme.by_id
        if field in seen or any(rows.filter(values__has_key=field).exists() for rows in (codings, decisions))
    }


def status_of(code: FinalCode, fields: set[str]) -> Status:
    if code.unsettled:
        return "unsettled"
    return "final" if code.values.keys() >= fields else "unfinished"


class PhraseTable:
    """Read its rows once. `counts` and `essay_ids` then say what was met, and which essays gave rows."""

    def __init__(self, project: Project, essays: QuerySet[Essay] | None = None) -> None:
        self.project, self.essays, scheme = project, essays, project.scheme
        self.fields = fields_in_use(project)
        self.counts: Counter[Status] = Counter()
        self.essay_ids: set[int] = set()
        self.coded_essay_ids: set[int] = set()  # those whose rows hold somebody's answer
        grouped = [field for field in scheme.fields if field.has_groups]
        self._field_ids = [field.id for field in (*scheme.fields, *grouped)]
        self._names: list[Any] = [*(f.coarse_names for f in scheme.fields), *(f.level_names for f in grouped)]
        every_metadata = project.essays.order_by("pk").values_list("metadata", flat=True).iterator()
        self._metadata_keys = list(dict.fromkeys(key for metadata in every_metadata for key in metadata))
        self.columns = own_columns(scheme)
        taken = {fold(column) for column in self.columns}
        self.columns += [f"essay_{key}" if fold(key) in taken else key for key in self._metadata_keys]

    def export_rows(self, *, everything: bool) -> Iterator[list[Any]]:
        """Final codes; with `everything`, also the other targets with what the parser filled."""
        details = (*CONTEXT, "parsed") if everything else CONTEXT
        for essay, codes in final_codes(self.project, self.essays, details=details):
            for code in codes:
                status = status_of(code, self.fields)
                self.counts[status] += 1
                if status == "final":
                    yield self._row(essay, code, code.values, status)
                elif everything:
                    parsed = self.project.scheme.current_values(code.phrase.parsed)
                    undisputed = {f: level for f, level in parsed.items() if f not in code.unsettled}
                    yield self._row(essay, code, undisputed | code.values, status)

    def trial_rows(self) -> Iterator[list[Any]]:
        """Final codes, and suggestions in place of the missing ones."""
        scheme = self.project.scheme
        # The suggestions of one essay show which fields have any.
        for _, codes in final_codes(self.project, self._a_parsed_essay(), details=OFFERS):
            offers = offered(self.project, (code.phrase for code in codes))
            self.fields.update(field for code in codes for field in _with_suggestions(scheme, code, offers))
        for essay, codes in final_codes(self.project, self.essays):
            offers = offered(self.project, (code.phrase for code in codes))
            for code in codes:
                values, status = code.values, status_of(code, self.fields)
                if status == "unfinished":
                    values = _with_suggestions(scheme, code, offers)
                    status = "suggested" if values.keys() >= self.fields else status
                self.counts[status] += 1
                if status in ("final", "suggested"):
                    yield self._row(essay, code, values, status)

    def describe(self, *, everything: bool) -> str:
        unsettled, unfinished = self.counts["unsettled"], self.counts["unfinished"]
        fate = "They are included, marked in the status column" if everything else "They are left out"
        rest = f" Coders differ on {unsettled:,}, and {unfinished:,} are unfinished. {fate}."
        return f"{self.counts['final']:,} noun phrases have final codes.{rest * bool(unsettled + unfinished)}"

    def _a_parsed_essay(self) -> Sequence[Essay]:
        return list(self.project.essays.exclude(text_hash="").order_by("-target_count")[:1])

    def _row(self, essay: Essay, code: FinalCode, values: Mapping[str, str], status: str) -> list[Any]:
        self.essay_ids.add(essay.pk)
        if code.codings or code.decision:
            self.coded_essay_ids.add(essay.pk)
        phrase, writer = code.phrase, essay.writer
        context = (phrase.left, phrase.words, phrase.right)
        moved = (code.start, code.end) != (phrase.start, phrase.end)
        if moved and essay.text_hash and code.start is not None and code.end is not None:
            context = in_context(essay.body.text, code.start, code.end)
        return [
            *(phrase.np_id, essay.given_id, writer.given_id, writer.l1, essay.proficiency),
            *(code.start, code.end, phrase.head_start, phrase.head_end, *context),
            *map(_LOOK_UP, self._names, map(values.get, self._field_ids), strict=True),
            *(status, essay.source, "yes" if writer.is_reference else "no", essay.topic, row_check(values)),
            *map(maybe_number, map(essay.metadata.get, self._metadata_keys)),
        ]


def _with_suggestions(scheme: Scheme, code: FinalCode, offers: Mapping[int, Any]) -> dict[str, str]:
    suggested = {field: level for field, (level, _) in offers[code.phrase.pk].items()}
    filled = scheme.current_values(code.phrase.parsed | suggested)
    return with_dependencies(scheme, filled | code.values) | code.values
