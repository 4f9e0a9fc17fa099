"""What the coding endpoints take and give. Offsets count code points in the text as it is shown."""

from typing import Any

from rest_framework import serializers

from annotator.models import Purpose

LONGEST_NOTE = 2000


def _offsets(**options: Any) -> serializers.ListField:
    offset = serializers.IntegerField(min_value=0)
    return serializers.ListField(child=offset, min_length=2, max_length=2, **options)


def _levels() -> serializers.DictField:
    return serializers.DictField(child=serializers.CharField(min_length=1), help_text="Field id: level id.")


class SaveSerializer(serializers.Serializer):
    revision = serializers.IntegerField(min_value=0, help_text="The revision last seen; 0 for a new coding.")
    is_target = serializers.BooleanField()
    values = _levels()
    reason = serializers.CharField(required=False, allow_blank=True, max_length=40)
    span = _offsets(required=False, help_text="Start and end, to move the boundaries.")
    flagged = serializers.BooleanField(required=False)
    note = serializers.CharField(required=False, allow_blank=True, max_length=LONGEST_NOTE)
    id = serializers.CharField(
        required=False, min_length=1, max_length=40, help_text="A name of your own for this save."
    )
    follows = serializers.ListField(
        child=serializers.CharField(min_length=1, max_length=40),
        required=False,
        max_length=200,
        help_text="The saves that this one builds on. If one of them was the last, `revision` may be older.",
    )
    receipt = serializers.CharField(
        required=False, allow_blank=True, max_length=20_000, help_text="As it came with the phrase."
    )
    waited = serializers.IntegerField(
        required=False, min_value=0, help_text="Seconds since the coder decided."
    )
    purpose = serializers.ChoiceField(Purpose.choices, required=False, help_text="As it came with the essay.")
    articles_hidden = serializers.BooleanField(required=False, help_text="As it came with the essay.")


class CodingSerializer(serializers.Serializer):
    revision = serializers.IntegerField()
    is_target = serializers.BooleanField()
    reason = serializers.CharField()
    values = _levels()
    accepted = serializers.ListField(
        child=serializers.CharField(), help_text="The fields whose value is the one that was offered."
    )
    flagged = serializers.BooleanField()
    note = serializers.CharField()
    done = serializers.BooleanField()


class AnswerKeySerializer(serializers.Serializer):
    is_target = serializers.BooleanField()
    values = _levels()


class SavedSerializer(CodingSerializer):
    feedback = AnswerKeySerializer(allow_null=True, help_text="For a finished practice coding.")


class StoredSerializer(SavedSerializer):
    span = _offsets()


class PhraseSerializer(serializers.Serializer):
    id = serializers.CharField()
    head = _offsets()
    span = _offsets(help_text="The caller's boundaries.")
    is_target = serializers.BooleanField(help_text="By the parser.")
    added = serializers.BooleanField(help_text="Shown only because the caller added it.")
    reason = serializers.CharField(help_text="Why the parser excluded it.")
    review = serializers.CharField(help_text="Why it needs a second look.")
    offered = serializers.DictField(
        child=serializers.ListField(),
        help_text="Field id: [level id, confidence]. What the parser filled has no confidence.",
    )
    receipt = serializers.CharField()
    coding = CodingSerializer(allow_null=True)


class SegmentSerializer(serializers.Serializer):
    start = serializers.IntegerField()
    text = serializers.CharField()
    noun = serializers.CharField(required=False, help_text="The lemma, where a noun starts.")


class WorksheetSerializer(serializers.Serializer):
    id = serializers.CharField()
    purpose = serializers.ChoiceField(Purpose.choices)
    starts_empty = serializers.BooleanField()
    articles_hidden = serializers.BooleanField()
    sample_end = serializers.IntegerField(
        allow_null=True, help_text="The text from here on is not to be coded."
    )
    segments = SegmentSerializer(many=True)
    phrases = PhraseSerializer(many=True)


class SignedInSerializer(serializers.Serializer):
    coder = serializers.CharField(help_text="The name under which this person's saves wait in a browser.")
    csrf = serializers.CharField()
