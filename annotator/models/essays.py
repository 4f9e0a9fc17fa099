from typing import Any

from django.db import models

from annotator.models.jobs import Job
from annotator.models.projects import Project

# Essays are imported corpus by corpus, so the order of their keys would give their L1s away. The multiplier
# is odd, so no two of the first 2**25 keys meet, and near 0.618 of that, so neighbours end far apart.
_MULTIPLIER, _MASK = 20_737_779, 2**25 - 1
# Without parameters, or SQLite would not see that an index holds it.
SHUFFLED_KEY = models.Func(
    "id", template=f"((%(expressions)s * {_MULTIPLIER}) & {_MASK})", output_field=models.BigIntegerField()
)


def shuffled_key(key: Any) -> Any:
    """SHUFFLED_KEY for an essay's key, or for an array of them."""
    return key * _MULTIPLIER & _MASK


class Writer(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="writers")
    source = models.TextField()
    given_id = models.TextField()
    l1 = models.TextField(blank=True)
    is_reference = models.BooleanField(help_text="One of the “natives”, with whom the others are compared.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "source", "given_id"], name="one_writer")]

    def __str__(self) -> str:
        return self.given_id


class Essay(models.Model):
    # Empty while `staged_by` is still storing the essay. One UPDATE then shows a whole import at once,
    # and no query by project can meet half of one.
    project = models.ForeignKey(Project, models.CASCADE, null=True, related_name="essays")
    staged_by = models.ForeignKey(Job, models.CASCADE, null=True, related_name="staged_essays")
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
        constraints = [models.UniqueConstraint(fields=["project", "source", "given_id"], name="one_essay")]
        indexes = [models.Index("project", SHUFFLED_KEY, name="essays_in_coding_order")]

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
