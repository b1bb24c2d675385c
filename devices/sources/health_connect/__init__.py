"""Health Connect's export: a SQLite database of every app's records. Routes and notes are never read."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import UTC
from math import isnan

from devices.clocks import ONE_DAY
from devices.events import MEAL, Daily, Event, Reading, Workout
from devices.metrics import PERIOD
from devices.reading.database import Database, is_database, open_database
from devices.reading.entries import MISSHAPEN
from devices.reading.periods import period_between
from devices.reading.report import Unreadable
from devices.reading.source import Context, File, Source
from devices.reading.stages import StagesBySleep, sleep_session
from devices.sources import hc_webhook
from devices.sources.hc_webhook.lists import STAGES, is_meal
from devices.sources.health_connect.records import RowReader, SpanRow, events

READERS: dict[str, RowReader] = {
    "steps": lambda row: [Reading("steps", row.start, row.value, row.app, row.seconds)],
    "exercise_session": lambda row: [Workout(row.start, row.end, row.seconds / 60, device=row.app)],
    "resting_heart_rate": lambda row: [Daily(row.start.date() - ONE_DAY, {"resting_hr": row.value}, row.app)],
    "heart_rate_variability_rmssd": lambda row: [Reading("hrv_ms", row.start, row.value, row.app)],
    "weight": lambda row: [Reading("weight_kg", row.start, row.value / 1000, row.app)],  # from grams
    "nutrition": lambda row: [Reading(MEAL, row.start, 1, row.app)] if _is_meal(row) else [],
    "menstruation_period": lambda row: period_between(row.start, row.end),
    "menstruation_flow": lambda row: [Daily(row.start.date(), {PERIOD: 1})],
}


def read(files: Sequence[File], context: Context) -> Iterator[Event]:
    for file in files:
        with open_database(file) as database:
            if not any(name.endswith("_record_table") for name in database.tables):
                raise Unreadable("it has none of Health Connect's tables")
            others = (events(database, context, kind, reader) for kind, reader in READERS.items())
            yield from database.whole_parts([_sleeps(database, context), *others], context.report)


def _is_meal(row: SpanRow) -> bool:
    return is_meal(row.start, row.seconds, None if isnan(row.value) else row.value / 1000)  # small calories


def _sleeps(database: Database, context: Context) -> Iterator[Event]:
    stages, spoilt = StagesBySleep(), set()
    columns = ("parent_key", "stage_start_time", "stage_end_time", "stage_type")
    for parent, first, last, code in database.rows("sleep_stages_table", *columns):
        try:
            stages.add(float(parent), int(first) // 1000, int(last) // 1000, STAGES[str(code)])
        except MISSHAPEN:
            spoilt.add(str(parent))

    def session(row: SpanRow) -> Iterator[Event]:
        if f"{row.value:.0f}" in spoilt:
            context.report.skip("A night has a stage that cannot be read", f"{row.start:%Y-%m-%d %H:%M}")
            return
        span = int(row.start.timestamp()), int(row.end.timestamp())
        for sleep in sleep_session(*span, stages.within(row.value, *span), row.app, row.start.tzinfo or UTC):
            yield replace(sleep, end=sleep.end.astimezone(row.end.tzinfo))

    yield from events(database, context, "sleep_session", session)


SOURCE = Source(
    name="health_connect",
    label="Health Connect",
    how_to="In Android's settings, open Health Connect, then Backup and restore, and schedule an export. "
    "When it has run, upload the zip from where you had it saved.",
    rank=hc_webhook.SOURCE.rank + 1,  # an export stops in the middle of its last day, and pushes go on
    metrics=hc_webhook.SOURCE.metrics | {PERIOD},
    claims=lambda file: is_database(file, of=(b"_record_table", b"health_connect")),
    read=read,
)
