"""Oura's layouts hold the same measurements under different names. Lengths of sleep are in seconds."""

from collections.abc import Iterator, Sequence
from datetime import timedelta

from devices.events import Event
from devices.metrics import Unit, metric
from devices.reading.header import column_key, having
from devices.reading.layouts import Layouts
from devices.reading.periods import periods_in
from devices.reading.row_events import dailies, sleeps, workouts
from devices.reading.source import Context
from devices.reading.table import Table, by_row
from devices.reading.workout_facts import amounts

NIGHT = {
    "sleep_minutes": ("Total Sleep Duration", "Total Sleep Time", "total"),
    "in_bed_minutes": ("Total Bedtime", "time_in_bed", "duration"),
    "awake_minutes": ("Awake Time", "awake"),
    "deep_minutes": ("Deep Sleep Duration", "Deep Sleep Time", "deep"),
    "rem_minutes": ("REM Sleep Duration", "REM Sleep Time", "rem"),
    "sleep_latency_minutes": ("Sleep Latency", "latency", "onset_latency"),
    "sleep_efficiency_pct": ("Sleep Efficiency", "efficiency"),
    "resting_hr": ("Lowest Resting Heart Rate", "lowest_heart_rate", "hr_lowest"),
    "hrv_ms": ("Average HRV", "rmssd"),
}
# The member picks the columns of a trends file. These are names that a sheet of their own would not have.
TRENDS_NAMES = (
    *("Total Sleep Duration", "REM Sleep Duration", "Deep Sleep Duration", "Total Bedtime", "Bedtime Start"),
    *("Bedtime End", "Lowest Resting Heart Rate", "Average Resting Heart Rate", "Total Sleep Score"),
    *("Sleep Timing", "Activity Burn", "Total Burn", "Average MET", "Non-wear Time", "Stay Active Score"),
    *("REM Sleep Time", "Average HRV", "Readiness Score", "Activity Score", "Restfulness Score"),
)
NOT_SLEEP = ("deleted", "rest")  # periods that the member removed, or said were no sleep


def _is_trends(keys: Sequence[str]) -> bool:
    return "date" in keys and sum(column_key(name) in keys for name in TRENDS_NAMES) >= 2


def _nights(table: Table) -> Iterator[dict[str, float]]:
    columns = {}
    for name, names in NIGHT.items():
        timed = metric(name).unit is Unit.MINUTES
        columns[name] = table.column(*names).values(name, "s" if timed else "", zero_is_missing=not timed)
    return by_row(**columns)


def read_sleeps(table: Table, context: Context) -> Iterator[Event]:
    table = table.only(table.column("type").texts.where(lambda kind: kind.lower() not in NOT_SLEEP))
    starts, ends = (table.column(name).moments(context.timezone) for name in ("bedtime_start", "bedtime_end"))
    return sleeps(table, starts, ends, _nights(table))


def read_steps(table: Table, context: Context) -> Iterator[Event]:
    steps = table.column("steps").values("steps", zero_is_missing=True)
    return dailies(table.column("date", "day", "summary_date").dates(), by_row(steps=steps))


def read_workouts(table: Table, context: Context) -> Iterator[Event]:
    starts, ends = (
        table.column(name).moments(context.timezone) for name in ("start_datetime", "end_datetime")
    )
    return workouts(
        table, starts, ends, table.column("activity").texts, metres=amounts(table.column("distance"))
    )


def read_periods(table: Table, context: Context) -> Iterator[Event]:
    """From the member's tags. No other tag is read."""
    table = table.only(table.column("tag_type_code").texts.where(lambda code: code == "tag_generic_period"))
    lasts = [at and at.date() for at in table.column("end_day").moments(None, required=False)]
    return periods_in(table.column("start_day").dates(), lasts, context.report, "Oura's tags")


def _read_trends(table: Table, context: Context) -> Iterator[Event]:
    """A row has the steps of its date, and the sleep that ended on its morning."""
    dates = table.column("date").dates()
    yield from dailies(dates, by_row(steps=table.column("Steps").values("steps", zero_is_missing=True)))
    starts, ends = (
        table.column(name).moments(context.timezone, required=False)
        for name in ("Bedtime Start", "Bedtime End")
    )
    nights = list(_nights(table))
    yield from sleeps(table, starts, ends, nights)
    untimed = [
        day - timedelta(days=1) if day and not (start and end) else None
        for day, start, end in zip(dates, starts, ends, strict=True)
    ]
    yield from dailies(untimed, (night if any(night.values()) else {} for night in nights))


LAYOUTS = Layouts(
    {
        _is_trends: _read_trends,
        having("day", "bedtime_start", "bedtime_end", "total_sleep_duration"): read_sleeps,
        having("day", "steps", ("active_calories", "class_5_min", "contributors", "id")): read_steps,
        having("day", "activity", "start_datetime", "end_datetime"): read_workouts,
        having("tag_type_code", "start_day"): read_periods,
    }
)
