"""The CSV files of a Takeout. Most are second copies of the JSON files, and only fill what those lack."""

from collections.abc import Collection, Iterator, Sequence
from datetime import UTC, date, timedelta, tzinfo

from devices.events import PHONE, Daily, Event, Reading, Sleep, Workout
from devices.reading.dates import utc_offset
from devices.reading.header import HeaderTest, having
from devices.reading.numbers import number
from devices.reading.source import Context, File
from devices.reading.table import Table, by_row, has_table, read_tables
from devices.sources.fitbit.logs import TRACKER, Takeout
from devices.sources.fitbit.sleep_clock import SleepRow, placed

COPY = "copy"
EDGES = ("start", "end")
SCORES = having("sleep_log_entry_id", "overall_score")
SLEEPS = having("sleep_id", "minutes_asleep", "sleep_start", "sleep_end")
EXERCISES = having("exercise_id", "exercise_start", "exercise_end")
HRV = having("timestamp", "rmssd", "nremhr")
HRV_COPY = having("timestamp", "average heart rate variability milliseconds")
WEIGHT = having("timestamp", "weight grams")
# Other files have these columns too, so their names must fit as well.
STEPS = having("timestamp", "steps")
RESTING_HR = having("timestamp", "beats per minute")


def claims(file: File) -> bool:
    return _header(file) is not None


def _header(file: File) -> HeaderTest | None:
    headers = [SCORES, SLEEPS, EXERCISES, HRV, HRV_COPY, WEIGHT]
    name = file.name.rpartition("/")[2]
    if name.startswith("steps_") and "_GoogleData/" in file.name:
        headers.append(STEPS)
    elif name.startswith("daily_resting_heart_rate"):
        headers.append(RESTING_HR)
    return next((header for header in headers if has_table(file, header)), None)


def sleep_scores(files: Sequence[File], context: Context) -> dict[str, float]:
    """By the id of the sleep log."""
    scores: dict[str, float] = {}
    for file in files:
        for table in read_tables(file, context, SCORES) if has_table(file, SCORES) else ():
            found = table.column("overall_score").values("sleep_quality_pct", zero_is_missing=True)
            ids = table.column("sleep_log_entry_id").texts
            scores |= {log: score for log, score in zip(ids, found, strict=True) if score}
    return scores


def read(file: File, context: Context, takeout: Takeout) -> Iterator[Event]:
    header, zone = _header(file), context.timezone
    if not header or header is SCORES:
        return
    for table in read_tables(file, context, header, in_parts=header is STEPS):
        if header is SLEEPS:
            yield from _sleeps(table, zone, takeout)
        elif header is EXERCISES:
            yield from _exercises(table, zone)
        elif header is STEPS:
            yield from _steps(table, zone, takeout.counted)
        elif header is WEIGHT:
            yield from _weights(table)
        elif header is HRV:
            yield from _mornings(table, "rmssd", "hrv_ms", TRACKER)
        elif header is HRV_COPY:
            yield from _mornings(table, "average heart rate variability milliseconds", "hrv_ms", COPY)
        else:
            yield from _mornings(table, "beats per minute", "resting_hr", COPY)


def _mornings(table: Table, column: str, name: str, device: str) -> Iterator[Event]:
    values = table.column(column).values(name, zero_is_missing=True)
    for morning, value in zip(table.column("timestamp").dates(), values, strict=True):
        if morning and value:
            yield Daily(morning - timedelta(days=1), {name: value}, device)


def _steps(table: Table, zone: tzinfo, counted: Collection[date]) -> Iterator[Event]:
    times, counts = table.column("timestamp").moments(UTC), table.column("steps").values("steps")
    for at, steps, origin in zip(times, counts, table.column("data source").texts, strict=True):
        if at and steps and at.astimezone(UTC).date() not in counted:
            on_phone = any(word in origin for word in ("Phone", "Health", "MobileTrack"))
            yield Reading("steps", at.astimezone(zone), steps, PHONE + origin if on_phone else TRACKER)


def _weights(table: Table) -> Iterator[Event]:
    grams = (number(text, ".") for text in table.column("weight grams").texts)
    for at, weight in zip(table.column("timestamp").utc_moments(), grams, strict=True):
        if at and weight:
            yield Reading("weight_kg", at, weight / 1000, COPY)


def _sleeps(table: Table, zone: tzinfo, takeout: Takeout) -> Iterator[Event]:
    starts, ends = (table.column(name).moments(UTC) for name in ("sleep_start", "sleep_end"))
    offsets = [[_own_zone(text) for text in table.column(f"{edge}_utc_offset").texts] for edge in EDGES]
    saved = table.column("sleep_last_updated", "sleep_created").moments(UTC, required=False)
    rows = by_row(
        sleep_minutes=table.column("minutes_asleep").values("sleep_minutes", "min", zero_is_missing=True),
        in_bed_minutes=table.column("minutes_in_sleep_period").values("in_bed_minutes", "min"),
        awake_minutes=table.column("minutes_awake").values("awake_minutes", "min"),
    )
    found = [
        SleepRow(start, end, first, last, at, values)
        for start, end, first, last, at, values in zip(starts, ends, *offsets, saved, rows, strict=True)
        if start and end and "sleep_minutes" in values
    ]
    marked_z = any(text.upper().endswith("Z") for text in table.column("sleep_end").texts)
    newer = marked_z or table.has("algorithm_version")
    for row, start, end in placed(found, zone, takeout.slept, newer_layout=newer):
        yield Sleep(start, end, row.values, COPY)


def _own_zone(text: str) -> tzinfo | None:
    """An offset of zero is also written where Fitbit does not know it."""
    own = utc_offset(text)
    return own if own and own.utcoffset(None) else None


def _exercises(table: Table, zone: tzinfo) -> Iterator[Event]:
    starts, ends = (table.column(name).moments(UTC) for name in ("exercise_start", "exercise_end"))
    texts = (table.column(name).texts for name in ("utc_offset", "activity_name", "deletion_reason"))
    for start, end, offset, sport, deleted in zip(starts, ends, *texts, strict=True):
        if start and end and deleted in ("", "UNSPECIFIED"):
            there, minutes = _own_zone(offset) or zone, (end - start).total_seconds() / 60
            yield Workout(start.astimezone(there), end.astimezone(there), minutes, sport, COPY)
