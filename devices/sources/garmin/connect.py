"""The CSV files of the Garmin Connect site."""

import re
from collections.abc import Iterator

from devices.clocks import after
from devices.events import Event, Workout
from devices.reading.header import any_of, having
from devices.reading.lengths import minutes_in
from devices.reading.report import Unreadable
from devices.reading.source import Context, File
from devices.reading.table import has_table, read_tables, top_rows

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
        for index, (start, time, sport) in enumerate(rows):
            minutes = minutes_in(f"{time} min" if time.count(":") == 1 else time)
            if minutes is None:
                table.skip(index, "The workout's time is not a duration", time)
            elif start:
                yield Workout(start, after(start, round(minutes * 60, 3)), minutes, sport, "list")
