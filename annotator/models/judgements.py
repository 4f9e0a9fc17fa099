from django.db import models
from django.urls import reverse
from django.utils import timezone

from annotator.models.essays import Essay
from annotator.models.phrases import Phrase
from annotator.models.projects import Project


class Study(models.Model):
    """Items that raters from outside the project judge. Every answer spreads weight over the same choices."""

    class Kind(models.TextChoices):
        L1 = "l1", "Guess the writer’s L1"
        ARTICLE = "article", "Fill the article"

    class Mode(models.TextChoices):
        ONE = "one", "Choose one"
        SHARE = "share", "Share 100% among the choices"
        SEVERAL = "several", "Mark all that fit"

    project = models.ForeignKey(Project, models.CASCADE, related_name="studies")
    title = models.CharField(max_length=120)
    instructions = models.TextField(blank=True)
    kind = models.CharField(max_length=10, choices=Kind)
    mode = models.CharField(max_length=10, choices=Mode)
    asks_clues = models.BooleanField(default=False)
    choices = models.JSONField()  # as raters read them
    size = models.PositiveIntegerField()  # items drawn; erasing an essay leaves a gap
    seed = models.PositiveIntegerField()
    method = models.TextField()  # sentences on how the items were drawn
    caveat = models.TextField(blank=True)
    is_open = models.BooleanField(default=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        verbose_name_plural = "studies"

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("study", args=[self.project.slug, self.pk])

    @property
    def languages(self) -> list[str]:
        """Those that raters are asked about by name."""
        return list(self.choices) if self.kind == self.Kind.L1 else ["English"]


class Item(models.Model):
    study = models.ForeignKey(Study, models.CASCADE, related_name="items", db_index=False)
    number = models.PositiveIntegerField()
    essay = models.ForeignKey(Essay, models.CASCADE, related_name="judged_items")
    phrase = models.ForeignKey(Phrase, models.CASCADE, null=True, related_name="+")
    # All that a rater is sent: a text or, for a slot, what stands before and after it.
    text = models.TextField()
    after_slot = models.TextField(blank=True)
    truth = models.TextField()  # the choice that is the writer's L1, or that the writer used
    probabilities = models.JSONField(default=dict)  # choice: R1's probability

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "number"], name="one_item_per_number")]

    def __str__(self) -> str:
        return f"Item {self.number} of {self.study}"


class Rater(models.Model):
    class Knowledge(models.TextChoices):
        NONE = "none", "Not at all"
        SOME = "some", "A little"
        WELL = "well", "Well"
        NATIVE = "native", "As a native language"

    study = models.ForeignKey(Study, models.CASCADE, related_name="raters", db_index=False)
    number = models.PositiveIntegerField()  # with the study's seed, it decides the order of their items
    label = models.CharField(max_length=100)
    token_hash = models.CharField(max_length=64, db_index=True, blank=True)  # empty once revoked
    knowledge = models.JSONField(default=dict)  # language: Knowledge; empty until they begin
    other_languages = models.CharField(max_length=300, blank=True)
    is_counted = models.BooleanField(default=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "label"], name="one_rater_per_label")]

    def __str__(self) -> str:
        return self.label


class Answer(models.Model):
    rater = models.ForeignKey(Rater, models.CASCADE, related_name="answers", db_index=False)
    item = models.ForeignKey(Item, models.CASCADE, related_name="answers")
    weights = models.JSONField()  # one per choice: 0 or 1, or a percentage
    clues = models.JSONField(default=list)  # places among the text's words
    comment = models.TextField(blank=True)
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["rater", "item"], name="one_answer_per_item")]

    def __str__(self) -> str:
        return f"{self.rater} on {self.item}"
