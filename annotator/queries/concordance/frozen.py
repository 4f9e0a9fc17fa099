import csv
import gzip
import io
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import batched, groupby
from typing import Any

from analysis.spreadsheets import escape, unescape
from annotator.models import Dataset, EssayText, JobFile, Phrase, Run
from annotator.queries.concordance.index import EMPTY, Block
from annotator.queries.concordance.view import ESSAYS_PER_QUERY, Draft, View, line_for
from annotator.queries.seats import Seat
from annotator.scheme import Field, Level, Scheme

UNPREDICTED, MATCH, MISMATCH = range(3)
_PHRASE = ("pk", "essay_id", "np_id", "start", "head_start", "head_end", "lemma", "left", "words", "right")

Row = dict[str, str]


class RunCodes(View):
    """A run's phrases with the codes that it was given, so that a cell of its report opens just its own."""

    name = "run"
    statuses = {"unpredicted": "Not tested", "match": "Match", "mismatch": "Mismatch"}

    def __init__(self, seat: Seat, run: Run) -> None:
        super().__init__(seat)
        self.run = run
        self.title = f"Run on dataset {run.dataset.number}"

    @property
    def key(self) -> str:
        return f"{self.name}:{self.run.pk}"

    @property
    def scheme(self) -> Scheme:
        return self.run.dataset.scheme

    @cached_property
    def fields(self) -> Sequence[Field]:
        return [_as_analysed(field) for field in self.scheme.fields]

    @cached_property
    def outcome(self) -> Field:
        return next(field for field in self.fields if field.id == self.scheme.outcome)

    def stamps(self) -> dict[int, int]:
        present = set(self.project.essays.values_list("pk", flat=True))
        return dict.fromkeys(present.intersection(self.run.dataset.essay_ids), 0)

    def blocks(self, essays: Sequence[int]) -> Iterator[Block]:
        keys = {(s, name): pk for pk, s, name in self.project.essays.values_list("pk", "source", "given_id")}
        missing = set(essays)
        by_essay = groupby(self._predicted_rows(), lambda row: keys.get(_essay_id(row[0]), 0))
        groups = ((essay, list(group)) for essay, group in by_essay if essay in missing)
        for batch in map(dict, batched(groups, ESSAYS_PER_QUERY)):
            texts = dict(EssayText.objects.filter(essay__in=batch).values_list("essay", "text"))
            stored = Phrase.objects.filter(essay__in=batch).values_list(*_PHRASE, named=True)
            phrases = {(phrase.essay_id, phrase.np_id): phrase for phrase in stored}
            for essay, group in batch.items():
                drafts = [
                    self._draft(phrase, row, prediction)
                    for row, prediction in group
                    if (phrase := phrases.get((essay, unescape(row["np_id"]))))
                ]
                missing.discard(essay)
                yield Block(essay, self.passages(texts.get(essay), drafts))
        yield from (Block(essay, ()) for essay in sorted(missing))

    def _predicted_rows(self) -> Iterator[tuple[Row, Row | None]]:
        """The predictions are for some of the dataset's rows, in its order."""
        stored = JobFile.objects.filter(job=self.run.job_id, name="predictions.csv").first()
        predictions = _rows(io.BytesIO(stored.read() if stored else b""))
        upcoming = next(predictions, None)
        dataset = Dataset.objects.values_list("compressed", flat=True).get(pk=self.run.dataset_id)
        for row in _rows(gzip.GzipFile(fileobj=io.BytesIO(dataset))):
            if upcoming and _is_for(upcoming, row):
                yield row, upcoming
                upcoming = next(predictions, None)
            else:
                yield row, None

    def _draft(self, phrase: Any, row: Row, prediction: Row | None) -> Draft:
        start, end = (int(row[edge]) if row[edge] else None for edge in ("start", "end"))
        line = line_for(phrase, start, end, UNPREDICTED)
        if prediction:
            form = prediction["predicted"]
            line = line._replace(
                status=MATCH if form == row[self.outcome.name] else MISMATCH,
                marked=self._codes_by_cell[self.outcome.name].get(form, EMPTY),
                score=float(prediction["deviation"]),
            )
        codes = [known.get(row.get(name, ""), EMPTY) for name, known in self._codes_by_cell.items()]
        return line, phrase, codes

    @cached_property
    def _codes_by_cell(self) -> dict[str, dict[str, int]]:
        return {
            f.name: {escape(level.name): code for code, level in enumerate(f.levels, 1)} for f in self.fields
        }


def _rows(file: Any) -> Iterator[Row]:
    return csv.DictReader(io.TextIOWrapper(file, encoding="utf-8-sig", newline=""))


def _essay_id(row: Row) -> tuple[str, str]:
    return unescape(row["source"]), unescape(row["essay_id"])


def _is_for(prediction: Row, row: Row) -> bool:
    """Two corpora may use one id."""
    if prediction["np_id"] != row["np_id"]:
        return False
    if "source" in prediction:
        return prediction["source"] == row["source"]
    return row["is_reference"] != "yes" or prediction.get("l1") == row["l1"]


def _as_analysed(field: Field) -> Field:
    """A dataset holds the groups of fine levels. A link may still name a fine one."""
    if not field.has_groups:
        return field
    members: dict[str, list[str]] = defaultdict(list)
    for level, name in field.coarse_names.items():
        members[name].append(level)
    return replace(
        field, levels=tuple(Level(name, name, "", aliases=tuple(m)) for name, m in members.items())
    )
