"""Samsung Health's download of personal data: one CSV file for each kind."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import date

from devices.events import Daily, Event, Workout, none_recorded
from devices.reading.row_events import readings, workouts
from devices.reading.source import Context, File, Source
from devices.reading.table import Table
from devices.reading.workout_facts import amounts
from devices.sources.samsung_health.files import column, kind_of, local_times, tables
from devices.sources.samsung_health.sleep import read_sleeps, read_stages

MERGED = -2  # the `source_type` of Samsung's own total of all devices
SPORTS = {1001: "Walk", 1002: "Run"}


def read(files: Sequence[File], context: Context) -> Iterator[Event]:
    unread = defaultdict(list)
    for file in files:
        unread[kind_of(file)].append(file)

    def take(*kinds: str) -> Iterator[Table]:
        return tables([file for kind in kinds for file in unread.pop(kind, ())], context)

    if "sleep_stage" in unread and "sleep" not in unread:
        context.report.note("Sleep stages need the file com.samsung.shealth.sleep too. Upload both together.")
    stages = read_stages(take("sleep_stage"))
    for table in take("sleep"):
        yield from read_sleeps(table, stages)
    steps = _steps(take("step_daily_trend", "tracker.pedometer_day_summary"))
    yield from (Daily(day, {"steps": count}) for day, count in steps.items())
    done = [workout for table in take("exercise") for workout in _workouts(table)]
    yield from done
    yield from none_recorded("exercise_minutes", steps, {workout.start.date() for workout in done})
    for table in take("weight"):
        weights = column(table, "weight").values("weight_kg", zero_is_missing=True)
        yield from readings(local_times(table, "start_time"), weight_kg=weights)
    if unread:
        kinds = ", ".join(kind[:40] for kind in sorted(unread)[:3]) + ", …" * (len(unread) > 3)
        context.report.note(f"Passed over Samsung Health data that Cairn does not use ({kinds}).")


def _steps(tables: Iterable[Table]) -> dict[date, float]:
    """Samsung's total, or else the device that counted most. `day_time` is the local date, as if in UTC."""
    best: dict[date, tuple[bool, float]] = {}
    for table in tables:
        counts = column(table, "step_count" if table.has("step_count") else "count").values("steps")
        types = column(table, "source_type").numbers(low=-(10**6), high=10**6)
        for day, kind, count in zip(column(table, "day_time").dates(), types, counts, strict=True):
            if day and count:
                best[day] = max((kind == MERGED, count), best.get(day, (False, 0)))
    return {day: count for day, (_, count) in best.items()}


def _workouts(table: Table) -> Iterator[Workout]:
    sports = [SPORTS.get(int(code or 0), "") for code in column(table, "exercise_type").numbers(high=10**6)]
    minutes = column(table, "duration").minutes("ms")
    return workouts(
        table,
        local_times(table, "start_time"),
        local_times(table, "end_time"),
        sports,
        minutes,
        metres=amounts(column(table, "distance")),
        heart_rate=amounts(column(table, "mean_heart_rate")),
    )


SOURCE = Source(
    name="samsung_health",
    label="Samsung Health",
    how_to="In the app, open Settings, then Download personal data. It makes a folder under Download, "
    "Samsung Health. Choose all the CSV files in it, and upload them. Its other folders are not needed.",
    rank=38,
    metrics=frozenset(
        {"bedtime", "wake_time", "sleep_minutes", "in_bed_minutes", "awake_minutes", "awakenings"}
        | {"deep_minutes", "rem_minutes", "sleep_efficiency_pct", "sleep_quality_pct", "nap_minutes"}
        | {"steps", "exercise_minutes", "weight_kg"}
    ),
    claims=lambda file: bool(kind_of(file)),
    read=read,
)
