"""Only a coach comes here: a member gets a finding as a recommendation, or not at all."""

from collections.abc import Sequence
from typing import Any

from django.http import Http404
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.access import log_access
from accounts.api.endpoint import Endpoint, IdField, Shape
from accounts.selectors import coached_by
from coaching.review.selectors.cards import Card, cards
from coaching.review.selectors.queue import caseload_findings
from coaching.review.selectors.triage import QueueState, TriagedFinding, triage_one
from insights.models import Finding
from insights.selectors import findings_for


class TargetSerializer(Shape):
    habit = serializers.CharField(source="lever.habit")
    direction = serializers.IntegerField(source="lever.healthy")
    value = serializers.FloatField()
    low = serializers.FloatField()
    high = serializers.FloatField()


class FindingSerializer(Shape):
    id = serializers.IntegerField(source="card.finding.pk")
    member = serializers.IntegerField(source="card.finding.member_id")
    type = serializers.ChoiceField(Finding.Type.values, source="card.finding.type")
    key = serializers.CharField(source="card.finding.key")
    version = serializers.CharField(source="card.version", help_text="To send with an approval.")
    state = serializers.ChoiceField(QueueState.choices, source="entry.state")
    rank = serializers.IntegerField(allow_null=True, help_text="Its place among the member's cards, from 1.")
    confidence = serializers.FloatField(source="card.finding.confidence")
    data_until = serializers.DateField(source="card.finding.data_until")
    title = serializers.CharField(source="card.text.title")
    text = serializers.CharField(source="card.text.sentence")
    action = serializers.CharField(source="card.text.action", allow_blank=True)
    chart = serializers.JSONField(source="card.chart")
    topic = serializers.CharField(source="card.gist.topic", allow_blank=True)
    target = TargetSerializer(source="card.target", allow_null=True)


class FindingFilter(Shape):
    member = IdField(required=False)
    type = serializers.ChoiceField(Finding.Type.values, required=False)
    state = serializers.ChoiceField(QueueState.choices, default=QueueState.QUEUED.value)


@extend_schema(tags=["findings"])
class FindingEndpoint(Endpoint):
    def card(self, pk: int) -> Card:
        coach = self.caller.as_coach()
        if not (found := cards(list(findings_for(coach).filter(pk=pk).values_list("pk", flat=True)))):
            raise Http404
        log_access(viewer=coach, members=[found[0].finding.member], what="findings")
        return found[0]


class Findings(FindingEndpoint):
    page_size = 25  # each holds a chart

    @extend_schema(
        operation_id="list_findings", parameters=[FindingFilter], responses=FindingSerializer(many=True)
    )
    def get(self, request: Request) -> Response:
        """By default, the coach's queue. It comes by id, because each review changes the ranks."""
        coach, wanted = self.caller.as_coach(), self.query(FindingFilter)
        if "member" in wanted:
            found = triage_one(coach, get_object_or_404(coached_by(coach), pk=wanted["member"]))
        else:
            found = caseload_findings(coach)
        entries = {
            entry.pk: entry
            for entry in found
            if entry.state == wanted["state"] and entry.type == wanted.get("type", entry.type)
        }

        def show(page: Sequence[Finding]) -> Any:
            shown = cards([finding.pk for finding in page])
            log_access(viewer=coach, members=[card.finding.member for card in shown], what="findings")
            return FindingSerializer([_row(card, entries[card.finding.pk]) for card in shown], many=True).data

        return self.page(Finding.objects.filter(pk__in=entries).only("pk"), show)


class OneFinding(FindingEndpoint):
    @extend_schema(operation_id="get_finding", responses=FindingSerializer)
    def get(self, request: Request, pk: int) -> Response:
        card = self.card(pk)
        for entry in triage_one(self.caller.as_coach(), card.finding.member):
            if entry.pk == pk:
                return Response(FindingSerializer(_row(card, entry)).data)
        raise Http404


def _row(card: Card, entry: TriagedFinding) -> dict[str, Any]:
    waiting = entry.state in (QueueState.QUEUED, QueueState.LATER)
    return {"card": card, "entry": entry, "rank": entry.place + 1 if waiting else None}
