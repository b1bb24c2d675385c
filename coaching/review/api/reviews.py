from collections.abc import Sequence
from typing import Any

from django.db.models import Prefetch
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.access import log_access
from accounts.api.endpoint import IdField, Shape, require_valid
from accounts.selectors import of_coach, within_consent
from coaching.advice.api import RecommendationSerializer
from coaching.advice.models import Recommendation
from coaching.advice.selectors.state import with_state
from coaching.review.api.findings import FindingEndpoint
from coaching.review.forms import DECISIONS, ReviewForm
from coaching.review.models import Review
from devices.units import Units


class ReviewSerializer(serializers.ModelSerializer[Review]):
    member = serializers.IntegerField(source="member_id")
    coach = serializers.CharField(source="coach.name")
    recommendation = RecommendationSerializer(allow_null=True)

    class Meta:
        model = Review
        fields = ["id", "finding", "member", "coach", "decision", "reason", "at", "until", "recommendation"]


class ReviewFilter(Shape):
    member = IdField(required=False)
    decision = serializers.ChoiceField(Review.Decision.choices, required=False)
    since = serializers.DateTimeField(source="at__gte", required=False)


class DecisionSerializer(Shape):
    decision = serializers.ChoiceField(DECISIONS, help_text="`schedule` approves for their next good hour.")
    version = serializers.CharField(required=False, help_text="To approve: that of the finding as read.")
    text = serializers.CharField(required=False, allow_blank=True, help_text="To approve: what was found.")
    action = serializers.CharField(required=False, allow_blank=True, help_text="To approve: what to do.")
    target = serializers.FloatField(required=False, allow_null=True, help_text="In the habit's metric unit.")
    no_target = serializers.BooleanField(required=False)
    topic = serializers.CharField(required=False, allow_blank=True, help_text="If not the finding's own.")
    weekdays = serializers.ListField(
        child=serializers.IntegerField(min_value=0, max_value=6),
        required=False,
        help_text="Monday is 0. Without them, it is for the days that were drafted.",
    )
    words_checked = serializers.BooleanField(
        required=False,
        help_text="Send words that name a ruled-out topic, or another amount.",
    )
    undoable = serializers.BooleanField(required=False, help_text="Hold an approval back for ten seconds.")
    reason = serializers.ChoiceField(Review.Reason.choices, required=False, help_text="To reject.")


class Reviews(FindingEndpoint):
    ordering, page_size = "-pk", 25  # each can hold a chart

    @extend_schema(
        operation_id="list_reviews", parameters=[ReviewFilter], responses=ReviewSerializer(many=True)
    )
    def get(self, request: Request) -> Response:
        """Decisions on the findings of this coach's members, newest first."""
        coach = self.caller.as_coach()
        shared = within_consent(of_coach(coach, Review.objects.filter(**self.query(ReviewFilter))))
        # A review has the kinds of its advice, so whoever may read the one may read the other.
        advice = Recommendation.objects.select_related("coach", "member").defer("basis")
        reviews = shared.select_related("member").prefetch_related(
            "coach", Prefetch("recommendation", advice)
        )

        def show(page: Sequence[Review]) -> Any:
            log_access(viewer=coach, members=[review.member for review in page], what="findings")
            with_state(review.recommendation for review in page if hasattr(review, "recommendation"))
            return ReviewSerializer(page, many=True).data

        return self.page(reviews, show)


class Decision(FindingEndpoint):
    @extend_schema(
        operation_id="review", request=DecisionSerializer, responses={201: ReviewSerializer, 204: None}
    )
    def post(self, request: Request, pk: int) -> Response:
        """Approve a finding in the coach's words, schedule, reject or snooze it, or undo any of these."""
        card, form = self.card(pk), ReviewForm(self.body(DecisionSerializer))
        require_valid(form)
        if not (review := form.save(card, self.caller.as_coach(), Units())):
            return Response(status=204)
        return Response(ReviewSerializer(review).data, status=201)
