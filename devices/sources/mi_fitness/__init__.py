"""Xiaomi's Mi Fitness. A row has its kind in `Key`, seconds since 1970 in `Time`, and JSON in `Value`.

One file has each sleep and each minute's steps, one has a report on each day, and one has the workouts.
"""

import re
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta, timezone, tzinfo

import orjson

from devices.clocks import ONE_DAY, minutes_between
from devices.events import WATCH, Daily, Event, Reading, Sleep, Workout
from devices.reading.delimited import Row
from devices.reading.entries import MISSHAPEN, JsonObject
from devices.reading.header import having
from devices.reading.layouts import Layouts
from devices.reading.row_events import with_rest_days
from devices.reading.source import Context, Source
from devices.reading.table import Table
from devices.reading.workout_facts import number

SLEEPS = ("sleep", "watch_night_sleep", "watch_daytime_sleep")
KEYS = {*SLEEPS, "steps", "resting_heart_rate", "weight"}
REPORT = "daily_report"  # its `Time` is the local date, as if in UTC
STAGES = ("sleep_deep_duration", "sleep_light_duration", "sleep_rem_duration")


def _if_used(header: Row, row: Row) -> Row:
    """Most rows are heart rates and the like."""
    return row if not KEYS.isdisjoint(row) or "category" in map(str.lower, header) else ()


def _read(table: Table, context: Context) -> Iterator[Event]:
    is_sport = table.has("Category")
    table = table.only(table.column("Tag").texts.where(lambda tag: tag in ("", REPORT)))
    texts = (table.column(name).texts for name in ("Key", "Tag", "Sid", "Value"))
    rows = zip(table.column("Time").moments(UTC), *texts, strict=True)
    for index, (at, key, tag, device, text) in enumerate(rows):
        try:
            value = orjson.loads(text.replace("\N{NO-BREAK SPACE}", " "))
            if is_sport:
                yield _workout(key, value, context.timezone)
            elif key in SLEEPS:
                yield from [*_sleeps(key, value, context.timezone, WATCH if tag else "")]
            elif at and (event := _measured(key, value, at, device, context.timezone, is_days=bool(tag))):
                yield event
        except (*MISSHAPEN, OSError):
            table.skip(index, "The value is not laid out as Mi Fitness writes it", key)


def _measured(
    key: str, value: JsonObject, at: datetime, device: str, zone: tzinfo, is_days: bool
) -> Event | None:
    if key == "resting_heart_rate":  # of the morning
        day = datetime.fromtimestamp(value.get("date_time") or at.timestamp(), UTC).date()
        return Daily(day - ONE_DAY, {"resting_hr": bpm}) if (bpm := number(value.get("bpm"))) else None
    if key == "weight":
        return None if is_days else Reading("weight_kg", at.astimezone(zone), float(value["weight"]))
    if not (steps := float(value["steps"])):
        return None
    return Daily(at.date(), {"steps": steps}) if is_days else Reading(key, at.astimezone(zone), steps, device)


def _sleeps(key: str, value: JsonObject, zone: tzinfo, device: str) -> Iterator[Sleep]:
    if key == "watch_daytime_sleep" and "bedtime" not in value:
        for nap in value["items"]:
            start, end = _span(value | nap, "start_time", "end_time", zone)
            yield Sleep(start, end, {"sleep_minutes": minutes_between(start, end)}, "naps")
        return
    parts = (value.get("segment_details") or []) if device else [value]
    longest = max(parts, key=lambda part: part["wake_up_time"] - part["bedtime"], default=None)
    for part in parts:
        found = value | part if len(parts) == 1 else part
        deep, light, rem = (number(found.get(name)) or 0 for name in STAGES)
        values = {
            "sleep_minutes": deep + light + rem or number(found.get("duration")),
            "rem_minutes": rem or None,
        }
        if deep or light:
            values |= {"deep_minutes": deep, "awake_minutes": found.get("sleep_awake_duration")}
            values["awakenings"] = found.get("awake_count")
        if part is longest:
            values["sleep_quality_pct"] = number(value.get("sleep_score"))
        known = {name: float(amount) for name, amount in values.items() if amount is not None}
        yield Sleep(*_span(found, "bedtime", "wake_up_time", zone), known, device)


def _workout(sport: str, value: JsonObject, zone: tzinfo) -> Workout:
    start, end = _span(value, "start_time", "end_time", zone)
    minutes = number(value.get("duration"), 1 / 60) or minutes_between(start, end)
    metres, rate = number(value.get("distance")), number(value.get("avg_hrm"))
    return Workout(start, end, minutes, sport.replace("_", " ").capitalize(), metres=metres, heart_rate=rate)


def _span(value: JsonObject, first: str, last: str, zone: tzinfo) -> tuple[datetime, datetime]:
    """`timezone` counts quarters of an hour. Older records keep the winter's all year."""
    start, end = (datetime.fromtimestamp(int(value[name]), zone) for name in (first, last))
    if value.get("timezone") is None:
        return start, end
    own = timedelta(minutes=15 * int(value["timezone"]))
    if own in (start.utcoffset(), end.utcoffset()) or own + (start.dst() or timedelta()) == start.utcoffset():
        return start, end
    return start.astimezone(timezone(own)), end.astimezone(timezone(own))


_LAYOUTS = Layouts({having("Uid", "Sid", "Key", "Time", "Value"): _read}, mend=_if_used, in_parts=True)

SOURCE = Source(
    name="mi_fitness",
    label="Mi Fitness (Xiaomi)",
    how_to="At account.xiaomi.com, open Privacy, then Manage your data, and download Mi Fitness. The zip "
    "comes by email with a password. Unzip it, and upload the files with hlth_center in their names.",
    rank=40,
    metrics=frozenset(
        {
            "bedtime",
            "wake_time",
            "sleep_minutes",
            "awake_minutes",
            "awakenings",
            "deep_minutes",
            "rem_minutes",
        }
        | {"sleep_quality_pct", "nap_minutes", "steps", "exercise_minutes", "resting_hr", "weight_kg"}
    ),
    # Its other files would be taken for the member's own spreadsheets.
    claims=lambda file: _LAYOUTS.claims(file) or bool(re.search(r"\d_MiFitness_\w+\.csv$", file.name)),
    read=lambda files, context: with_rest_days(_LAYOUTS.read(files, context)),
)
