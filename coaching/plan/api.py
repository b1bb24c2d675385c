from django.shortcuts import get_object_or_404
from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.endpoint import Endpoint, IdField, Shape
from accounts.models import Member
from coaching.advice.gate import open_advice
from coaching.plan.selectors.tonight import tonight
from coaching.plan.services import bring_back_steps, skip_step


class StepSerializer(Shape):
    recommendation = serializers.IntegerField(source="recommendation_id")
    text = serializers.CharField()
    reason = serializers.CharField()
    gain = serializers.CharField(allow_blank=True, help_text="Empty while scores are hidden.")
    tested = serializers.BooleanField(
        help_text="An experiment showed the gain. Otherwise it only goes with it."
    )
    due = serializers.DateTimeField(allow_null=True)


class AssignmentSerializer(Shape):
    title = serializers.CharField(source="experiment.title")
    change = serializers.BooleanField(help_text="Today is a day of the change. Otherwise, life as usual.")
    step = serializers.CharField(allow_blank=True)


class PauseSerializer(Shape):
    reason = serializers.CharField()
    last = serializers.DateField(allow_null=True)


class ScheduleSerializer(Shape):
    applies = serializers.BooleanField(help_text="False while it is paused, or a shift moves the sleep.")
    text = serializers.CharField()


class PlanSerializer(Shape):
    date = serializers.DateField()
    bedtime = serializers.CharField(help_text="In words, on the member's clock.")
    steps = StepSerializer(many=True)
    done = StepSerializer(many=True)
    gains = serializers.ListField(child=serializers.CharField(), help_text="Added up, if there are several.")
    data_until = serializers.DateTimeField(allow_null=True)
    has_advice = serializers.BooleanField()
    has_skips = serializers.BooleanField()
    experiment = AssignmentSerializer(source="assignment", allow_null=True)
    pause = PauseSerializer(allow_null=True)
    sleep_schedule = ScheduleSerializer(source="schedule", allow_null=True)


class SkipSerializer(Shape):
    recommendation = IdField()


@extend_schema(tags=["plan"])
class TonightsPlan(Endpoint):
    @extend_schema(operation_id="get_plan", responses=PlanSerializer)
    def get(self, request: Request, member_id: int) -> Response:
        """The member's own steps for today, from approved advice and the day so far, in their units."""
        return _plan(self.caller.as_member(member_id))


@extend_schema(tags=["plan"])
class Skips(Endpoint):
    @extend_schema(operation_id="skip_step", request=SkipSerializer, responses=PlanSerializer)
    def post(self, request: Request, member_id: int) -> Response:
        """Not today: make the plan without this recommendation."""
        member = self.caller.as_member(member_id)
        skip_step(get_object_or_404(open_advice(member), pk=self.body(SkipSerializer)["recommendation"]))
        return _plan(member)

    @extend_schema(operation_id="bring_back_steps", responses={200: PlanSerializer})
    def delete(self, request: Request, member_id: int) -> Response:
        """Bring back the steps that were skipped today."""
        member = self.caller.as_member(member_id)
        bring_back_steps(member)
        return _plan(member)


def _plan(member: Member) -> Response:
    return Response(PlanSerializer(tonight(member, timezone.now())).data)
