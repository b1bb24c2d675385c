"""Samsung Health's download of personal data: one CSV file for each kind, which its first line names."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import date

from devices.events import Daily, Event
from devices.reading.header import having
from devices.reading.report import Unreadable
from devices.reading.row_events import readings, with_rest_days, workouts
from devices.reading.source import Context, File, Source
from devices.reading.table import Table, has_table, read_tables, top_rows
from devices.reading.workout_facts import amounts
from devices.sources.samsung_health.sleep import TIMES, local_times, read_sleeps

HEADER = having(("start_time", "day_time"))
MERGED = -2  # the `source_type` of Samsung's own total of all devices
SPORTS = {1001: "Walk", 1002: "Run", 11007: "Cycling", 13001: "Hike", 14001: "Swim"}
_KIND = re.compile(r"com\.samsung\.s?health\.([\w.]+)")


def kind_of(file: File) -> str:
    """Such as 'sleep_stage'. Empty for a file that is not Samsung's."""
    lines = (row for row, keys in top_rows(file) if len(keys) > 1 and keys[1][:1].isdigit())
    return next((match[1] for row in lines if (match := _KIND.fullmatch(row[0]))), "")


def read(files: Sequence[File], context: Context) -> Iterator[Event]:
    unread = defaultdict(list)
    for file in files:
        unread[kind_of(file)].append(file)

    def take(*kinds: str) -> Iterator[Table]:
        for file in [file for kind in kinds for file in unread.pop(kind, ())]:
            if not has_table(file, HEADER):
                raise Unreadable(f"{file.name} has no column of times under its first line.")
            yield from read_tables(file, context, HEADER, in_parts=True)

    if unread.keys() & {"sleep_stage", "sleep_combined"} and "sleep" not in unread:
        context.report.note(
            "Samsung's sleep needs the file com.samsung.shealth.sleep too. Upload them together."
        )
    yield from read_sleeps(take("sleep"), take("sleep_stage"), take("sleep_combined"))
    yield from _steps(take("step_daily_trend", "tracker.pedometer_day_summary", "activity.day_summary"))
    for table in take("exercise"):
        sports = [SPORTS.get(int(code or 0), "") for code in table.column("exercise_type").numbers(high=1e6)]
        starts, ends = (local_times(table, name) for name in TIMES)
        minutes = table.column("duration").minutes("ms")
        metres, rates = (amounts(table.column(name)) for name in ("distance", "mean_heart_rate"))
        yield from workouts(table, starts, ends, sports, minutes, metres=metres, heart_rate=rates)
    for table in take("weight"):
        weights = table.column("weight").values("weight_kg", zero_is_missing=True)
        yield from readings(local_times(table, "start_time"), weight_kg=weights)
    if unread:
        kinds = ", ".join(kind[:40] for kind in sorted(unread)[:3]) + (", …" if len(unread) > 3 else "")
        context.report.note(f"Passed over Samsung Health data that Cairn does not use ({kinds}).")


def _steps(tables: Iterable[Table]) -> Iterator[Daily]:
    """Samsung's total, or else the device that counted most. `day_time` is the local date, as if in UTC."""
    best: dict[date, tuple[bool, float]] = {}
    for table in tables:
        counts = table.column("step_count", "count").values("steps")
        types = table.column("source_type").numbers(low=-1e6, high=1e6)
        for day, kind, count in zip(table.column("day_time").dates(), types, counts, strict=True):
            if day and count:
                best[day] = max((kind == MERGED, count), best.get(day, (False, 0)))
    return (Daily(day, {"steps": count}) for day, (_, count) in best.items())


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
    read=lambda files, context: with_rest_days(read(files, context)),
)
