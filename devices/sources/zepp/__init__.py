"""Zepp, Zepp Life and Mi Fit, the apps of Amazfit watches and Mi Bands. A folder for each kind of data."""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime

from devices.clocks import after
from devices.events import Event, Reading
from devices.reading.header import having
from devices.reading.layouts import Layouts
from devices.reading.row_events import dailies, readings, with_rest_days, workouts
from devices.reading.source import Context, File, Source
from devices.reading.table import Table, by_row
from devices.reading.workout_facts import amounts
from devices.sources.zepp.sleep import SLEEP, read_sleep, with_naps_in_one_cell

MINUTES = having("date", "time", "steps")
# Only their names tell these from the member's own spreadsheets.
_NAMED = re.compile(
    r"(?:^|/)(ACTIVITY_MINUTE|ACTIVITY_STAGE|SLEEP_MINUTE|HEARTRATE(?:_AUTO)?|HEALTH_DATA|USER)_\d{10}"
)


def _days(table: Table, context: Context) -> Iterator[Event]:
    steps = table.column("steps").values("steps", zero_is_missing=True)
    return dailies(table.column("date").dates(), by_row(steps=steps))


def _minutes(table: Table, context: Context) -> Iterator[Event]:
    clocks, counts = table.column("time").clocks(), table.column("steps").values("steps")
    for day, clock, steps in zip(table.column("date").dates(), clocks, counts, strict=True):
        if day and clock and steps:
            yield Reading("steps", datetime.combine(day, clock, context.timezone), steps, seconds=60)


def _workouts(table: Table, context: Context) -> Iterator[Event]:
    starts = table.column("startTime").utc_moments()
    minutes = table.column("sportTime(s)", "sportTime").minutes("s")
    ends = [start and after(start, 60 * (active or 0)) for start, active in zip(starts, minutes, strict=True)]
    metres = amounts(table.column("distance(m)", "distance"))
    return workouts(table, starts, ends, [""] * len(table), metres=metres)


def _weights(table: Table, context: Context) -> Iterator[Event]:
    if len(set(table.column("height").numbers(high=1000)) - {None, 0}) > 1:
        context.report.note(f"{table.origin.name} was not read: it weighs people of several heights.")
        return
    times = table.column("time", "timestamp").utc_moments()
    yield from readings(times, weight_kg=table.column("weight").values("weight_kg", zero_is_missing=True))


_LAYOUTS = Layouts(
    {
        SLEEP: read_sleep,
        having("date", "steps", "runDistance"): _days,
        having("type", "startTime", ("sportTime(s)", "sportTime")): _workouts,
        having(("time", "timestamp"), "weight", "fatRate", "bodyWaterRate"): _weights,
    },
    mend=with_naps_in_one_cell,
)


def read(files: Sequence[File], context: Context) -> Iterator[Event]:
    yield from with_rest_days(_LAYOUTS.read(files, context))
    yield from Layouts({MINUTES: _minutes}, in_parts=True).read(files, context)


SOURCE = Source(
    name="zepp",
    label="Zepp, Amazfit or Mi Fit",
    how_to="In the app, open Profile, Settings, then Personal information security and privacy, Exercising "
    "user rights, and Export data. The zip comes by email with a password. Unzip it, and upload the folder.",
    rank=40,
    metrics=frozenset(
        {"bedtime", "wake_time", "sleep_minutes", "awake_minutes", "deep_minutes", "rem_minutes"}
        | {"nap_minutes", "steps", "exercise_minutes", "weight_kg"}
    ),
    claims=lambda file: _LAYOUTS.claims(file) or bool(_NAMED.search(file.name)),
    read=read,
)
