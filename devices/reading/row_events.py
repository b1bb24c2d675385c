"""The rows of a table as events, given the columns that hold their times and values."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import date, datetime, time

from devices.clocks import minutes_between
from devices.events import Daily, Event, Reading, Sleep, Workout, none_recorded
from devices.reading.table import Table
from devices.reading.workout_facts import by_workout

Moments = Sequence[datetime | None]
RowValues = Iterable[dict[str, float]]


def spans(table: Table, starts: Moments, ends: Moments) -> Iterator[tuple[int, datetime, datetime]]:
    for index, (start, end) in enumerate(zip(starts, ends, strict=True)):
        if start and end:
            if start.time() == end.time() == time():
                table.skip(index, "The start and end have lost their time of day", f"{start:%Y-%m-%d}")
            elif 0 < minutes_between(start, end) <= 24 * 60:
                yield index, start, end
            else:
                times = f"{start:%Y-%m-%d %H:%M} to {end:%Y-%m-%d %H:%M}"
                table.skip(index, "The end is not within a day after the start", times)


def sleeps(table: Table, starts: Moments, ends: Moments, values: RowValues) -> Iterator[Sleep]:
    """A row with no time asleep or in bed is a filler, whatever its times say."""
    rows = list(values)
    for index, start, end in spans(table, starts, ends):
        found = rows[index]
        if not (found.get("sleep_minutes") or found.get("in_bed_minutes")):
            table.skip(index, "No sleep was recorded in the session", f"{start:%Y-%m-%d %H:%M}")
            continue
        if not (found.get("deep_minutes") or found.get("rem_minutes")):  # stages were not measured
            found = {
                name: value for name, value in found.items() if name not in ("deep_minutes", "rem_minutes")
            }
        yield Sleep(start, end, found)


def workouts(
    table: Table,
    starts: Moments,
    ends: Moments,
    sports: Sequence[str],
    minutes: Sequence[float | None] = (),
    **facts: Sequence[float | None],
) -> Iterator[Workout]:
    """Without its own `minutes`, a workout is active from start to end. `facts` are its other fields."""
    known = by_workout(**facts) if facts else [{}] * len(table)
    for index, start, end in spans(table, starts, ends):
        active = minutes[index] if minutes else None
        length = minutes_between(start, end) if active is None else active
        yield Workout(start, end, length, sports[index], **known[index])


def dailies(dates: Sequence[date | None], values: RowValues) -> Iterator[Daily]:
    return (Daily(day, found) for day, found in zip(dates, values, strict=True) if day and found)


def readings(moments: Moments, **columns: Sequence[float | None]) -> Iterator[Reading]:
    for name, values in columns.items():
        for at, value in zip(moments, values, strict=True):
            if at and value is not None:
                yield Reading(name, at, value)


def with_rest_days(events: Iterable[Event]) -> Iterator[Event]:
    """The events, and then no exercise on the days that have a total of steps and no workout."""
    worn, trained = set(), set()
    for event in events:
        yield event
        if isinstance(event, Workout):
            trained.add(event.start.date())
        elif isinstance(event, Daily) and "steps" in event.values:
            worn.add(event.date)
    yield from none_recorded("exercise_minutes", sorted(worn), trained)
