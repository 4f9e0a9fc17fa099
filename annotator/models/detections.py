from django.db import models

from annotator.models.phrases import Phrase


class Detection(models.Model):
    """What error detection made of a learner's phrase. For leads only: it would bias a coder."""

    phrase = models.OneToOneField(Phrase, models.CASCADE, primary_key=True, related_name="detection")
    expected = models.CharField(max_length=40)  # level id of the likeliest form other than the written one
    score = models.FloatField()  # 0 to 1; higher is more likely an error
    flagged = models.BooleanField()  # whether the score reaches the lead's threshold

    def __str__(self) -> str:
        return f"Detection for {self.phrase}"
