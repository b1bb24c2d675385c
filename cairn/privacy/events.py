"""A member's events as the lines of their download, a month at a time so that memory stays flat."""

from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from itertools import groupby

from django.db.models import Max, Min
from django.utils import timezone

from accounts.models import Member
from devices.events import Daily, Sleep, Workout
from devices.merging.first_clocks import on_first_clocks
from devices.merging.offers import Origin
from devices.merging.versions import dailies, timeline
from devices.models import Ledger
from devices.reading.entries import JsonObject
from devices.records import DAILY, date_at
from devices.selectors import Span, stored_records
from devices.services.days import widened
from devices.sources.cairn_download.lines import event_line, first_line, series_line

STRETCH = 32  # days
STRAY = 2  # days by which the date of a record can differ from the start of what it holds


def event_lines(member: Member) -> Iterator[JsonObject]:
    order = Ledger.objects.filter(member=member).values_list("source_order", flat=True).first()
    zones = [*member.former_zones, [member.timezone, timezone.now().isoformat()]]
    yield first_line(order or {}, member.exclusions.values_list("date", flat=True), zones)
    ends = member.events.aggregate(first=Min("date"), last=Max("date"))
    if ends["first"]:
        first, last = widened((ends["first"], ends["last"]), STRAY)
        for start in map(date.fromordinal, range(first.toordinal(), last.toordinal() + 1, STRETCH)):
            yield from _lines(member, (start, start + timedelta(STRETCH - 1)))


def _lines(member: Member, span: Span) -> Iterator[JsonObject]:
    """Each event once, with its versions folded as they are for the member's days."""
    first, last = span
    records = stored_records(member, widened(span, STRAY)).values()
    totals = dailies(r for r in records if r.key.startswith(DAILY) and first <= r.date <= last)
    for day in sorted(totals):
        for origin, values in totals[day].items():
            yield event_line(origin.source, Daily(day, values, origin.device))
    timed = timeline(on_first_clocks(record for record in records if not record.key.startswith(DAILY)))
    of_origin: list[tuple[Origin, Sequence[Sleep | Workout]]] = [
        *timed.sleeps.items(),
        *timed.workouts.items(),
    ]
    for origin, sessions in of_origin:
        for session in sessions:
            if first <= session.start.date() <= last:
                yield event_line(origin.source, session)
    for name, by_origin in timed.series.items():
        for origin, points in by_origin.items():
            for day, of_day in groupby(points, key=lambda point: date_at(point.at + point.offset)):
                if first <= day <= last:
                    yield series_line(origin.source, origin.device, name, of_day)
