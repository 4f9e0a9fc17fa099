from django.db import models
from django.urls import reverse

from annotator.models.datasets import Dataset
from annotator.models.jobs import Job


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
