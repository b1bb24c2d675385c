from collections.abc import Iterator
from dataclasses import replace

from devices.clocks import minutes_between
from devices.events import Sleep
from devices.reading.header import having
from devices.reading.row_events import sleeps
from devices.reading.source import Context
from devices.reading.table import Table, by_row
from devices.reading.tags import tags_by_row

START = ("Start", "Went to bed")
END = ("End", "Woke up")
COLUMNS = {
    "sleep_quality_pct": ("Sleep quality",),
    "in_bed_minutes": ("Time in bed (seconds)", "Time in bed"),
    "sleep_minutes": ("Time asleep (seconds)",),
    "sleep_latency_minutes": ("Time before sleep (seconds)", "Asleep after (seconds)"),
    "awake_minutes": ("Awake (seconds)",),
    "deep_minutes": ("Deep (seconds)",),
    "rem_minutes": ("Dream (seconds)",),
    "steps": ("Steps", "Activity (steps)"),
}
HEADER = having(START, END, ("Sleep quality", "Time asleep (seconds)"), COLUMNS["in_bed_minutes"])
SLICES = 300


def read_sessions(table: Table, context: Context) -> Iterator[Sleep]:
    starts, ends = (table.column(*names).moments(context.timezone) for names in (START, END))
    columns = {
        name: table.column(*names).values(name, zero_is_missing=True) for name, names in COLUMNS.items()
    }
    tags = tags_by_row(
        starts, (note.split(":") for note in table.column("Sleep Notes", "Notes").texts), context
    )
    rows = [values | tagged for values, tagged in zip(by_row(**columns), tags, strict=True)]
    for values in filter(_latency_is_a_slice, rows):
        del values["sleep_latency_minutes"]
        context.report.note(
            "Time to fall asleep was left out where Sleep Cycle gave only a share of the time in bed."
        )
    return map(_on_the_right_side_of_a_clock_change, sleeps(table, starts, ends, rows))


def _latency_is_a_slice(values: dict[str, float]) -> bool:
    """Older versions give whole 300ths of the time in bed, often a fixed 2 or 6, so it grows with the night.

    All of these go: leaving out only the fixed ones would keep just the nights with a slow start.
    """
    latency, in_bed = values.get("sleep_latency_minutes"), values.get("in_bed_minutes")
    if not latency or round(latency * 60, 3) % 30 == 0:  # newer ones measure in half minutes
        return False
    if not in_bed:
        return True
    nearest = round(latency / in_bed * SLICES) * in_bed / SLICES
    return abs(latency - nearest) * 60 <= 0.5


def _on_the_right_side_of_a_clock_change(sleep: Sleep) -> Sleep:
    """When the clocks go back an hour happens twice, and the time in bed tells which one is meant."""
    in_bed = sleep.values.get("in_bed_minutes", 0)
    choices = [(sleep.start.replace(fold=a), sleep.end.replace(fold=b)) for a in (0, 1) for b in (0, 1)]
    start, end = min(choices, key=lambda span: abs(minutes_between(*span) - in_bed))
    return replace(sleep, start=start, end=end)
