"""The CSV files of the Garmin Connect site."""

import re
from collections.abc import Iterator
from statistics import median

from devices.clocks import after
from devices.events import Event, Workout
from devices.reading.header import any_of, having
from devices.reading.lengths import minutes_in
from devices.reading.report import Unreadable
from devices.reading.source import Context, File
from devices.reading.table import Table, has_table, read_tables, top_rows
from devices.reading.workout_facts import METRES, amounts

LANGUAGES = (
    "English, German, French, Spanish, Dutch, Italian, Portuguese, Swedish, Danish, Norwegian, Polish "
    "and Hungarian"
)
SPORT = (
    *("Activity Type", "Aktivitätstyp", "Type d'activité", "Tipo de actividad", "Activiteittype"),
    *("Tipo di attività", "Tipo de atividade", "Aktivitetstyp", "Aktivitetstype"),
    *("Typ aktywności", "Tevékenység típusa"),
)
DATE = ("Date", "Datum", "Fecha", "Data", "Dato")
TIME = (
    *("Time", "Total Time", "Zeit", "Gesamtzeit", "Durée", "Temps", "Tiempo", "Tijd", "Tempo"),
    *("Tid", "Total tid", "Czas", "Całkowity czas", "Idő", "Teljes idő"),
)
ACTIVITIES = having(SPORT, DATE, TIME)
DISTANCE = ("Distance", "Distanz", "Distancia", "Afstand", "Distanza", "Distância", "Distans", "Dystans")
HEART_RATE = (
    "Avg HR",
    "Ø Herzfrequenz",
    "Fréquence cardiaque moyenne",
    "Frecuencia cardiaca media",
    "Gem. HS",
)
FASTEST = 2  # km a minute; a list gives swims and laps of a track in metres or yards, which seem faster
WEEKLY_SLEEP = having("Avg Duration", "Avg Bedtime", "Avg Wake Time")
_START = re.compile(r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d")


def claims(file: File) -> bool:
    return has_table(file, any_of(ACTIVITIES, WEEKLY_SLEEP)) or _is_translated(file)


def _is_translated(file: File) -> bool:
    """In any language, a row opens with the sport, its start and whether it is a favourite."""
    return any(
        len(row) > 6
        and keys[2] in ("true", "false")
        and keys[0][:1].isalpha()
        and _START.fullmatch(row[1])
        and any(map(minutes_in, row[4:]))
        for row, keys in top_rows(file)
    )


def read(file: File, context: Context) -> Iterator[Event]:
    if has_table(file, WEEKLY_SLEEP):
        context.report.note(
            f"{file.name} holds weekly averages, so it gives no nights. Export 7 days or 4 weeks instead."
        )
    elif not has_table(file, ACTIVITIES):
        raise Unreadable(
            f"{file.name} looks like Garmin's activities in a language that Cairn cannot read. It reads "
            f"{LANGUAGES}. Set Garmin Connect to one of them and export again."
        )
    for table in read_tables(file, context, ACTIVITIES):
        starts = table.column(*DATE).moments(context.timezone)
        rows = zip(starts, table.column(*TIME).texts, table.column(*SPORT).texts, strict=True)
        distances, unit = amounts(table.column(*DISTANCE)), _distance_unit(table)
        rates = amounts(table.column(*HEART_RATE))
        if any(distances) and not unit:
            context.report.note(
                f"{file.name} does not show whether its distances are in km or miles, so they are left out. "
                "The account export and FIT files do."
            )
        for index, (start, time, sport) in enumerate(rows):
            minutes = minutes_in(f"{time} min" if time.count(":") == 1 else time)
            if minutes is None:
                table.skip(index, "The workout's time is not a duration", time)
            elif start:
                end, metres = after(start, round(minutes * 60, 3)), _metres(distances[index], minutes, unit)
                yield Workout(start, end, minutes, sport, "list", metres, rates[index])


def _distance_unit(table: Table) -> str:
    """No header names it, but steps times their length in metres tell, wherever there is a run or a walk."""
    columns = (table.column(*names) for names in (DISTANCE, ["Steps"], ["Avg Stride Length"]))
    sizes = [
        steps * stride / distance
        for distance, steps, stride in zip(*map(amounts, columns), strict=True)
        if distance and steps and stride
    ]
    return next((unit for unit in ("km", "mi") if sizes and abs(median(sizes) / METRES[unit] - 1) < 0.2), "")


def _metres(distance: float | None, minutes: float, unit: str) -> float | None:
    if not (distance and unit):
        return None
    if distance > FASTEST * minutes:
        return distance if unit == "km" else None
    return distance * METRES[unit]
