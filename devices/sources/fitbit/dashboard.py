"""The old dashboard's CSV: several tables in one file, each under a title."""

import re
from collections.abc import Iterator
from datetime import tzinfo
from itertools import pairwise
from math import sqrt

from devices.events import Daily, Event, Sleep
from devices.reading.header import any_of, having
from devices.reading.numbers import readings
from devices.reading.source import Context, File
from devices.reading.table import Table, by_row, has_table, read_tables
from devices.units import KILOS

BODY = having("Date", "Weight", "BMI", "Fat")
FOODS = having("Date", "Calories In")
ACTIVITIES = having("Date", "Steps", "Minutes Sedentary")
SLEEP = having("Start Time", "End Time", "Minutes Asleep")
_TITLE = re.compile(rb"^[^\w\n]*(?:Body|Foods)[^\w\n]*$", re.MULTILINE)
HEIGHTS = (1.4, 2.07)  # metres; no weight and BMI fit this in two units


def claims(file: File) -> bool:
    titled = bool(_TITLE.search(file.head))
    return has_table(file, any_of(ACTIVITIES, SLEEP)) or (titled and has_table(file, any_of(BODY, FOODS)))


def read(file: File, context: Context) -> Iterator[Event]:
    for table in read_tables(file, context, having("Date", "Steps"), section=True):
        yield from _activities(table)
    for table in read_tables(file, context, SLEEP, section=True):
        yield from _sleeps(table, context.timezone)
    for table in read_tables(file, context, BODY, section=True):
        yield from _weights(table)


def _activities(table: Table) -> Iterator[Event]:
    steps = table.column("Steps").values("steps", zero_is_missing=True)
    floors = table.column("Floors").values("floors")
    rows = by_row(steps=steps, floors=floors) if any(floors) else by_row(steps=steps)  # many count no floors
    for day, values in zip(table.column("Date").dates(), rows, strict=True):
        if day and "steps" in values:
            yield Daily(day, values)


def _sleeps(table: Table, zone: tzinfo) -> Iterator[Event]:
    starts, ends = (table.column(name).moments(zone) for name in ("Start Time", "End Time"))
    rows = by_row(
        sleep_minutes=table.column("Minutes Asleep").values("sleep_minutes", zero_is_missing=True),
        awake_minutes=table.column("Minutes Awake").values("awake_minutes"),
        awakenings=table.column("Number of Awakenings").values("awakenings"),
        in_bed_minutes=table.column("Time in Bed").values("in_bed_minutes"),
        rem_minutes=table.column("Minutes REM Sleep").values("rem_minutes"),
        deep_minutes=table.column("Minutes Deep Sleep").values("deep_minutes"),
    )
    for index, (start, end, values) in enumerate(zip(starts, ends, rows, strict=True)):
        if "sleep_minutes" not in values:
            table.skip(index, "The sleep has no time asleep")
        elif start and end:
            yield Sleep(start, end, values)


def _weights(table: Table) -> Iterator[Event]:
    """The last weight is repeated on every day, so only a change is a weighing. BMI gives away the unit."""
    weights, indexes = (map(_number, table.column(name).texts) for name in ("Weight", "BMI"))
    rows = sorted(row for row in zip(table.column("Date").dates(), weights, indexes, strict=True) if all(row))
    for (_, before, _), (day, weight, bmi) in pairwise(rows):
        fitting = [weight * k for k in KILOS.values() if HEIGHTS[0] <= sqrt(weight * k / bmi) <= HEIGHTS[1]]
        if day and weight != before and fitting:
            yield Daily(day, {"weight_kg": fitting[0]})


def _number(text: str) -> float:
    return max(0, min(readings(text).values(), default=0))
