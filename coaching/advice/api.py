from typing import Any

from django.http import Http404
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.access import log_access
from accounts.api.endpoint import Endpoint, Shape
from coaching.advice.gate import released_to
from coaching.advice.models import Recommendation, State
from coaching.advice.selectors.sent import sent_by_coaches
from coaching.advice.selectors.state import state_of, with_state
from coaching.advice.services.answers import mark_read, respond
from coaching.advice.services.sending import withdraw
from coaching.good_nights.selectors import is_about_hidden_score
from devices.selectors.charts import Chart


class RecommendationSerializer(serializers.ModelSerializer[Recommendation]):
    coach = serializers.CharField(source="coach.name")
    aim = serializers.CharField(allow_blank=True, help_text="The target in words, in the member's units.")
    text = serializers.SerializerMethodField(help_text="Empty for a member who hides the score it is about.")
    chart = serializers.SerializerMethodField(
        help_text="Null for a member who hides the score that it shows."
    )
    state = serializers.SerializerMethodField()
    weekdays = serializers.ListField(child=serializers.IntegerField(), help_text="Monday is 0.")

    class Meta:
        model = Recommendation
        fields = [
            *("id", "member", "coach", "title", "text", "action", "chart", "guideline", "habit"),
            *("direction", "target", "aim", "outcome", "released_at", "withdrawn_at", "response"),
            *("state", "topic", "weekdays"),
        ]

    @extend_schema_field(serializers.JSONField(allow_null=True))
    def get_chart(self, recommendation: Recommendation) -> Chart | None:
        return None if self._hides_figures(recommendation) else recommendation.chart

    def get_text(self, recommendation: Recommendation) -> str:
        return "" if self._hides_figures(recommendation) else recommendation.text

    def _hides_figures(self, recommendation: Recommendation) -> bool:
        caller = self.context.get("caller")  # none within a review, which only a coach reads
        own = caller and caller.is_member(recommendation.member_id)
        return bool(own and is_about_hidden_score(recommendation.facts, recommendation.member))

    @extend_schema_field(serializers.ChoiceField(State.choices))
    def get_state(self, recommendation: Recommendation) -> str:
        """A list works out all of its states at once, beforehand."""
        return getattr(recommendation, "state", None) or state_of(recommendation)


class RecommendationFilter(Shape):
    response = serializers.ChoiceField(
        Recommendation.Response.choices, required=False, allow_blank=True, help_text="Empty for unanswered."
    )
    since = serializers.DateTimeField(source="released_at__gte", required=False, help_text="Of its release.")


class ResponseSerializer(Shape):
    response = serializers.ChoiceField(Recommendation.Response.choices)


@extend_schema(tags=["recommendations"])
class AdviceEndpoint(Endpoint):
    def shown(self, advice: Any, many: bool = False) -> Any:
        return RecommendationSerializer(advice, many=many, context={"caller": self.caller}).data

    def released(self, pk: int) -> Recommendation:
        if not self.caller.member:
            raise Http404
        return get_object_or_404(released_to(self.caller.member), pk=pk)

    def sent(self, pk: int) -> Recommendation:
        coach = self.caller.as_coach()
        recommendation = get_object_or_404(sent_by_coaches(coach), pk=pk)
        log_access(viewer=coach, members=[recommendation.member], what="advice")
        return recommendation


class Recommendations(AdviceEndpoint):
    ordering, page_size = "-pk", 25  # each holds a chart

    @extend_schema(
        operation_id="list_recommendations",
        parameters=[RecommendationFilter],
        responses=RecommendationSerializer(many=True),
    )
    def get(self, request: Request, member_id: int) -> Response:
        """The last approved comes first. A member gets only what is released and not withdrawn."""
        member, _ = self.caller.open(member_id, "advice")
        own = self.caller.is_member(member_id)
        advice = released_to(member) if own else sent_by_coaches(self.caller.as_coach()).filter(member=member)
        wanted = advice.filter(**self.query(RecommendationFilter))
        return self.page(wanted, lambda page: self.shown(with_state(page), many=True))


class OneRecommendation(AdviceEndpoint):
    @extend_schema(operation_id="get_recommendation", responses=RecommendationSerializer)
    def get(self, request: Request, pk: int) -> Response:
        try:
            recommendation = self.released(pk)
        except Http404:
            recommendation = self.sent(pk)
        return Response(self.shown(recommendation))


class ReadReceipt(AdviceEndpoint):
    @extend_schema(operation_id="mark_read", request=None, responses={204: None})
    def post(self, request: Request, pk: int) -> Response:
        """Tell the coach that the member has been shown it. Fetching it does not."""
        mark_read([self.released(pk)])
        return Response(status=204)


class MemberResponse(AdviceEndpoint):
    @extend_schema(operation_id="respond", request=ResponseSerializer, responses=RecommendationSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """The member's answer, which replaces any earlier one."""
        recommendation = self.released(pk)
        respond(recommendation, self.body(ResponseSerializer)["response"])
        return Response(self.shown(with_state([recommendation])[0]))


class Withdrawal(AdviceEndpoint):
    @extend_schema(operation_id="withdraw", request=None, responses=RecommendationSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """The coach takes it back."""
        recommendation = self.sent(pk)
        withdraw(recommendation=recommendation, coach=self.caller.as_coach())
        return Response(self.shown(recommendation))
