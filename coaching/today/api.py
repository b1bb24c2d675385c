"""Days and events. They are served from here because the choice to hide scores is."""

from typing import Any

from django.db.models import F
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.endpoint import DateFilter, Endpoint, Shape
from accounts.kinds import Kind
from accounts.models import Member
from coaching.good_nights.selectors import hidden_from
from devices import records
from devices.events import RATING
from devices.models import Day, Event
from devices.records import DAILY, SERIES, SLEEP, WORKOUT
from devices.selectors.within_kinds import Shown, days_within, events_within
from devices.sources import OWN
from devices.units import written

EVENT_TYPES = [DAILY, SLEEP, WORKOUT, SERIES]


@extend_schema_field(
    {"type": "object", "additionalProperties": {"oneOf": [{"type": "number"}, {"type": "string"}]}}
)
class ValuesField(serializers.DictField):
    """By metric: a number, or `HH:MM` for a clock time."""


# These two describe the answers. Rows are built as plain dicts, which is several times quicker.
class DaySerializer(Shape):
    date = serializers.DateField(help_text="A waking day and the night that follows it.")
    values = ValuesField(help_text="By metric. Clock times are `HH:MM`. What is unknown is left out.")
    sources = serializers.DictField(child=serializers.CharField(), help_text="Which source gave each value.")


class EventSerializer(Shape):
    id = serializers.IntegerField()
    type = serializers.ChoiceField(EVENT_TYPES)
    date = serializers.DateField(help_text="The local date on which it starts.")
    source = serializers.CharField(help_text="Such as `fitbit`.")  # type: ignore[assignment]
    device = serializers.CharField(allow_blank=True)
    key = serializers.CharField(help_text="The same for all versions of one event from one source.")
    version = serializers.IntegerField(allow_null=True, help_text="The later upload has the higher one.")
    start = serializers.DateTimeField(required=False, help_text="Of a sleep or a workout.")
    end = serializers.DateTimeField(required=False)
    values = ValuesField(required=False, help_text="Of a sleep, or daily totals.")
    minutes = serializers.FloatField(required=False, help_text="A workout's active time.")
    sport = serializers.CharField(required=False, allow_blank=True)
    metres = serializers.FloatField(required=False, help_text="A workout's distance.")
    heart_rate = serializers.FloatField(
        required=False, help_text="A workout's mean. It counts as recovery data."
    )
    load = serializers.FloatField(required=False, help_text="On its source's own scale.")
    effort = serializers.FloatField(required=False, help_text="As felt, from 1 to 10, if its source has it.")
    metric = serializers.CharField(required=False, help_text="Of a series.")
    readings = serializers.ListField(
        child=serializers.ListField(child=serializers.FloatField(), min_length=4, max_length=4),
        required=False,
        help_text="Each is [Unix time, length in seconds, value, the local clock's offset in seconds].",
    )


class EventFilter(DateFilter):
    type = serializers.ChoiceField(EVENT_TYPES, source="key__startswith", required=False)
    source = serializers.CharField(required=False)  # type: ignore[assignment]


@extend_schema(tags=["data"])
class DataEndpoint(Endpoint):
    def open(self, member_id: int, what: str) -> tuple[Member, Shown]:
        member, kinds = self.caller.open(member_id, what)
        return member, Shown(kinds, hidden_from(member) if self.caller.is_member(member_id) else frozenset())


class Days(DataEndpoint):
    ordering = "date"

    @extend_schema(operation_id="list_days", parameters=[DateFilter], responses=DaySerializer(many=True))
    def get(self, request: Request, member_id: int) -> Response:
        """Merged days, oldest first. A coach gets only the kinds of data that the member shares."""
        member, shown = self.open(member_id, "days")
        days = days_within(member, shown).filter(**self.query(DateFilter))
        return self.page(days, lambda page: [_day(day, shown) for day in page])


class Events(DataEndpoint):
    page_size = 20  # each can hold a reading for every minute of a day

    @extend_schema(operation_id="list_events", parameters=[EventFilter], responses=EventSerializer(many=True))
    def get(self, request: Request, member_id: int) -> Response:
        """What each source recorded, in the order of arrival. Sources overlap: for totals, read the days."""
        member, shown = self.open(member_id, "events")
        events = events_within(member, shown).filter(**self.query(EventFilter))
        events = events.exclude(source=OWN, key__contains=f"|{RATING}")  # a rating is no second workout
        versioned = events.annotate(version=F("batch__position"))
        return self.page(versioned, lambda page: [_event(event, event.version, shown) for event in page])


def _only(by_metric: dict[str, Any], shown: Shown) -> dict[str, Any]:
    return by_metric if shown.whole else {name: item for name, item in by_metric.items() if name in shown}


def _day(day: Day, shown: Shown) -> dict[str, Any]:
    values = written(_only(day.values, shown))
    return {"date": day.date, "values": values, "sources": _only(day.sources, shown)}


def _event(event: Event, version: int | None, shown: Shown) -> dict[str, Any]:
    record = records.Record(event.source, event.key, event.date, event.data)
    type, metric, device = records.parts_of(event.key)
    row: dict[str, Any] = {"id": event.pk, "type": type, "date": event.date, "source": event.source}
    row |= {"device": device, "key": event.key, "version": version}
    if type == SERIES:
        return row | {"metric": metric, "readings": records.points_of(record)}
    if type == DAILY:
        return row | {"values": written(_only(records.values_of(record), shown))}
    if type == SLEEP:
        sleep = records.sleep_of(record)
        return row | {"start": sleep.start, "end": sleep.end, "values": written(_only(sleep.values, shown))}
    workout = records.workout_of(record)
    return row | {
        "start": workout.start,
        "end": workout.end,
        "minutes": workout.minutes,
        "sport": workout.sport,
        **{
            name: fact
            for name, fact in workout.facts.items()
            if name != "heart_rate" or Kind.RECOVERY in shown.kinds
        },
    }
