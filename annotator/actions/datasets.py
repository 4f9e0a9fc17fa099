import gzip
import hashlib
import io
from collections import Counter
from collections.abc import Iterator
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Max

from analysis.errors import Refusal
from analysis.spreadsheets import write_csv
from annotator.models import Coding, Dataset, Project
from annotator.queries.final_codes import FinalCode, final_codes
from annotator.queries.phrase_table import PhraseTable
from annotator.scheme import Scheme
from annotator.scheme.rules import with_dependencies


def freeze_dataset(project: Project, *, by: User | None, with_suggestions: bool = False) -> Dataset:
    table = PhraseTable(project)
    fields = _fields_in_use(project, with_suggestions=with_suggestions)
    counts: Counter[str] = Counter()
    essay_ids: set[int] = set()

    def rows() -> Iterator[list[Any]]:
        for essay, codes in final_codes(project):
            for code in codes:
                values, status = code.values, "final"
                if code.unsettled:
                    status = "unsettled"
                elif not values.keys() >= fields:
                    values = _with_suggestions(project.scheme, code) if with_suggestions else values
                    status = "suggested" if values.keys() >= fields else "unfinished"
                counts[status] += 1
                if status in ("final", "suggested"):
                    essay_ids.add(essay.pk)
                    yield table.row(essay, code, values, status)

    content = io.BytesIO()
    write_csv(content, table.columns, rows())
    if not counts["final"] + counts["suggested"]:
        raise _nothing_to_freeze(counts, with_suggestions=with_suggestions)
    absent = [field.name for field in project.scheme.fields if field.id not in fields]
    dataset = Dataset(
        project=project,
        with_suggestions=with_suggestions,
        rows=counts["final"] + counts["suggested"],
        fields=[field.name for field in project.scheme.fields if field.id in fields],
        notes=list(_notes(counts, absent)),
        essay_ids=sorted(essay_ids),
        scheme_data=project.scheme_data,
        checksum=hashlib.sha256(content.getbuffer()).hexdigest(),
        compressed=gzip.compress(content.getbuffer(), compresslevel=3),
        created_by=by,
    )
    with transaction.atomic():
        Project.objects.select_for_update().get(pk=project.pk)  # two leads may freeze at once
        dataset.number = project.datasets.aggregate(last=Max("number", default=0))["last"] + 1
        dataset.save()
    return dataset


def _fields_in_use(project: Project, *, with_suggestions: bool) -> set[str]:
    """A field that nobody has coded at all, as in a table without its column, does not hold up the rest."""
    scheme = project.scheme
    if with_suggestions and project.essays.exclude(text_hash="").exists():
        return set(scheme.by_id)
    codings = Coding.objects.filter(phrase__essay__project=project)
    return {scheme.outcome} | {f for f in scheme.by_id if codings.filter(values__has_key=f).exists()}


def _with_suggestions(scheme: Scheme, code: FinalCode) -> dict[str, str]:
    suggested = {field: level for field, (level, _) in code.phrase.suggested.items()}
    return with_dependencies(scheme, code.phrase.parsed | suggested | code.values) | code.values


def _notes(counts: Counter[str], absent: list[str]) -> Iterator[str]:
    if counts["suggested"]:
        yield f"Suggestions stand in for missing codes in {counts['suggested']:,} noun phrases."
    if counts["unfinished"]:
        yield f"Left out because their coding is unfinished: {counts['unfinished']:,}."
    if counts["unsettled"]:
        yield f"Left out because coders differ on them: {counts['unsettled']:,}."
    if absent:
        yield f"Fields left out because nobody has coded them: {', '.join(absent)}."


def _nothing_to_freeze(counts: Counter[str], *, with_suggestions: bool) -> Refusal:
    if not counts:
        return Refusal("The project has no noun phrases yet. Import essays first.", code="nothing_to_freeze")
    trial = "" if with_suggestions else " For a trial, let suggestions stand in (--with-suggestions)."
    return Refusal(
        f"No noun phrase has final codes: {counts['unfinished']:,} are unfinished, and coders differ on "
        f"{counts['unsettled']:,}. Finish coding some first.{trial}",
        code="nothing_to_freeze",
    )
