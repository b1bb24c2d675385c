"""Health Auto Export, an iPhone app that posts what Apple Health holds."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from devices.events import Event, Workout
from devices.reading.entries import JsonObject, each, is_json_with, list_in
from devices.reading.pushes import PhoneApp
from devices.reading.report import Unreadable
from devices.reading.source import Context, File, Source
from devices.reading.workout_facts import metres, number
from devices.sources import apple_health
from devices.sources.health_auto_export import table
from devices.sources.health_auto_export.points import local_time
from devices.sources.health_auto_export.quantities import TYPES, read_quantities
from devices.sources.health_auto_export.sleep import Complete, read_sleep

_OPENING = re.compile(rb'\{\s*"data"\s*:\s*\{')


def claims(file: File) -> bool:
    return _is_json(file) or table.claims(file)


def _is_json(file: File) -> bool:
    holds_lists = is_json_with(file, "metrics") or is_json_with(file, "workouts")
    return holds_lists and bool(_OPENING.search(file.head[:100]))


def read(
    body: Mapping[str, Any], context: Context, complete: Complete = lambda stretches: stretches
) -> Iterator[Event]:
    if not isinstance(data := body.get("data"), Mapping):
        raise Unreadable('This is not from Health Auto Export: it has no "data" object.')
    for series in list_in(data, "metrics"):
        if not isinstance(series, Mapping) or not isinstance(series.get("name"), str):
            raise Unreadable('Each of "metrics" must be an object with a "name".')
        name, unit = series["name"].strip(), str(series.get("units", "")).strip()
        points = list_in(series, "data")
        if name == "sleep_analysis":
            yield from read_sleep(points, unit, context, complete)
        elif name in TYPES:
            yield from read_quantities(name, points, unit, context)

    def workout(entry: JsonObject) -> Iterator[Workout]:
        start, end = (local_time(entry[edge], context.timezone) for edge in ("start", "end"))
        seconds = entry.get("duration") or end.timestamp() - start.timestamp()  # version 1 has no duration
        distance, rate = (
            field if isinstance(field := entry.get(name), Mapping) else {}
            for name in ("distance", "avgHeartRate")
        )
        yield Workout(
            start,
            end,
            float(seconds) / 60,
            str(entry.get("name", "")),
            metres=metres(distance.get("qty"), distance.get("units")),
            heart_rate=number(rate.get("qty")),
        )

    yield from each("workouts", list_in(data, "workouts"), workout, context.report)


def read_files(files: Sequence[File], context: Context) -> Iterator[Event]:
    for file in files:
        yield from APP.read_files([file], context) if _is_json(file) else table.read(file, context)


APP = PhoneApp(
    source="health_auto_export",
    phone="iPhone",
    read=read,
    refused_headers={
        ("automation-aggregation", period): f"Totals by {period} cannot be split into days. Group by minute."
        for period in ("week", "month", "year")
    },
)
SOURCE = Source(
    name=APP.source,
    label="Health Auto Export",
    how_to="Export as JSON, grouped by minute, and upload the file. Its CSV works too, but has no bedtimes. "
    "The app can also send your data by itself: see Live connections.",
    rank=apple_health.SOURCE.rank - 1,  # an export stops in the middle of its last day, and this goes on
    metrics=apple_health.SOURCE.metrics - {"period", "hormonal_contraception", "eaten_kcal"},
    claims=claims,
    read=read_files,
)
