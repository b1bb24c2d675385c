import re
from collections.abc import Iterator

from devices.clocks import minutes_between
from devices.events import Event
from devices.reading.header import having
from devices.reading.layouts import Layouts
from devices.reading.row_events import dailies, readings, sleeps, workouts
from devices.reading.source import Context
from devices.reading.table import Table, by_row
from devices.reading.workout_facts import number


def _in_each_unit(*names: str) -> list[str]:
    return [f"{name} ({unit})" for name in names for unit in ("kg", "lb", "lbs", "st")]


DATE, FROM, TO = ("Date", "Datum", "Fecha", "Data"), ("from", "von", "de"), ("to", "bis", "à")
WEIGHT = _in_each_unit("Weight", "Gewicht", "Poids", "Peso")
FAT = _in_each_unit("Fat mass", "Fettmasse", "Masse grasse", "Masa grasa", "Massa grassa", "Vetmassa")
COMMENTS = ("Comments", "Kommentare", "Commentaires", "Comentarios", "Commenti", "Opmerkingen")
LIGHT = ("light (s)", "leicht (s)", "ligero (s)", "léger (s)")
NIGHT = {
    "deep_minutes": ("deep (s)", "tief (s)", "profundo (s)", "profond (s)"),
    "rem_minutes": ("rem (s)",),
    "awake_minutes": ("awake (s)", "wach (s)", "despierto (s)", "éveillé (s)"),
    "awakenings": ("wake up", "Aufwachen", "despertar"),
    "sleep_latency_minutes": ("Duration to sleep (s)",),
}
TOTALS = having(DATE, "value")


def _read_weights(table: Table, context: Context) -> Iterator[Event]:
    weights = table.column(*WEIGHT).values("weight_kg")
    return readings(table.column(*DATE).moments(context.timezone), weight_kg=weights)


def _read_sleeps(table: Table, context: Context) -> Iterator[Event]:
    starts, ends = (table.column(*names).moments(context.timezone) for names in (FROM, TO))
    columns = {
        name: table.column(*names).values(name, zero_is_missing=name == "sleep_latency_minutes")
        for name, names in NIGHT.items()
    }
    nights = list(by_row(**columns))
    rem = table.column(*NIGHT["rem_minutes"])
    for night, light, text in zip(nights, table.column(*LIGHT).minutes(), rem.texts, strict=True):
        lost_rem = text in rem.filled and "rem_minutes" not in night  # the other stages are not the whole
        if light is not None and "deep_minutes" in night and not lost_rem:
            night["sleep_minutes"] = light + night["deep_minutes"] + night.get("rem_minutes", 0)
            if "awake_minutes" in night:
                night["in_bed_minutes"] = night["sleep_minutes"] + night["awake_minutes"]
        if not night.get("rem_minutes"):  # the watches do not tell REM from other sleep
            night.pop("rem_minutes", None)
    return sleeps(table, starts, ends, nights)


def _read_workouts(table: Table, context: Context) -> Iterator[Event]:
    starts, ends = (table.column(*names).moments(context.timezone) for names in (FROM, TO))
    pauses = (re.search(r'"pause_duration": ?(\d{1,6})', data) for data in table.column("Data").texts)
    minutes = [
        max(0, minutes_between(start, end) - int(pause[1]) / 60) if start and end and pause else None
        for start, end, pause in zip(starts, ends, pauses, strict=True)
    ]
    return workouts(
        table,
        starts,
        ends,
        table.column("Activity type").texts,
        minutes,
        metres=_in_data(table, "distance"),
        heart_rate=_in_data(table, "hr_average"),
    )


def _in_data(table: Table, key: str) -> list[float | None]:
    found = (re.search(rf'"{key}": ?([\d.]{{1,20}})', data) for data in table.column("Data").texts)
    return [number(match[1]) if match else None for match in found]


def read_steps(table: Table, context: Context) -> Iterator[Event]:
    steps = table.column("value").values("steps", zero_is_missing=True)
    return dailies(table.column(*DATE).dates(), by_row(steps=steps))


LAYOUTS = Layouts(
    {
        having(DATE, WEIGHT, FAT, [*COMMENTS, *_in_each_unit("Bone mass")]): _read_weights,
        having(FROM, TO, LIGHT, NIGHT["deep_minutes"]): _read_sleeps,
        having(FROM, TO, "Activity type", "Data"): _read_workouts,
    }
)
