from django.db import models

from annotator.models.essays import Essay
from annotator.models.keys import KEY_LENGTH, random_key


class Phrase(models.Model):
    """A candidate noun phrase as the parser or an imported table gave it. People's views are codings."""

    essay = models.ForeignKey(Essay, models.CASCADE, related_name="phrases", db_index=False)
    key = models.CharField(max_length=KEY_LENGTH, default=random_key, editable=False)
    np_id = models.TextField()
    # Code points in the essay's text; empty if a coded table gave none.
    start = models.PositiveIntegerField(null=True)
    end = models.PositiveIntegerField(null=True)
    head_start = models.PositiveIntegerField(null=True)
    head_end = models.PositiveIntegerField(null=True)
    lemma = models.TextField(blank=True)
    left = models.TextField(blank=True)
    words = models.TextField(blank=True)
    right = models.TextField(blank=True)
    is_target = models.BooleanField()
    # The parser missed it and a coder added it. It is no target, and only those who coded it are shown it.
    added = models.BooleanField(default=False)
    reason = models.CharField(max_length=40, blank=True)  # why it is no target
    review = models.CharField(max_length=40, blank=True)  # why a person should look at it
    parsed = models.JSONField(default=dict)  # field id: level id
    suggested = models.JSONField(default=dict)  # field id: [level id, confidence]

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["essay", "head_start"], name="one_phrase_per_head"),
            models.UniqueConstraint(fields=["key"], name="one_phrase_per_key"),
            models.CheckConstraint(
                condition=models.Q(start__lte=models.F("head_start"), head_end__lte=models.F("end")),
                name="phrase_holds_its_head",
            ),
        ]

    def __str__(self) -> str:
        return self.np_id
