"""One list for each type of record. Times are UTC and no zone is sent, so the member's is used."""

from collections.abc import Iterator, Mapping
from datetime import UTC, datetime, time, timedelta, tzinfo
from functools import partial
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from devices.clocks import after
from devices.events import MEAL, TOTAL_SECONDS, Daily, Event, Reading, Readings, Workout
from devices.reading.entries import BadEntry, JsonObject, each, in_batches, list_in
from devices.reading.periods import period_between, period_days
from devices.reading.report import Unreadable
from devices.reading.source import Context
from devices.reading.stages import Stage, StageRecord, sleep_session
from devices.reading.stamps import offsets_in_zone, stamp, utc_moments
from devices.reading.workout_facts import number
from devices.records import grouped
from devices.sources.apple_health.samples import MEAL_KCAL
from devices.sources.hc_webhook.window import whole_days

# Health Connect's exercise types that have a distance in Cairn.
SPORTS = {"56": "Run", "57": "Treadmill run", "8": "Ride", "9": "Indoor ride", "79": "Walk", "37": "Hike"}
LONGEST_SECONDS = 25 * 3600  # the day on which the clocks go back
# Health Connect's numbers, and the names that some versions send.
_NAMES = {
    Stage.AWAKE: ("1", "3", "7", "awake", "out_of_bed", "awake_in_bed"),
    Stage.ASLEEP: ("0", "2", "unknown", "sleeping"),
    Stage.CORE: ("4", "light"),
    Stage.DEEP: ("5", "deep"),
    Stage.REM: ("6", "rem"),
}
STAGES = {name: stage for stage, names in _NAMES.items() for name in names}


def read(body: Mapping[str, Any], context: Context) -> Iterator[Event]:
    if not body.keys() & {"timestamp", "steps", *READERS}:
        raise Unreadable('This is not from HC Webhook: it has no "timestamp" and none of its lists.')
    if body.get("test"):
        context.report.note("The app's test arrived. Its made-up data was not stored.")
        return
    zone, report = context.timezone, context.report
    batches = in_batches("steps", list_in(body, "steps"), partial(_steps, zone=zone), report)
    yield from whole_days(chain.from_iterable(batches), body.get("timestamp"), report)
    for name, reader in READERS.items():
        yield from each(name, list_in(body, name), partial(reader, zone=zone), report)


def _steps(records: list[JsonObject], zone: tzinfo) -> list[Readings]:
    at, seconds = _intervals(records)
    counts = [float(record["count"]) for record in records]
    points = np.column_stack((at, seconds, counts, offsets_in_zone(at, zone)))
    devices = _devices(records)
    apps = {app: number for number, app in enumerate(dict.fromkeys(devices))}
    numbers = np.fromiter(map(apps.get, devices), float)
    return [
        Readings("steps", rows, app) for app, (_, rows) in zip(apps, grouped(points, numbers), strict=True)
    ]


def _sleep(record: JsonObject, zone: tzinfo) -> Iterator[Event]:
    end = int(_time(record["session_end_time"], zone).timestamp())
    stretches = []
    for part in record.get("stages") or ():
        if not (stage := STAGES.get(name := str(part["stage"]).lower())):
            raise BadEntry(f"Left out a night with the stage {name[:30]!r}, which Cairn does not know")
        first, last = (int(_time(part[edge], zone).timestamp()) for edge in ("start_time", "end_time"))
        stretches.append(StageRecord(first, last, stage, None))
    yield from sleep_session(end - int(record["duration_seconds"]), end, stretches, _device(record), zone)


def _exercise(record: JsonObject, zone: tzinfo) -> Iterator[Event]:
    start, seconds = _interval(record, zone)
    minutes = float(record.get("duration_seconds") or seconds) / 60
    yield Workout(
        start,
        after(start, seconds),
        minutes,
        SPORTS.get(str(record.get("type")), ""),
        device=_device(record),
        metres=number(record.get("distance_meters")),
    )


def _resting_hr(record: JsonObject, zone: tzinfo) -> Iterator[Event]:
    """The figure of a day comes from its morning."""
    night = _time(record["time"], zone).date() - timedelta(days=1)
    yield Daily(night, {"resting_hr": float(record["bpm"])}, _device(record))


def _hrv(record: JsonObject, zone: tzinfo) -> Iterator[Event]:
    value = record["avg" if "avg" in record else "rmssd_millis"]
    yield Reading("hrv_ms", _time(record["time"], zone), float(value), _device(record))


def _weight(record: JsonObject, zone: tzinfo) -> Iterator[Event]:
    yield Reading("weight_kg", _time(record["time"], zone), float(record["kilograms"]), _device(record))


def _meal(record: JsonObject, zone: tzinfo) -> Iterator[Event]:
    (start, seconds), kcal = _interval(record, zone), record.get("calories")
    if is_meal(start, seconds, None if kcal is None else float(kcal)):
        yield Reading(MEAL, start, 1, _device(record))


def _period(record: JsonObject, zone: tzinfo) -> Iterator[Event]:
    yield from period_between(_time(record["start_time"], zone), _time(record["end_time"], zone))


def _flow(record: JsonObject, zone: tzinfo) -> Iterator[Event]:
    day = _time(record["time"], zone).date()
    yield from period_days(day, day)


def is_meal(start: datetime, seconds: int, kcal: float | None) -> bool:
    is_days_total = start.time() == time() or seconds >= TOTAL_SECONDS
    return not is_days_total and (kcal is None or kcal >= MEAL_KCAL)


def _time(text: str, zone: tzinfo) -> datetime:
    return stamp(text, UTC).astimezone(zone)


def _interval(record: JsonObject, zone: tzinfo) -> tuple[datetime, int]:
    _, (seconds,) = _intervals([record])
    return _time(record["start_time"], zone), int(seconds)


def _intervals(records: list[JsonObject]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """When each starts and how long it lasts, in whole seconds."""
    texts = [[record[edge] for record in records] for edge in ("start_time", "end_time")]
    distinct = {*chain(*texts)}  # most ends are starts too
    moments = dict(zip(distinct, utc_moments(distinct), strict=True))
    starts, ends = (np.trunc(np.fromiter(map(moments.get, edge), float)) for edge in texts)
    seconds = ends - starts
    if seconds.min() < 0 or seconds.max() > LONGEST_SECONDS:
        raise BadEntry("A record ends before it starts, or more than a day after")
    return starts, seconds


def _device(record: JsonObject) -> str:
    return _devices([record])[0]


def _devices(records: list[JsonObject]) -> list[str]:
    return [str(about.get("data_origin") or "") if (about := one.get("metadata")) else "" for one in records]


READERS = {
    "sleep": _sleep,
    "exercise": _exercise,
    "resting_heart_rate": _resting_hr,
    "heart_rate_variability": _hrv,
    "weight": _weight,
    "nutrition": _meal,
    "menstruation_period": _period,
    "menstruation_flow": _flow,
}
