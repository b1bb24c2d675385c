"""Health Connect's own export: a zip that holds its SQLite database, with every app's records.

Its routes, notes and medical records are never read.
"""

from array import array
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import UTC

from devices.clocks import ONE_DAY
from devices.events import MEAL, Daily, Event, Reading, Workout
from devices.metrics import PERIOD
from devices.reading.archive import PastLimit
from devices.reading.database import Database, is_database, open_database
from devices.reading.entries import MISSHAPEN
from devices.reading.report import Unreadable
from devices.reading.source import Context, File, Source
from devices.reading.stages import Stage, StageRecord, sleep_session
from devices.sources import hc_webhook
from devices.sources.hc_webhook.lists import STAGES, is_meal
from devices.sources.health_connect.periods import period_days
from devices.sources.health_connect.records import ACTIVITY, BODY, NUTRITION, SLEEP, VITALS, entries

MOST_SLEEPS = 300_000  # their stages are held in memory; some apps write each stage as a sleep


def claims(file: File) -> bool:
    return is_database(file) and (b"_record_table" in file.head or "health_connect" in file.name)


def read(files: Sequence[File], context: Context) -> Iterator[Event]:
    for file in files:
        with open_database(file) as database:
            if not any(name.endswith("_record_table") for name in database.tables):
                raise Unreadable("it has none of Health Connect's tables")
            for reader in (_steps, _sleeps, _workouts, _resting_hr, _hrv, _weights, _meals, period_days):
                try:
                    yield from reader(database, context)
                except PastLimit:
                    raise
                except Unreadable as fault:  # the other tables may be whole
                    context.report.skip("A part of a file could not be read", f"{file.name}: {fault}")


def _steps(database: Database, context: Context) -> Iterator[Event]:
    for start, _, seconds, app, count in entries(database, context, "steps_record_table", ACTIVITY, "count"):
        yield Reading("steps", start, count or 0, app, seconds)


def _sleeps(database: Database, context: Context) -> Iterator[Event]:
    stages: defaultdict[float, array[int]] = defaultdict(lambda: array("q"))  # flat, to keep them small
    spoilt = set()
    columns = ("parent_key", "stage_start_time", "stage_end_time", "stage_type")
    for parent, first, last, code in database.rows("sleep_stages_table", *columns):
        try:
            stage = array("q", (int(first) // 1000, int(last) // 1000, STAGES[str(code)].value))
            stages[float(parent)] += stage
        except MISSHAPEN:
            spoilt.add(str(parent))
        if len(stages) + len(spoilt) > MOST_SLEEPS:
            raise PastLimit(f"{database.file.name} has over {MOST_SLEEPS:,} sleeps, the limit.")
    for start, end, _, app, row in entries(database, context, "sleep_session_record_table", SLEEP, "row_id"):
        if f"{row:.0f}" in spoilt:
            context.report.skip("A night has a stage that cannot be read", f"{start:%Y-%m-%d %H:%M}")
            continue
        begin, finish = int(start.timestamp()), int(end.timestamp())
        run = [
            StageRecord(max(first, begin), min(last, finish), Stage(code), None)
            for first, last, code in zip(*[iter(stages.pop(row or 0, ()))] * 3, strict=True)
        ]
        for sleep in sleep_session(begin, finish, run, app, start.tzinfo or UTC):
            yield replace(sleep, end=sleep.end.astimezone(end.tzinfo))


def _workouts(database: Database, context: Context) -> Iterator[Event]:
    for start, end, seconds, app, _ in entries(database, context, "exercise_session_record_table", ACTIVITY):
        yield Workout(start, end, seconds / 60, device=app)


def _resting_hr(database: Database, context: Context) -> Iterator[Event]:
    """The figure of a day comes from its morning."""
    table = "resting_heart_rate_record_table"
    for at, _, _, app, bpm in entries(database, context, table, VITALS, "beats_per_minute", span=False):
        yield Daily(at.date() - ONE_DAY, {"resting_hr": bpm or 0}, app)


def _hrv(database: Database, context: Context) -> Iterator[Event]:
    table, column = "heart_rate_variability_rmssd_record_table", "heart_rate_variability_millis"
    for at, _, _, app, rmssd in entries(database, context, table, VITALS, column, span=False):
        yield Reading("hrv_ms", at, rmssd or 0, app)


def _weights(database: Database, context: Context) -> Iterator[Event]:
    for at, _, _, app, grams in entries(database, context, "weight_record_table", BODY, "weight", span=False):
        yield Reading("weight_kg", at, (grams or 0) / 1000, app)


def _meals(database: Database, context: Context) -> Iterator[Event]:
    """Energy is in small calories."""
    for at, _, seconds, app, energy in entries(
        database, context, "nutrition_record_table", NUTRITION, "energy"
    ):
        if is_meal(at, seconds, None if energy is None else energy / 1000):
            yield Reading(MEAL, at, 1, app)


SOURCE = Source(
    name="health_connect",
    label="Health Connect",
    how_to="In Android's settings, open Health Connect, then Backup and restore, and schedule an export. "
    "When it has run, upload the zip from where you had it saved.",
    rank=hc_webhook.SOURCE.rank + 1,  # an export stops in the middle of its last day, and pushes go on
    metrics=hc_webhook.SOURCE.metrics | {PERIOD},
    claims=claims,
    read=read,
)
