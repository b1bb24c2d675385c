"""The day so far, with the entries that no check-in has confirmed yet and that Days therefore lack."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import Any, NamedTuple

from django.db.models import QuerySet

from accounts.models import Member
from accounts.reads import read_dates
from devices import records
from devices.clocks import ONE_DAY
from devices.events import MEAL
from devices.merging.readings import SAME_DRINK
from devices.metrics import NIGHT_SHIFT, Combine, is_yes_no, metric
from devices.records import Record
from devices.selectors import counted_events, days_between, entries_between
from devices.selectors.schedule import Schedule
from devices.sources import OWN

EXERCISE = "exercise_minutes"
TIMED_HABITS = ("caffeine_mg", "alcohol_drinks", "screen_minutes", MEAL)
LOOK_BACK = timedelta(days=2)


class Moment(NamedTuple):
    metric: str  # or MEAL
    at: datetime  # for a workout, when it ended
    value: float
    source: str


@dataclass(frozen=True)
class SoFar:
    date: date
    values: dict[str, float]  # at least this much; a missing metric is unknown, not zero
    entries: list[Moment]  # drinks, meals, workouts and whatever was logged, oldest first
    as_of: dict[str, datetime]  # when each metric last had data, if that was in the last two days


def today_so_far(member: Member, now: datetime) -> SoFar:
    schedule = Schedule(member)
    day = schedule.waking_date(now)
    values = next((row.values for row in days_between(member, day, day, with_excluded=True)), {})
    if day in schedule.at_night:  # Days are tagged only once they have other data
        values.setdefault(NIGHT_SHIFT, int(schedule.at_night[day]))
    logged = [entry for entry in entries_between(member, day - LOOK_BACK, day) if entry.at <= now]
    entries = [Moment(e.metric, e.at.astimezone(member.zone), e.amount, OWN) for e in logged if e.date == day]
    as_of = {entry.metric: entry.at for entry in logged}
    start = schedule.day_starts(day)
    for moment, is_entry in _recorded(member, day, now):
        as_of[moment.metric] = max(moment.at, as_of.get(moment.metric, moment.at))
        if is_entry and moment.at >= start and moment.source != OWN and not _repeats(moment, entries):
            entries.append(moment)
    for name in {entry.metric for entry in entries} - {MEAL}:
        if not is_yes_no(name) and metric(name).combine is Combine.SUM:
            total = sum(entry.value for entry in entries if entry.metric == name)
            values[name] = max(total, values.get(name, 0))
    return SoFar(day, values, sorted(entries, key=lambda entry: entry.at), as_of)


def _recorded(member: Member, day: date, now: datetime) -> Iterator[tuple[Moment, bool]]:
    """What the stored events say up to now, and whether each is something done at that moment."""
    seen = set()
    for source, key, on, data, arrived in arrivals(member, day - LOOK_BACK, day + ONE_DAY):
        record = Record(source, key, on, data)
        for moment, is_entry in _moments(record, member, min(arrived, now)):
            if moment.at <= now and (source, moment.metric, moment.at) not in seen:
                seen.add((source, moment.metric, moment.at))
                yield moment, is_entry


@read_dates
def arrivals(member: Member, first: date, last: date) -> QuerySet[Any, Any]:
    newest_first = counted_events(member).filter(date__range=(first, last)).order_by("-pk")
    return newest_first.values_list("source", "key", "date", "data", "batch__created_at")


def _moments(record: Record, member: Member, arrived: datetime) -> Iterator[tuple[Moment, bool]]:
    kind, name, _ = records.parts_of(record.key)
    if kind == records.WORKOUT:
        workout = records.workout_of(record)
        yield Moment(EXERCISE, workout.end.astimezone(member.zone), workout.minutes, record.source), True
    elif kind == records.SLEEP:
        yield Moment("wake_time", records.sleep_of(record).end, 0, record.source), False
    elif kind == records.SERIES:
        points = records.points_of(record)
        for point in points if name in TIMED_HABITS else [max(points)]:
            at = datetime.fromtimestamp(point.at, member.zone)
            if name not in TIMED_HABITS:  # a count runs to the end of its stretch, or until it was sent
                at = min(at + timedelta(seconds=point.seconds), arrived.astimezone(member.zone))
            yield Moment(name, at, point.value, record.source), name in TIMED_HABITS and point.value > 0
    elif kind == records.DAILY and record.source != OWN:
        # A total is as fresh as its upload, and says nothing of the time after its date.
        ended = datetime.combine(record.date + ONE_DAY, datetime.min.time(), member.zone)
        for name, value in records.values_of(record).items():
            yield Moment(name, min(arrived.astimezone(member.zone), ended), value, record.source), False


def _repeats(moment: Moment, entries: list[Moment]) -> bool:
    """Two sources' entries that are close in time are of one thing."""
    return any(
        (entry.metric == moment.metric and entry.source != moment.source)
        and abs((entry.at - moment.at).total_seconds()) <= SAME_DRINK
        for entry in entries
    )
