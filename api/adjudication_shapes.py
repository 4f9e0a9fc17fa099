"""What the adjudication endpoints take and give. A “part” is a field's id, “target” or “boundaries”."""

from rest_framework import serializers
from rest_framework.serializers import BooleanField, CharField, DictField, IntegerField, ListField

LONGEST_NOTE = 5000


class RevealSerializer(serializers.Serializer):
    reveal = BooleanField(default=False, help_text="For leads: show hidden writers and articles.")


class QueuedEssaySerializer(serializers.Serializer):
    id = CharField()
    title = CharField()
    open = IntegerField(help_text="Phrases with a question, or that need another look.")
    second_looks = IntegerField()
    decided = IntegerField()


class QueueSerializer(serializers.Serializer):
    essays = QueuedEssaySerializer(many=True)
    withheld = IntegerField(help_text="Essays left out because the caller still has to code them.")
    hidden = IntegerField(help_text="Phrases whose article is in question while articles are hidden.")


class CoderAnswerSerializer(serializers.Serializer):
    coder = CharField()
    is_target = BooleanField()
    reason = CharField()
    values = DictField(child=CharField())
    accepted = ListField(child=CharField(), help_text="Fields whose value was accepted as offered.")
    changed = ListField(child=CharField(), help_text="Parts changed since the decision.")
    flagged = BooleanField()
    note = CharField()


class ProposedSpanSerializer(serializers.Serializer):
    key = CharField(help_text="Send it as `boundaries` to choose this span.")
    start = IntegerField(allow_null=True, help_text="In code points of the text as it is shown.")
    end = IntegerField(allow_null=True)
    words = CharField()
    coders = ListField(child=CharField())
    is_final = BooleanField()


class DecisionSerializer(serializers.Serializer):
    exists = BooleanField()
    is_target = BooleanField(allow_null=True)
    reason = CharField()
    has_boundaries = BooleanField()
    values = DictField(child=CharField())
    note = CharField()


class DisputedPhraseSerializer(serializers.Serializer):
    id = CharField()
    revision = IntegerField()
    seen = DictField(child=IntegerField())
    quotation = ListField(child=CharField(), help_text="Left context, phrase and right context.")
    is_target = BooleanField()
    reason = CharField(help_text="Why the parser excluded it, if it did.")
    values = DictField(child=CharField(), help_text="The final codes so far.")
    spans = ProposedSpanSerializer(many=True)
    questions = ListField(child=CharField(), help_text="The parts still to settle, in order.")
    second_look = BooleanField()
    changed = ListField(child=CharField(), help_text="The parts that coders changed after the decision.")
    answers = CoderAnswerSerializer(many=True)
    decision = DecisionSerializer()


class ShownSegmentSerializer(serializers.Serializer):
    start = IntegerField()
    text = CharField()


class DisputedEssaySerializer(serializers.Serializer):
    id = CharField()
    title = CharField()
    about = CharField(help_text="L1, level and topic, unless writers are hidden.")
    segments = ShownSegmentSerializer(many=True)
    phrases = DisputedPhraseSerializer(many=True)


class UndoSerializer(serializers.Serializer):
    revision = IntegerField(min_value=0, help_text="The phrase’s `revision`, as last seen.")


class AmendmentSerializer(UndoSerializer):
    seen = DictField(child=IntegerField(), help_text="The phrase’s `seen`, as last seen.")
    is_target = BooleanField(required=False, allow_null=True, help_text="Null leaves it to the coders.")
    reason = CharField(required=False, allow_blank=True, max_length=40)
    boundaries = CharField(
        required=False, allow_null=True, min_length=1, max_length=40, help_text="A span’s key."
    )
    values = DictField(
        child=CharField(allow_null=True, min_length=1, max_length=200),
        required=False,
        help_text="Field id: level id, or null to leave the field to the coders.",
    )
    note = CharField(required=False, allow_blank=True, max_length=LONGEST_NOTE)
    confirm = BooleanField(default=False, help_text="Clears the mark for another look.")
