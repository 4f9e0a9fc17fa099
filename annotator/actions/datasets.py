import gzip
import hashlib
import io
import shutil
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Max

from analysis.errors import Refusal
from analysis.spreadsheets import write_csv
from annotator.actions.locks import lock_project
from annotator.errors import Conflict
from annotator.models import Dataset, Project
from annotator.queries.phrase_table import PhraseTable
from annotator.queries.readiness import readiness
from annotator.queries.snapshot import snapshot


def freeze_dataset(project: Project, *, by: User | None, with_suggestions: bool = False) -> Dataset:
    with snapshot(project) as project:
        table = PhraseTable(project)
        rows = table.trial_rows() if with_suggestions else table.export_rows(everything=False)
        checksum, compressed = pack(table.columns, rows)
        if not table.essay_ids:
            raise _nothing_to_freeze(table, with_suggestions=with_suggestions)
        caveats = list(readiness(project).caveats())
    dataset = Dataset(
        project=project,
        with_suggestions=with_suggestions,
        rows=table.counts["final"] + table.counts["suggested"],
        fields=[field.name for field in project.scheme.fields if field.id in table.fields],
        notes=[*_notes(table), *caveats],
        essay_ids=sorted(table.essay_ids),
        uncoded_essay_ids=sorted(table.essay_ids - table.coded_essay_ids),
        scheme_data=project.scheme_data,
        checksum=checksum,
        compressed=compressed,
        created_by=by,
    )
    with transaction.atomic():
        lock_project(project)  # two leads may freeze at once
        if not table.essay_ids <= set(project.essays.values_list("pk", flat=True)):
            raise Conflict("Essays were deleted while the dataset was being made. Freeze it again.")
        add_dataset(dataset)
    return dataset


def pack(columns: Sequence[str], rows: Iterable[Any]) -> tuple[str, bytes]:
    """A table's checksum, and the table as a compressed CSV file."""
    compressed = io.BytesIO()
    with tempfile.TemporaryFile() as content:
        write_csv(content, columns, rows)
        content.seek(0)
        checksum = hashlib.file_digest(content, "sha256").hexdigest()
        content.seek(0)
        with gzip.GzipFile(fileobj=compressed, mode="wb", compresslevel=3) as packed:
            shutil.copyfileobj(content, packed)
    return checksum, compressed.getvalue()


def add_dataset(dataset: Dataset) -> None:
    """Under the next number, while the caller's transaction has the project locked."""
    dataset.number = dataset.project.datasets.aggregate(last=Max("number", default=0))["last"] + 1
    dataset.save()


def _notes(table: PhraseTable) -> Iterator[str]:
    counts = table.counts
    if counts["suggested"]:
        yield f"Suggestions stand in for missing codes in {counts['suggested']:,} noun phrases."
    if counts["unfinished"]:
        yield f"Left out because their coding is unfinished: {counts['unfinished']:,}."
    if counts["unsettled"]:
        yield f"Left out because coders differ on them: {counts['unsettled']:,}."
    if absent := [field.name for field in table.project.scheme.fields if field.id not in table.fields]:
        yield f"Fields left out because nobody has coded them: {', '.join(absent)}."


def _nothing_to_freeze(table: PhraseTable, *, with_suggestions: bool) -> Refusal:
    counts = table.counts
    if not counts:
        return Refusal("The project has no noun phrases yet. Import essays first.", code="nothing_to_freeze")
    trial = "" if with_suggestions else " For a trial, let suggestions stand in (--with-suggestions)."
    return Refusal(
        f"No noun phrase has final codes: {counts['unfinished']:,} are unfinished, and coders differ on "
        f"{counts['unsettled']:,}. Finish coding some first.{trial}",
        code="nothing_to_freeze",
    )
