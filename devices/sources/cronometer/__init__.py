"""Cronometer, a food diary. Servings, daily summaries and biometrics are separate downloads."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import fmean

from devices.events import Daily, Event
from devices.reading.header import any_of, having
from devices.reading.source import Context, File, Source
from devices.reading.table import Table, has_table, read_tables
from devices.sources.cronometer import food
from devices.sources.cronometer.food import SERVINGS, SUMMARY

BIOMETRICS = having("Day", "Metric", "Unit", "Amount")
EXERCISES = having("Day", "Exercise", "Minutes", "Calories Burned")


def claims(file: File) -> bool:
    return has_table(file, any_of(SERVINGS, SUMMARY, BIOMETRICS, EXERCISES))


def read(files: Sequence[File], context: Context) -> Iterator[Event]:
    yield from food.read(files, context)
    for file in files:
        if has_table(file, EXERCISES):
            context.report.note(f"{file.name} was not read: it mixes workouts with whole days of movement.")
        for table in read_tables(file, context, BIOMETRICS) if has_table(file, BIOMETRICS) else ():
            yield from _weights(table)


def _weights(table: Table) -> Iterator[Daily]:
    """A synced one is named like 'Weight (Google Fit)', and the unit changes from row to row."""
    is_weight = re.compile(r"weight( \(.*\))?", re.IGNORECASE).fullmatch
    table, found = table.only(table.column("Metric").texts.where(is_weight)), defaultdict(list)
    dates = table.column("Day").dates()
    for unit, rows in table.column("Unit").texts.groups().items():
        weights = table.only(rows).column("Amount").values("weight_kg", unit.lower() or "no unit")
        for day, weight in zip(dates.pick(rows), weights, strict=True):
            if day and weight:
                found[day].append(weight)
    return (Daily(day, {"weight_kg": fmean(weights)}, "scale") for day, weights in found.items())


SOURCE = Source(
    name="cronometer",
    label="Cronometer",
    how_to="On cronometer.com, open More, Your Account, then Export Data. Export Food & Recipe Entries and "
    "Biometrics, and upload the files.",
    rank=58,
    metrics=frozenset(
        {"caffeine_mg", "late_caffeine_mg", "alcohol_drinks", "meal_to_bed_minutes", "weight_kg"}
        | {"eaten_kcal"}
    ),
    claims=claims,
    read=read,
)
