from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from accounts.api.endpoint import Shape
from devices.models import Import
from devices.units import written


def words() -> serializers.ListField:
    return serializers.ListField(child=serializers.CharField(), required=False)


class ColumnSerializer(Shape):
    name = serializers.CharField()
    samples = words()


class SkippedSerializer(Shape):
    reason = serializers.CharField()
    count = serializers.IntegerField()
    places = words()


class OutcomeSerializer(Shape):
    error = serializers.CharField(required=False, help_text="Why it `failed`.")
    withheld = serializers.BooleanField(
        required=False, help_text="The member does not share all that it may hold, so the coach gets no more."
    )

    question = serializers.CharField(
        required=False, help_text="`columns`, or one that has `options`, such as `night_date` or `mood`."
    )
    subject = serializers.CharField(
        required=False, allow_blank=True, help_text="What it is about, such as a mood."
    )
    text = serializers.CharField(required=False, allow_blank=True, help_text="The question in words.")
    options = serializers.DictField(child=serializers.CharField(), required=False)
    columns = ColumnSerializer(many=True, required=False, help_text="Those that Cairn does not know.")
    preview = serializers.SerializerMethodField(help_text="The first days as read, by date, while `asking`.")

    new = serializers.IntegerField(required=False, help_text="Records that were new or changed.")
    known = serializers.IntegerField(required=False)
    days = serializers.IntegerField(required=False)
    nights = serializers.IntegerField(required=False)
    first = serializers.DateField(required=False, allow_null=True)
    last = serializers.DateField(required=False, allow_null=True)
    metrics, sources, notes = words(), words(), words()
    skipped = SkippedSerializer(many=True, required=False)

    @extend_schema_field({"type": "object", "additionalProperties": {"type": "object"}})
    def get_preview(self, outcome: dict[str, Any]) -> dict[str, Any]:
        return {day: written(values) for day, values in outcome.get("preview", [])}


class UploadSerializer(serializers.ModelSerializer[Import]):
    state = serializers.ChoiceField(Import.State.values)
    outcome = OutcomeSerializer()
    can_undo = serializers.BooleanField()

    class Meta:
        model = Import
        fields = ["id", "member", "name", "created_at", "state", "progress", "outcome", "can_undo"]


class AnswerSerializer(Shape):
    answer = serializers.CharField(required=False, help_text="One of the question's `options`.")
    subject = serializers.CharField(
        required=False,
        allow_blank=True,
        help_text="The question's, so that an answer sent twice cannot settle the next one too.",
    )
    columns = serializers.DictField(
        child=serializers.CharField(),
        required=False,
        help_text="For each column to keep: a metric, `date`, `time`, `member`, or `tag:` and its own name. "
        "Left out, the last mapping stands.",
    )
    confirm = serializers.BooleanField(default=False, help_text="Import now, rather than preview again.")
