"""The CSV files of the Garmin Connect site."""

import re
from collections.abc import Iterator

from devices.clocks import after
from devices.events import Event, Workout
from devices.reading.header import any_of, having
from devices.reading.source import Context, File
from devices.reading.table import has_table, read_tables

# In English, German, French, Spanish, Dutch, Italian and Portuguese.
SPORT = (
    *("Activity Type", "Aktivitätstyp", "Type d'activité", "Tipo de actividad", "Activiteittype"),
    *("Tipo di attività", "Tipo de atividade"),
)
DATE = ("Date", "Datum", "Fecha", "Data")
TIME = ("Time", "Total Time", "Zeit", "Gesamtzeit", "Durée", "Temps", "Tiempo", "Tijd", "Tempo")
ACTIVITIES = having(SPORT, DATE, TIME)
WEEKLY_SLEEP = having("Avg Duration", "Avg Bedtime", "Avg Wake Time")
_DURATION = re.compile(r"(?:(\d{1,3}):)?(\d\d?):(\d\d(?:[.,]\d+)?)")  # with two parts, minutes and seconds


def claims(file: File) -> bool:
    return has_table(file, any_of(ACTIVITIES, WEEKLY_SLEEP))


def read(file: File, context: Context) -> Iterator[Event]:
    if has_table(file, WEEKLY_SLEEP):
        context.report.note(
            f"{file.name} holds weekly averages, so it gives no nights. The account export has each night."
        )
    for table in read_tables(file, context, ACTIVITIES):
        starts = table.column(*DATE).moments(context.timezone)
        rows = zip(starts, table.column(*TIME).texts, table.column(*SPORT).texts, strict=True)
        for index, (start, time, sport) in enumerate(rows):
            parts = _DURATION.fullmatch(time)
            if not parts:
                table.skip(index, "The workout's time is not a duration", time)
            elif start:
                seconds = int(parts[1] or 0) * 3600 + int(parts[2]) * 60 + float(parts[3].replace(",", "."))
                yield Workout(start, after(start, seconds), seconds / 60, sport, "list")
