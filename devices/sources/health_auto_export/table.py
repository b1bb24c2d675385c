"""The app's CSV files: a row for each day, hour or minute, and a list of workouts."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date, datetime, timedelta

from devices.events import Daily, Event
from devices.reading.header import column_key, having
from devices.reading.report import Unreadable
from devices.reading.row_events import workouts
from devices.reading.source import Context, File
from devices.reading.table import Table, by_row, has_table, read_tables, top_rows
from devices.reading.workout_facts import METRES, amounts
from devices.sources.health_auto_export.quantities import TYPES, read_quantities
from devices.sources.health_auto_export.sleep import ENOUGH_STAGED
from devices.sources.spreadsheet.names import METRIC_KEYS

WHEN = ("Date", "Date/Time")
WORKOUTS = having(
    ("Workout Type", "Type"), "Start", "End", "Duration", ("Active Energy (kcal)", "Active Energy (kJ)")
)
QUANTITIES = {column_key(name): name for name in TYPES} | {"weight": "weight_body_mass"}
STAGES = ("Total", "Asleep", "In Bed", "Core", "Deep", "REM", "Awake")
# The app's spellings in a header, as its JSON has them.
UNITS = {
    "steps": "count",
    "flights": "count",
    "floors": "count",
    "drinks": "count",
    "bpm": "count/min",
    "lbs": "lb",
    "kj": "kJ",
}
MOST = {"stepcount": 200_000, "dietaryenergy": 100_000}  # a limit also shows that 45.123 is not thousands
_COLUMN = re.compile(r"(.+?) ?[(\uff08]([^()]*)[)\uff09] *")
_ONLY_THIS_APPS = re.compile(
    r"sleepanalysis|stepcount(steps|count)$|weightbodymass|flightsclimbedcount|apple(exercise|stand)"
    r"|activeenergyk|walkingrunningdistance|.*heartrate.*countmin$"
)
_FILE_NAME = re.compile(r"(^|/)Health(AutoExport|Metrics)-[^/]*$")


def claims(file: File) -> bool:
    return has_table(file, WORKOUTS) or _header(file) is not None


def _header(file: File) -> Sequence[str] | None:
    """After the date, every column ends in its unit. That holds in any language."""
    for row, keys in top_rows(file):
        named = [name for name in row if name]
        if len(named) > 1 and sum(not _COLUMN.fullmatch(name) for name in named) <= 1 + len(named) // 10:
            if sum("] (hr)" in name for name in named) > 1 or _FILE_NAME.search(file.name):
                return keys
            # A member's own table may have borrowed one of the app's names.
            own = (name for name in named if column_key(name) in METRIC_KEYS)
            is_theirs = any(column_key(name.partition("(")[0]) not in QUANTITIES for name in own)
            if any(map(_ONLY_THIS_APPS.match, keys)) and not is_theirs:
                return keys
    return None


def read(file: File, context: Context) -> Iterator[Event]:
    if (header := _header(file)) is None:
        for table in read_tables(file, context, WORKOUTS):
            starts, ends = (table.column(edge).moments(context.timezone) for edge in ("Start", "End"))
            sports = table.column("Workout Type", "Type").texts
            unit = "mi" if table.has("Distance (mi)") else "km"
            yield from workouts(
                table,
                starts,
                ends,
                sports,
                table.column("Duration").minutes("s"),
                metres=amounts(table.column(f"Distance ({unit})"), METRES[unit]),
                heart_rate=amounts(table.column("Avg. Heart Rate (bpm)", "Avg Heart Rate (bpm)")),
            )
        return
    for table in read_tables(file, context, lambda keys: keys == header, only=_is_read):
        yield from _rows(table, context)


def _is_read(key: str) -> bool:
    return key.startswith(("date", "sleepanalysis", *QUANTITIES))


def _rows(table: Table, context: Context) -> Iterator[Event]:
    columns = {
        column_key(match[1]): (table.at(index), match[2].lower())
        for index, name in enumerate(table.header)
        if (match := _COLUMN.fullmatch(name))
    }
    stages = {
        stage: columns[key] for stage in STAGES if (key := column_key(f"Sleep Analysis {stage}")) in columns
    }
    if not table.has(*WHEN) or not (stages or QUANTITIES.keys() & columns.keys()):
        raise Unreadable(
            f"{table.origin.name} is from Health Auto Export, but has no column that Cairn reads. If it is "
            "in a language other than English, export it as JSON, whose names are the same in every language."
        )
    moments = table.column(*WHEN).moments(context.timezone)
    for key in sorted(QUANTITIES.keys() & columns.keys()):
        cells, unit = columns[key]
        amounts = zip(moments, cells.numbers(high=MOST.get(key, 3000)), strict=True)
        points = [{"date": at.isoformat(), "qty": qty} for at, qty in amounts if at and qty is not None]
        yield from read_quantities(QUANTITIES[key], points, UNITS.get(unit, unit), context)
    if stages:
        minutes = {stage: cells.values("in_bed_minutes", unit) for stage, (cells, unit) in stages.items()}
        yield from _nights(moments, by_row(**minutes))


def _nights(moments: Sequence[datetime | None], rows: Iterator[dict[str, float]]) -> Iterator[Daily]:
    """A day's row holds the sleep that ended that morning. Zero is unknown."""
    nights: defaultdict[date, dict[datetime, dict[str, float]]] = defaultdict(dict)
    for at, row in zip(moments, rows, strict=True):
        if at and any(row.values()):
            nights[(at - timedelta(hours=18)).date()][at] = row
    for day, found in nights.items():
        parts = list(found.values())
        if any(max(part.values()) > 61 for part in parts):  # whole sleeps, not the hours of one
            parts = [max(parts, key=lambda part: max(part.values()))]
        yield Daily(day, _night({stage: sum(part.get(stage, 0) for part in parts) for stage in STAGES}))


def _night(minutes: dict[str, float]) -> dict[str, float]:
    """With no total, `Asleep` is mostly the whole night again, so it is never added to the stages."""
    staged = minutes["Core"] + minutes["Deep"] + minutes["REM"]
    asleep = minutes["Total"] or max(staged, minutes["Asleep"])
    values = {"sleep_minutes": asleep} if asleep else {}
    if minutes["Core"] and staged >= ENOUGH_STAGED * asleep:
        values |= {
            f"{stage.lower()}_minutes": minutes[stage] for stage in ("Deep", "REM", "Awake") if minutes[stage]
        }
    # `In Bed` is often only the sum of the stages, or two devices' times added up.
    if max(asleep + 1, asleep + minutes["Awake"] - 1) < minutes["In Bed"] < (1.5 * asleep or 16 * 60):
        values["in_bed_minutes"] = minutes["In Bed"]
        if asleep:
            values["sleep_efficiency_pct"] = 100 * asleep / minutes["In Bed"]
    return values
