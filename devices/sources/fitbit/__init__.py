"""Fitbit: a Google Takeout or an older account export, and the dashboard's CSV."""

from collections.abc import Iterator, Sequence

from devices.events import Daily, Event, Reading, Sleep, Workout, none_recorded
from devices.reading.source import Context, File, Source
from devices.sources.fitbit import cycle, dashboard, logs, tables


def claims(file: File) -> bool:
    return logs.claims(file) or tables.claims(file) or dashboard.claims(file) or cycle.LAYOUTS.claims(file)


def read(files: Sequence[File], context: Context) -> Iterator[Event]:
    worn, exercised, slept = set(), set(), set()
    for event in _events(files, context):
        yield event
        if isinstance(event, Workout):
            exercised.add(event.start.date())
        elif isinstance(event, Sleep):
            slept.add(event.end.date())
        elif isinstance(event, Reading) and event.metric == "steps":
            worn.add(event.at.date())
        elif isinstance(event, Daily) and "steps" in event.values:
            worn.add(event.date)
    yield from none_recorded("exercise_minutes", worn, exercised)
    yield from none_recorded("nap_minutes", worn & slept, slept)  # a tracker detects naps by itself


def _events(files: Sequence[File], context: Context) -> Iterator[Event]:
    takeout = logs.Takeout(context, tables.sleep_scores(files, context))
    for file in filter(logs.claims, files):
        yield from takeout.read(file)
    for file in files:
        if tables.claims(file):
            yield from tables.read(file, context, takeout)
        elif dashboard.claims(file):
            yield from dashboard.read(file, context)
    yield from cycle.LAYOUTS.read(files, context)


SOURCE = Source(
    name="fitbit",
    label="Fitbit",
    how_to="At takeout.google.com, select only Fitbit (or Google Health) and create an export. "
    "Upload the zip as it is. A CSV file from the old Fitbit dashboard works too.",
    rank=30,
    metrics=frozenset(
        {"steps", "steps_morning", "steps_afternoon", "steps_evening", "floors", "weight_kg"}
        | {"exercise_minutes", "late_exercise_minutes", "resting_hr", "hrv_ms"}
        | {"bedtime", "wake_time", "sleep_minutes", "in_bed_minutes", "awake_minutes", "awakenings"}
        | {"sleep_latency_minutes", "deep_minutes", "rem_minutes", "sleep_efficiency_pct"}
        | {"sleep_quality_pct", "nap_minutes", "time_awake_minutes"}
        | {"period", "hormonal_contraception"}
    ),
    claims=claims,
    read=read,
)
