from django.db import models

from annotator.models.jobs import Job
from annotator.models.keys import KEY_LENGTH, random_key
from annotator.models.projects import Project


class Writer(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="writers")
    source = models.TextField()
    given_id = models.TextField()
    l1 = models.TextField(blank=True)
    is_reference = models.BooleanField(help_text="One of the “natives”, with whom the others are compared.")
    regrouped_at = models.DateTimeField(null=True)  # when `l1` or `is_reference` last changed

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "source", "given_id"], name="one_writer")]

    def __str__(self) -> str:
        return self.given_id


class Essay(models.Model):
    # Empty while `staged_by` is still storing the essay. One UPDATE then shows a whole import at once,
    # and no query by project can meet half of one.
    project = models.ForeignKey(Project, models.CASCADE, null=True, related_name="essays")
    staged_by = models.ForeignKey(Job, models.CASCADE, null=True, related_name="staged_essays")
    key = models.CharField(max_length=KEY_LENGTH, default=random_key, editable=False)
    writer = models.ForeignKey(Writer, models.CASCADE, related_name="essays")
    source = models.TextField()
    given_id = models.TextField()
    proficiency = models.TextField(blank=True)
    topic = models.TextField(blank=True)
    metadata = models.JSONField(default=dict)
    text_hash = models.CharField(max_length=64, blank=True)  # empty if a coded table came without texts
    word_count = models.PositiveIntegerField(default=0)
    target_count = models.PositiveIntegerField(default=0)  # before any coder's repair
    # Where a cap per essay cut its phrases off. The text goes on, but is not to be coded.
    sampled_until = models.PositiveIntegerField(null=True)
    in_reliability_sample = models.BooleanField(default=False)
    is_answer_key = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "source", "given_id"], name="one_essay"),
            models.UniqueConstraint(fields=["project", "key"], name="one_essay_per_key"),
        ]

    def __str__(self) -> str:
        return self.given_id


class EssayText(models.Model):
    """Apart from the essay, so that lists and joins do not read the texts. It never changes."""

    essay = models.OneToOneField(Essay, models.CASCADE, primary_key=True, related_name="body")
    text = models.TextField()
    corrected = models.TextField(blank=True)
    corrections = models.JSONField(default=list)  # see annotator.readers.records.Correction

    def __str__(self) -> str:
        return f"Text of {self.essay}"


class StoredParse(models.Model):
    essay = models.OneToOneField(Essay, models.CASCADE, primary_key=True, related_name="parse")
    model_name = models.TextField()
    data = models.BinaryField()  # see annotator.language.parse

    def __str__(self) -> str:
        return f"Parse of {self.essay}"
