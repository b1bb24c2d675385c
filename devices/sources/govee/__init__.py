"""Govee, a room sensor. Its CSV is in local time.

Column names change with the language, the sampling rate and the calibration, so they are known by a part:
`Timestamp for sample frequency every 15 min`, `Temperatur_Celsius (kalibriert -0.9 C)`.
"""

import re
from collections.abc import Iterator, Sequence

from devices.events import Event
from devices.reading.layouts import Layouts
from devices.reading.row_events import readings
from devices.reading.source import Context, Source
from devices.reading.table import Table

TIME = re.compile(r"^timestamp|^zeitstempel|\d+min")
TEMPERATURE = re.compile(r"^temperat[a-z]*?(celsius|fahrenheit)")
HUMIDITY = re.compile(r"^(?!abs).*(humid|feucht|humedad|umid|vocht)")


def _find(pattern: re.Pattern[str], keys: Sequence[str]) -> list[int]:
    return [index for index, key in enumerate(keys) if pattern.search(key)]


def _is_header(keys: Sequence[str]) -> bool:
    return bool(_find(TEMPERATURE, keys) and _find(TIME, keys))


def _read(table: Table, context: Context) -> Iterator[Event]:
    temperature = _find(TEMPERATURE, table.keys)[0]
    unit = "f" if "fahrenheit" in table.keys[temperature] else "c"
    columns = {"bedroom_temp_c": table.at(temperature).values("bedroom_temp_c", unit)}
    for humidity in _find(HUMIDITY, table.keys)[:1]:
        columns["bedroom_humidity_pct"] = table.at(humidity).values("bedroom_humidity_pct")
    return readings(table.at(_find(TIME, table.keys)[0]).moments(context.timezone), **columns)


_LAYOUTS = Layouts({_is_header: _read}, in_parts=True)

SOURCE = Source(
    name="govee",
    label="Govee",
    how_to="In Govee Home, open the sensor in your bedroom and choose Export Data. Upload the CSV it emails.",
    rank=70,
    metrics=frozenset({"bedroom_temp_c", "bedroom_humidity_pct"}),
    claims=_LAYOUTS.claims,
    read=_LAYOUTS.read,
)
