from django.db import models

from annotator.models.essays import Essay


class LearnedSuggestions(models.Model):
    """What the codes of other essays suggest for this one. `Phrase.suggested` keeps the cold start."""

    essay = models.OneToOneField(Essay, models.CASCADE, primary_key=True, related_name="learned")
    by_head = models.JSONField()  # the head's offset: {field id: [level id, confidence]}

    def __str__(self) -> str:
        return f"Suggestions for {self.essay}"
