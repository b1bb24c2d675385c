"""The member's log. Their coach sees it as days and events."""

from uuid import UUID

from django.shortcuts import get_object_or_404
from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.endpoint import DateFilter, Endpoint, Shape
from accounts.refusal import Refused
from coaching.diary.forms.log import TapForm
from coaching.diary.habits import HABITS, habit_of
from coaching.diary.services import log
from coaching.good_nights.selectors import hidden_from
from devices.models.entries import Entry


class EntrySerializer(serializers.ModelSerializer[Entry]):
    date = serializers.DateField(help_text="Its waking day.")

    class Meta:
        model = Entry
        fields = ["uid", "metric", "amount", "at", "date"]


class EntryChangeSerializer(Shape):
    at = serializers.DateTimeField(required=False, help_text="For a workout or screen time, when it ended.")
    amount = serializers.FloatField(required=False, help_text="In the metric's unit.")


class NewEntrySerializer(EntryChangeSerializer):
    uid = serializers.UUIDField(help_text="Made by the app, so that sending it twice adds it once.")
    metric = serializers.RegexField(
        rf"^({'|'.join(HABITS)}|(tag|own):.+)$",
        error_messages={"invalid": f"Give one of {', '.join(HABITS)}, or tag: or own: and a name."},
    )


@extend_schema(tags=["log"])
class Entries(Endpoint):
    @extend_schema(operation_id="list_entries", parameters=[DateFilter], responses=EntrySerializer(many=True))
    def get(self, request: Request, member_id: int) -> Response:
        """In the order in which they were added, without weighings while the member hides their weight."""
        member = self.caller.as_member(member_id)
        shown = member.entries.exclude(date=None).exclude(metric__in=hidden_from(member))
        entries = shown.filter(**self.query(DateFilter))
        return self.page(entries, lambda page: EntrySerializer(page, many=True).data)

    @extend_schema(operation_id="add_entry", request=NewEntrySerializer, responses={201: EntrySerializer})
    def post(self, request: Request, member_id: int) -> Response:
        """By default one tap's worth, now. A known `uid` changes nothing, and gives its entry."""
        member, given = self.caller.as_member(member_id), self.body(NewEntrySerializer)
        tap = TapForm({"uid": given["uid"], "what": given["metric"]})
        if not tap.is_valid():
            raise ValidationError({"metric": list(map(str, tap.errors["what"]))})
        metric = tap.cleaned_data["what"]
        amount = _possible(metric, given.get("amount", habit_of(metric).tap))
        at = given.get("at") or timezone.now()
        log.add_entry(
            member=member, uid=given["uid"], metric=metric, at=at, amount=amount, spelling=tap.spelling
        )
        if not (entry := member.entries.get(uid=given["uid"])).date:
            raise Refused("This entry has been deleted.")
        return Response(EntrySerializer(entry).data, status=201)


@extend_schema(tags=["log"])
class OneEntry(Endpoint):
    @extend_schema(operation_id="get_entry", responses=EntrySerializer)
    def get(self, request: Request, member_id: int, uid: UUID) -> Response:
        return Response(EntrySerializer(self._entry(member_id, uid)).data)

    @extend_schema(operation_id="change_entry", request=EntryChangeSerializer, responses=EntrySerializer)
    def patch(self, request: Request, member_id: int, uid: UUID) -> Response:
        entry, given = self._entry(member_id, uid), self.body(EntryChangeSerializer)
        amount = _possible(entry.metric, given.get("amount", entry.amount))
        log.change_entry(entry=entry, at=given.get("at", entry.at), amount=amount)
        return Response(EntrySerializer(entry).data)

    @extend_schema(operation_id="delete_entry", responses={204: None})
    def delete(self, request: Request, member_id: int, uid: UUID) -> Response:
        log.delete_entry(self._entry(member_id, uid))
        return Response(status=204)

    def _entry(self, member_id: int, uid: UUID) -> Entry:
        return get_object_or_404(self.caller.as_member(member_id).entries.exclude(date=None), uid=uid)


def _possible(metric: str, amount: float | None) -> float:
    habit = habit_of(metric)
    least, most = habit.least * habit.size, habit.most * habit.size
    if amount is None or not least <= amount <= most:
        raise ValidationError({"amount": [f"For {metric}, give {least:g} to {most:g}."]})
    return amount
