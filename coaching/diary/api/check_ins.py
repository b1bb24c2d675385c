from datetime import date
from typing import Any

from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.endpoint import Endpoint, Shape, require_valid
from accounts.models import Member
from coaching.diary.forms.check_in import CheckInForm
from coaching.diary.habits import habit_of
from coaching.diary.measures import MEASURES
from coaching.diary.models import LONGEST_NOTE
from coaching.diary.selectors import DIARY, NIGHT, Questions, questions
from coaching.diary.services import check_ins
from devices.own_measures import is_own, why_closed


@extend_schema_field({"type": "string", "pattern": "^([01][0-9]|2[0-3]):[0-5][0-9]$", "example": "23:00"})
class ClockField(serializers.TimeField):
    format, input_formats = "%H:%M", ["%H:%M"]


def amounts(**options: Any) -> serializers.DictField:
    return serializers.DictField(child=serializers.FloatField(min_value=0), **options)


class QuestionsSerializer(Shape):
    date = serializers.DateField(source="day")
    saved = serializers.SerializerMethodField(
        help_text="Until it is, the times and `diary` are only suggestions."
    )
    bedtime = ClockField(allow_null=True, help_text="Null, as is `wake_time`, if the night is not asked for.")
    wake_time = ClockField(allow_null=True)
    four_times = serializers.BooleanField(
        help_text="On a sleep schedule: ask for `fell_asleep`, `got_up` and `drowsy_driving` too."
    )
    fell_asleep = ClockField(source="saved.fell_asleep", allow_null=True)
    got_up = ClockField(source="saved.got_up", allow_null=True)
    drowsy_driving = serializers.BooleanField(source="saved.drowsy_driving", allow_null=True)
    rating = serializers.IntegerField(source="saved.rating", allow_null=True)
    measured = amounts(help_text="What a device gave of the night, in minutes. Send it back unchanged.")
    diary = amounts(allow_null=True, help_text="Null where a device measured the sleep: do not ask.")
    logged = amounts(source="habits", help_text="The habits to confirm, each with the total in the log.")
    habits = serializers.SerializerMethodField(help_text="The totals that were confirmed.")
    scales = serializers.SerializerMethodField(help_text="The measures to ask, each as [lowest, highest].")
    measures = serializers.SerializerMethodField(help_text="The answers to `scales`.")
    note = serializers.SerializerMethodField()

    def get_scales(self, asked: Questions) -> dict[str, list[float]]:
        return {
            measure.metric: [limit if limit % 1 else int(limit) for limit in measure.limits]
            for measure in asked.measures
        }

    def get_measures(self, asked: Questions) -> dict[str, float]:
        return asked.saved.measures if asked.saved else {}

    def get_note(self, asked: Questions) -> str:
        return asked.saved.note if asked.saved else ""

    def get_saved(self, asked: Questions) -> bool:
        return asked.saved is not None

    def get_habits(self, asked: Questions) -> dict[str, float]:
        stated = asked.saved.habits if asked.saved else {}
        return {name: max(total, asked.habits.get(name, 0)) for name, total in stated.items()}


class CheckInSerializer(Shape):
    bedtime = ClockField(allow_null=True, help_text="Null, with `wake_time`, leaves out the night.")
    wake_time = ClockField(allow_null=True)
    fell_asleep = ClockField(allow_null=True, default=None, help_text="Give it with `got_up`, or neither.")
    got_up = ClockField(
        allow_null=True,
        default=None,
        help_text="`bedtime` is then getting into bed, `wake_time` the last waking, and `diary` needs "
        "`awake_minutes`.",
    )
    drowsy_driving = serializers.BooleanField(
        allow_null=True, default=None, help_text="True pauses a sleep schedule, and alerts the coach."
    )
    rating = serializers.IntegerField(min_value=1, max_value=5, allow_null=True, default=None)
    measured = amounts(required=False, help_text="As shown. Only a time that differs overrules the device.")
    diary = amounts(allow_null=True, default=dict, help_text=f"Any of {', '.join(DIARY)}.")
    habits = amounts(default=dict, help_text="The day's totals of `logged` habits. One left out is unknown.")
    measures = amounts(
        required=False,
        help_text=f"Any of {', '.join(MEASURES)}, as felt on waking, so they are stored on the next date. "
        "Also any `own:NAME` of the practice, which is about this date. Yes is 1 and no is 0.",
    )
    note = serializers.CharField(required=False, allow_blank=True, max_length=LONGEST_NOTE)
    sure = serializers.BooleanField(
        default=False, help_text="Once the member has stood by a night of under 2 or over 13 hours."
    )


@extend_schema(tags=["log"])
class OneCheckIn(Endpoint):
    @extend_schema(operation_id="get_check_in", responses=QuestionsSerializer)
    def get(self, request: Request, member_id: int, day: date) -> Response:
        """What to ask about a day that is over and its night, with the answers given or suggested."""
        return Response(QuestionsSerializer(questions(self._member(member_id, day), day)).data)

    @extend_schema(operation_id="save_check_in", request=CheckInSerializer, responses=QuestionsSerializer)
    def put(self, request: Request, member_id: int, day: date) -> Response:
        """Replaces any earlier check-in for that date. Its `measures` and `note` stay if left out."""
        member = self._member(member_id, day)
        answers = _answers(self.body(CheckInSerializer), questions(member, day, answered=True))
        with check_ins.hearing_drowsiness(member, day, reported=answers["drowsy_driving"]):
            check_ins.check_in(member=member, day=day, **answers)
        return Response(QuestionsSerializer(questions(member, day)).data)

    @extend_schema(operation_id="delete_check_in", responses={204: None})
    def delete(self, request: Request, member_id: int, day: date) -> Response:
        check_ins.delete_check_in(member=self._member(member_id, day), day=day)
        return Response(status=204)

    def _member(self, member_id: int, day: date) -> Member:
        member = self.caller.as_member(member_id)
        check_ins.refuse_unless_over(member, day)
        return member


def _answers(given: dict[str, Any], asked: Questions) -> dict[str, Any]:
    """The page's form has the rules for the night. Its habits are in cups and ticks, and ours are not."""
    own = list(filter(is_own, given.get("measures", ())))
    for name in own:  # what was answered before a measure was retired may be sent back
        if (reason := why_closed(name)) and not (asked.saved and name in asked.saved.measures):
            raise ValidationError({"measures": [f"{reason} Send the check-in again without it."]})
    for field, known in (
        ("diary", DIARY),
        ("habits", asked.habits),
        ("measured", NIGHT),
        ("measures", [*MEASURES, *own]),
    ):
        if unknown := set(given.get(field) or ()).difference(known):
            raise ValidationError({field: [f"This check-in does not ask about “{min(unknown)}”."]})
    night = {name: given[name] for name in ("bedtime", "fell_asleep", "wake_time", "got_up", "rating")}
    night |= given["diary"] or {}
    shown = {"measured": given.get("measured", asked.measured), "habits": []}
    before = QuestionsSerializer(asked).data
    felt = {name: f"{point:.10g}" for name, point in given.get("measures", before["measures"]).items()}
    more = {"shown": shown, "note": given.get("note", before["note"]), "sure": given["sure"]}
    more["drowsy_driving"] = (
        before["drowsy_driving"] if (drowsy := given["drowsy_driving"]) is None else drowsy
    )
    require_valid(form := CheckInForm(night | felt | more, asked=asked))
    habits = {name: _stated(name, total, asked.habits[name]) for name, total in given["habits"].items()}
    return form.answers() | {
        "habits": habits,
        "complete": bool(habits) and habits.keys() == asked.habits.keys(),
    }


def _stated(name: str, total: float, logged: float) -> float:
    """0 confirms the log as it stands, so that a later change to an entry still counts."""
    habit = habit_of(name)
    most = max(habit.most * habit.size, logged)
    if not logged <= total <= most or (not habit.unit and total % 1):
        raise ValidationError({"habits": [f"For {name}, give {logged:g} (as logged) to {most:g}."]})
    return total if total > logged else 0
