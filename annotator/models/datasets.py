import csv
import gzip
import io
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from django.contrib.auth.models import User
from django.db import models

from analysis.spreadsheets import unescape
from annotator.models.projects import Project
from annotator.scheme import Scheme

LONGEST_CELL = 2**31 - 1


class DatasetManager(models.Manager["Dataset"]):
    def get_queryset(self) -> models.QuerySet[Dataset]:
        return super().get_queryset().defer("compressed", "essay_ids", "uncoded_essay_ids")


class Dataset(models.Model):
    """A table of final codes that never changes."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="datasets")
    number = models.PositiveIntegerField()
    with_suggestions = models.BooleanField("trial, with suggestions")
    rows = models.PositiveIntegerField("noun phrases")
    fields = models.JSONField()  # names of the scheme's fields that it holds
    notes = models.JSONField()  # sentences on what was left out or filled in
    essay_ids = models.JSONField(default=list)  # the keys of the essays that have rows in it
    uncoded_essay_ids = models.JSONField(default=list)  # those of them with nothing but suggestions
    scheme_data = models.JSONField()
    checksum = models.CharField("SHA-256", max_length=64)
    created_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField("frozen", auto_now_add=True)
    compressed = models.BinaryField()

    objects = DatasetManager()

    class Meta:
        ordering = ["-pk"]
        constraints = [models.UniqueConstraint(fields=["project", "number"], name="one_dataset_per_number")]

    def __str__(self) -> str:
        return f"{self.project}, dataset {self.number}"

    def save(self, *args: Any, **kwargs: Any) -> None:
        if not self._state.adding:
            raise TypeError("A frozen dataset never changes.")
        super().save(*args, **kwargs)

    @cached_property
    def scheme(self) -> Scheme:
        return Scheme.from_data(self.scheme_data)

    @property
    def coded_essay_ids(self) -> set[int]:
        """The essays for which it holds somebody's answers."""
        return set(self.essay_ids) - set(self.uncoded_essay_ids)

    def read_csv(self) -> bytes:
        return gzip.decompress(self.compressed)

    def open_csv(self) -> gzip.GzipFile:
        return gzip.GzipFile(fileobj=io.BytesIO(self.compressed))

    def read_rows(self) -> Iterator[list[str]]:
        """The headings, then each row, as they were before the CSV file guarded them against formulas."""
        csv.field_size_limit(max(csv.field_size_limit(), LONGEST_CELL))
        for row in csv.reader(io.TextIOWrapper(self.open_csv(), encoding="utf-8", newline="")):
            yield [unescape(cell) if cell[:1] == "'" else cell for cell in row]
