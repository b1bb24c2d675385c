"""Zepp, Zepp Life and Mi Fit, the apps of Amazfit watches and Mi Bands. A folder for each kind of data."""

import re
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime

from devices.clocks import after, clock_of
from devices.events import Event, Reading
from devices.reading.header import having
from devices.reading.layouts import Layouts
from devices.reading.row_events import dailies, readings, workouts
from devices.reading.source import Context, File, Source
from devices.reading.table import Table, by_row, has_table, read_tables
from devices.reading.workout_facts import amounts
from devices.sources.zepp.sleep import SLEEP, read_sleep, with_naps_in_one_cell

MINUTES = having("date", "time", "steps")  # anyone's table may be headed so, and only its name tells
_NAMED = re.compile(
    r"(?:^|/)(ACTIVITY_MINUTE|ACTIVITY_STAGE|SLEEP_MINUTE|HEARTRATE(?:_AUTO)?|HEALTH_DATA|USER)_\d{10}"
)
_MI_FITNESS = having("Uid", "Sid", "Key", "Time", "Value")


def _days(table: Table, context: Context) -> Iterator[Event]:
    steps = table.column("steps").values("steps", zero_is_missing=True)
    return dailies(table.column("date").dates(), by_row(steps=steps))


def _minutes(table: Table, context: Context) -> Iterator[Event]:
    clocks = table.column("time").values("bedtime").map(lambda at: None if at is None else clock_of(at))
    counts = table.column("steps").values("steps")
    for day, clock, steps in zip(table.column("date").dates(), clocks, counts, strict=True):
        if day and clock and steps:
            yield Reading("steps", datetime.combine(day, clock, context.timezone), steps, seconds=60)


def _workouts(table: Table, context: Context) -> Iterator[Event]:
    starts = [at and at.astimezone(context.timezone) for at in table.column("startTime").moments(UTC)]
    minutes = table.column("sportTime(s)", "sportTime").minutes("s")
    ends = [start and after(start, 60 * (active or 0)) for start, active in zip(starts, minutes, strict=True)]
    return workouts(table, starts, ends, [""] * len(table), metres=amounts(table.column("distance(m)")))


def _weights(table: Table, context: Context) -> Iterator[Event]:
    if len(set(table.column("height").numbers(high=1000)) - {None, 0}) > 1:
        context.report.note(
            f"{table.origin.name} was not read: its weighings are of people of several heights."
        )
        return
    times = [at and at.astimezone(context.timezone) for at in table.column("time", "timestamp").moments(UTC)]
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


def claims(file: File) -> bool:
    """Also the files that it has no use for, which would be taken for the member's own spreadsheets."""
    return _LAYOUTS.claims(file) or bool(_NAMED.search(file.name)) or has_table(file, _MI_FITNESS)


def read(files: Sequence[File], context: Context) -> Iterator[Event]:
    yield from _LAYOUTS.read(files, context)
    for file in files:
        if has_table(file, _MI_FITNESS):
            context.report.note(
                "Cairn does not read the newer Mi Fitness app's export. Let that app write to Health Connect "
                "or Apple Health, and upload their export."
            )
        elif "ACTIVITY_MINUTE" in file.name:
            for table in read_tables(file, context, MINUTES):
                yield from _minutes(table, context)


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
    claims=claims,
    read=read,
)
