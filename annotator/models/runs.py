from dataclasses import replace

from django.db import models
from django.urls import reverse
from django.utils.formats import date_format
from django.utils.timezone import localtime

from analysis.mupdar.design import Design
from analysis.mupdar.options import differences
from annotator.models.datasets import Dataset
from annotator.models.jobs import Job
from annotator.scheme.roles import design_for


class Run(models.Model):
    """One MuPDAR analysis of one dataset. Its tables and report are the files of its job."""

    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="runs")
    job = models.OneToOneField(Job, models.CASCADE, related_name="run")
    design = models.JSONField()  # the options and the seed; see analysis.mupdar.Design
    versions = models.JSONField(default=dict)

    class Meta:
        ordering = ["-pk"]
        verbose_name = "MuPDAR run"

    def __str__(self) -> str:
        return f"MuPDAR on {self.dataset}"

    def get_absolute_url(self) -> str:
        return reverse("run", args=[self.dataset.project.slug, self.pk])

    @property
    def description(self) -> str:
        started = date_format(localtime(self.job.created_at), "j M Y, H:i T")
        return f"the run of {started} on dataset {self.dataset.number}"

    @property
    def choices_made(self) -> list[str]:
        """The options that are not the defaults, in words."""
        usual = design_for(self.dataset.scheme)
        usual = replace(usual, predictors=tuple(n for n in usual.predictors if n in self.dataset.fields))
        return differences(Design.from_data(self.design), usual)

    def read_file(self, name: str) -> bytes:
        return self.job.files.get(name=name).read()
